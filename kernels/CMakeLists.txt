include(Toolchains)

# Kernels are headers, so that each program compiles them with its own back end's compiler.
transom_folder_headers(kernels)
add_library(transom_kernels INTERFACE)
target_link_libraries(transom_kernels INTERFACE transom_kernels_headers transom_headers)
