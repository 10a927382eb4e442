if(TRANSOM_SANITIZE)
    return()
endif()
include(Fortran)

# CI must not pass because a compiler went missing.
if(NOT TRANSOM_HAS_FORTRAN_MPI)
    set(missing "an MPI with the module mpi_f08")
    if(NOT TRANSOM_HAS_FORTRAN)
        set(missing "a Fortran compiler")
    endif()
    transom_add_test(fortran fortran sh -c
        "echo 'These tests need ${missing}.' && test -z \"$CI\" && exit 77")
endif()
if(NOT TRANSOM_HAS_FORTRAN)
    return()
endif()

function(transom_add_fortran_test name)
    transom_add_test(fortran.${name} fortran ${ARGN})
    set_property(TEST fortran.${name} APPEND PROPERTY ENVIRONMENT
        VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
        VK_LAYER_DISABLES=VK_VALIDATION_FEATURE_DISABLE_CORE_CHECKS_EXT)
    set_property(TEST fortran.${name} PROPERTY TIMEOUT 120)
endfunction()

find_program(TRANSOM_TEST_PYTHON python3 REQUIRED)
transom_add_fortran_test(declarations ${CMAKE_COMMAND} -E env FC=${CMAKE_Fortran_COMPILER}
    ${TRANSOM_TEST_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/declarations_test.py)

add_library(fortran_checks STATIC checks.f90)
transom_link_fortran(fortran_checks)
foreach(name frames viewer)
    add_executable(fortran_${name}_tests ${name}_test.f90)
    target_link_libraries(fortran_${name}_tests PRIVATE fortran_checks)
endforeach()
transom_add_fortran_test(viewer fortran_viewer_tests)
transom_add_fortran_test(host fortran_frames_tests host)
if("cuda" IN_LIST stand_ins)
    add_dependencies(fortran_frames_tests transom_test_drivers)
    transom_add_fortran_test(cuda fortran_frames_tests cuda)
    set_property(TEST fortran.cuda PROPERTY ENVIRONMENT_MODIFICATION
        LD_LIBRARY_PATH=path_list_prepend:${PROJECT_BINARY_DIR}/test-drivers/cuda)
endif()
transom_add_fortran_test(stop sh -c
    "said=$(\"$0\" stop 2>&1) && exit 1 || echo \"$said\" | grep '^transom: pacing is \"slow\"'"
    $<TARGET_FILE:fortran_viewer_tests>)

if(TRANSOM_HAS_FORTRAN_MPI)
    add_executable(fortran_ranks_tests ranks_test.f90)
    transom_link_fortran(fortran_ranks_tests MPI)
    target_link_libraries(fortran_ranks_tests PRIVATE fortran_checks)
    transom_add_fortran_test(ranks ${TRANSOM_MPIEXEC} -n 2 $<TARGET_FILE:fortran_ranks_tests>)
    transom_add_fortran_test(example sh -c "rm -f heat.png && \"$@\" heat.png && test -s heat.png" sh
        ${TRANSOM_MPIEXEC} -n 2 $<TARGET_FILE:heat_fortran>)
endif()
