# What `check` needs, which scripts/test-debian13 runs. See ../README.md.
set(folder ${CMAKE_CURRENT_BINARY_DIR})

add_library(transom_shim_layer MODULE
    layer/loader.cpp layer/memory.cpp layer/statistics.cpp layer/timelines.cpp)
target_include_directories(transom_shim_layer PRIVATE ..)
target_link_libraries(transom_shim_layer PRIVATE Vulkan::Headers)
configure_file(layer/manifest.json transom_shim.json COPYONLY)

add_executable(gpu_variants variants.cpp cursor.cpp)
target_include_directories(gpu_variants PRIVATE ..)
target_link_libraries(gpu_variants PRIVATE transom::transom)

add_executable(gpu_mistakes mistakes.cpp)
target_link_libraries(gpu_mistakes PRIVATE transom::transom Vulkan::Vulkan)

set_target_properties(transom_shim_layer gpu_variants gpu_mistakes PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${folder} RUNTIME_OUTPUT_DIRECTORY ${folder})
add_custom_target(transom_gpu_driver_tests)
add_dependencies(transom_gpu_driver_tests
    transom_shim_layer gpu_variants gpu_mistakes gallery)

# The SPIR-V of every shader that the library embeds, so that a new one must be covered too.
get_target_property(shaders transom SOURCES)
list(FILTER shaders INCLUDE REGEX "/generated/spirv/")
list(TRANSFORM shaders REPLACE "\\.hpp$" ".spv\n")
file(WRITE ${folder}/shaders.txt ${shaders})
