include(Enzyme)

foreach(backend IN LISTS TRANSOM_BACKENDS)
    set(target kernel_test_enzyme_${backend})
    add_executable(${target})
    # Clang 15 crashes on GoogleTest's header as C++20 for HIP.
    transom_enzyme_source(${target} ${backend} enzyme_test.cpp STANDARD 17)
    target_link_libraries(${target} PRIVATE transom_kernels transom_kernel_test_main)
    add_dependencies(transom_enzyme ${target})
    transom_add_test(enzyme.${backend} kernels ${target} --gtest_brief=1)
endforeach()

transom_add_test(enzyme.sample examples enzyme_host --headless --frames 2 --grid 32 --size 640x200)
set_property(TEST enzyme.sample APPEND PROPERTY ENVIRONMENT
    VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation)

# CUDA would accept a tape from malloc, and run out of heap on a GPU. HIP fails to link instead.
if("cuda" IN_LIST TRANSOM_BACKENDS)
    transom_add_test(enzyme.no_tape kernels sh -c [[grep -q each_cell "$0" && ! grep malloc "$0"]]
        ${PROJECT_BINARY_DIR}/examples/enzyme/enzyme_cuda.ptx)
endif()
