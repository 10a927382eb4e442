# The samples' kernels against independent references, built by each compiler. A vendor's compiler
# spends most of its time on headers, so all the tests are one source to it.
file(GLOB tests CONFIGURE_DEPENDS *_test.cpp)
list(TRANSFORM tests REPLACE ".+" "#include \"\\0\"\n" OUTPUT_VARIABLE includes)
string(JOIN "" includes ${includes})
file(CONFIGURE OUTPUT all.cpp CONTENT "${includes}")

add_library(transom_kernel_test_main OBJECT main.cpp)
target_link_libraries(transom_kernel_test_main PUBLIC GTest::gtest transom::interop PRIVATE transom_probe)

foreach(backend IN LISTS TRANSOM_BACKENDS)
    set(target kernel_test_samples_${backend})
    add_executable(${target})
    if(backend STREQUAL "host")
        target_sources(${target} PRIVATE ${tests})
    else()
        # Debian's hipcc crashes on GoogleTest's header as C++20.
        transom_kernel_source(${target} ${backend} ${CMAKE_CURRENT_BINARY_DIR}/all.cpp STANDARD 17)
    endif()
    target_compile_definitions(${target} PRIVATE KERNELS_SCRAMBLED)
    target_link_libraries(${target} PRIVATE transom_kernels transom_kernel_test_main)
    transom_add_test(samples.${backend} kernels ${target} --gtest_brief=1)
endforeach()

if(TRANSOM_ENZYME_PLUGIN)
    add_subdirectory(../enzyme ../enzyme)
endif()
# Never built. It gives the linter the source's flags, with or without the plug-in.
add_library(enzyme_test_lint OBJECT EXCLUDE_FROM_ALL ../enzyme/enzyme_test.cpp)
target_link_libraries(enzyme_test_lint PRIVATE transom_kernels transom_kernel_test_main)
set_target_properties(enzyme_test_lint PROPERTIES UNITY_BUILD OFF)
