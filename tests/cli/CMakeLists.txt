add_executable(cli_tests cli_test.cpp shader_command_test.cpp)
target_link_libraries(cli_tests PRIVATE
    transom_test_support transom_test_process transom_deps::json)
add_dependencies(cli_tests transom_cli)
# HIP 5 differs from HIP 6 only inside the bridge.
list(REMOVE_ITEM stand_ins hip5)
transom_add_machine_tests(cli_tests cli ${stand_ins})
transom_add_test(selftest.swiftshader cli ${PROJECT_SOURCE_DIR}/tests/support/on-swiftshader
    "^host: .* to SwiftShader" $<TARGET_FILE:transom_cli> selftest --backend host)
