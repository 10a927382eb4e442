add_executable(interop_tests
    producer/cuda_test.cpp consumer/embed_test.cpp bridge/faults_test.cpp producer/frames_test.cpp
    producer/gate_test.cpp bridge/lifetime_test.cpp api/misuse_test.cpp producer/pacing_test.cpp
    vulkan/pairing_test.cpp api/pinned_pool_test.cpp producer/surprises_test.cpp
    consumer/tearing_test.cpp vulkan/texture_test.cpp)
target_link_libraries(interop_tests PRIVATE transom_test_support)
transom_add_machine_tests(interop_tests interop ${stand_ins} real-host real-cuda real-hip)

# What keeps a job safe. Little of it depends on the vendor.
add_executable(safety_tests
    ../base/floats_test.cpp ../base/fork_test.cpp ../base/library_test.cpp
    ../base/write_signal_guard_test.cpp bridge/off_test.cpp bridge/shortage_test.cpp
    vulkan/other_gpus_test.cpp)
target_link_libraries(safety_tests PRIVATE transom_test_support transom_private_headers)
foreach(machine IN LISTS stand_ins ITEMS real-cuda real-hip)
    if(NOT machine STREQUAL hip5)
        transom_add_test(interop.safety.${machine} interop
            safety_tests --machine=${machine} --gtest_brief=1)
    endif()
endforeach()

# The slot table and the pause gate are private to the library, and need no driver.
add_executable(slot_table_tests slots/slot_table_test.cpp producer/pause_gate_test.cpp
    ${PROJECT_SOURCE_DIR}/interop/slots/slot_table.cpp
    ${PROJECT_SOURCE_DIR}/interop/slots/snapshot.cpp)
target_link_libraries(slot_table_tests PRIVATE
    transom::interop transom_private_headers GTest::gtest_main)
transom_add_test(interop.slot_table interop slot_table_tests)

add_dependencies(transom_bridge_tests interop_tests slot_table_tests safety_tests)
