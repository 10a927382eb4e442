transom_folder_headers(bench)

add_library(transom_probe STATIC probe/device.cpp probe/queue.cpp)
target_link_libraries(transom_probe
    PUBLIC transom_bench_headers transom::interop Vulkan::Vulkan fmt::fmt-header-only
    PRIVATE ${CMAKE_DL_LIBS})
