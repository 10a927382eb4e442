if(TRANSOM_SANITIZE)
    return()
endif()
include(Mpi)

# CI must not pass because MPI went missing.
if(NOT TRANSOM_MPIEXEC)
    transom_add_test(examples.ranks examples sh -c
        "echo 'This test needs an MPI.' && test -z \"$CI\" && exit 77")
    return()
endif()

add_executable(example_ranks_tests fluid_test.cpp)
target_link_libraries(example_ranks_tests PRIVATE transom_test_process GTest::gtest transom_deps::stb)
target_include_directories(example_ranks_tests PRIVATE ${PROJECT_SOURCE_DIR}/tests)
add_dependencies(example_ranks_tests fluid_host fluid_host_mpi)
transom_add_test(examples.ranks examples example_ranks_tests ${TRANSOM_MPIEXEC})
set_property(TEST examples.ranks PROPERTY TIMEOUT 120)
