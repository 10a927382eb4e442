add_executable(interop_tests
    cuda_test.cpp embed_test.cpp faults_test.cpp frames_test.cpp gate_test.cpp lifetime_test.cpp
    misuse_test.cpp pacing_test.cpp pairing_test.cpp pinned_pool_test.cpp surprises_test.cpp
    tearing_test.cpp texture_test.cpp)
target_link_libraries(interop_tests PRIVATE transom_test_support)
transom_add_machine_tests(interop_tests interop ${stand_ins} real-host real-cuda real-hip)

# The ledger is private to the library, and needs no driver.
add_executable(ledger_tests ledger_test.cpp ${PROJECT_SOURCE_DIR}/interop/ledger.cpp)
target_link_libraries(ledger_tests PRIVATE
    transom::interop transom_interop_headers GTest::gtest_main)
transom_add_test(interop.ledger interop ledger_tests)

add_dependencies(transom_bridge_tests interop_tests ledger_tests)
