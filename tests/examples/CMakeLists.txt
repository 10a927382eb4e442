add_library(transom_test_process OBJECT process.cpp)

add_executable(cli_tests cli_test.cpp shader_command_test.cpp)
target_link_libraries(cli_tests PRIVATE
    transom_test_support transom_test_process transom_deps::json)
add_dependencies(cli_tests transom_cli)
transom_add_machine_tests(cli_tests cli ${stand_ins})
transom_add_test(selftest.swiftshader cli ${PROJECT_SOURCE_DIR}/tests/present/on-swiftshader
    "^host: .* to SwiftShader" $<TARGET_FILE:transom_cli> selftest --backend host)

# Its limits on time suit no sanitizer.
if("cuda" IN_LIST stand_ins AND NOT TRANSOM_SANITIZE)
    transom_add_test(bundle bundle ${CMAKE_CURRENT_SOURCE_DIR}/bundle_test.sh ${PROJECT_BINARY_DIR})
    set_tests_properties(bundle PROPERTIES RUN_SERIAL ON)
endif()

file(GLOB samples CONFIGURE_DEPENDS samples/*_test.cpp)
add_executable(example_tests examples.cpp examples_test.cpp ${samples})
target_include_directories(example_tests PRIVATE .)
target_link_libraries(example_tests PRIVATE
    transom_test_support transom_test_process transom::transom transom_deps::stb)
add_dependencies(example_tests transom_examples)
transom_add_machine_tests(example_tests examples real-host real-cuda real-hip)
