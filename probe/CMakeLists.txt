# Uses CUDA, HIP and Vulkan as a user's program would, for the command, the benchmarks and the tests.
add_library(transom_probe STATIC cuda_queue.cpp device.cpp hip_queue.cpp queue.cpp)
target_link_libraries(transom_probe
    PUBLIC transom_private_headers transom::interop transom_deps::vulkan transom_deps::fmt
    PRIVATE ${CMAKE_DL_LIBS})
