add_subdirectory(pictures)
add_subdirectory(ranks)

file(GLOB samples CONFIGURE_DEPENDS samples/*_test.cpp)
add_executable(example_tests examples.cpp examples_test.cpp ${samples})
target_include_directories(example_tests PRIVATE .)
target_link_libraries(example_tests PRIVATE
    transom_test_support transom_test_process transom::transom transom_deps::stb)
add_dependencies(example_tests transom_examples)
transom_add_machine_tests(example_tests examples real-host real-cuda real-hip)
