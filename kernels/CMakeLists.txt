include(Toolchains)

# Kernels are headers, so that each program compiles them with its own back end's compiler.
add_library(transom_kernels INTERFACE)
target_link_libraries(transom_kernels INTERFACE transom_private_headers transom_headers)

# On the host, OpenMP spreads a launch over the cores. Its runtime is opaque to ThreadSanitizer.
# GPUs have no errno or floating-point traps, and both would keep host loops from being vectorised.
find_package(OpenMP COMPONENTS CXX)
target_compile_options(transom_kernels INTERFACE -fopenmp-simd -fno-math-errno -fno-trapping-math)
if(OpenMP_CXX_FOUND AND NOT TRANSOM_SANITIZE STREQUAL "thread")
    target_link_libraries(transom_kernels INTERFACE OpenMP::OpenMP_CXX)
else()
    message(STATUS "The host programs run their kernels on one core: no OpenMP")
endif()
