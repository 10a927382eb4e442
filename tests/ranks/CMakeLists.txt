# Viewers that span real processes. The sanitizers get tests/present's ranks, which are threads.
if(TRANSOM_SANITIZE)
    return()
endif()
include(Mpi)
get_directory_property(python DIRECTORY ${PROJECT_SOURCE_DIR}/bindings/python
    DEFINITION Python_EXECUTABLE)

# transom_add_ranks_test(<name> <what it lacks, or nothing> <command>...)
function(transom_add_ranks_test name lacking)
    if(lacking)
        # CI must not pass because a package went missing.
        transom_add_test(ranks.${name} ranks sh -c
            "echo 'This test needs ${lacking}.' && test -z \"$CI\" && exit 77")
        return()
    endif()
    transom_add_test(ranks.${name} ranks ${ARGN})
    set_tests_properties(ranks.${name} PROPERTIES
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} TIMEOUT 400
        ENVIRONMENT_MODIFICATION PYTHONPATH=path_list_prepend:${PROJECT_BINARY_DIR}/python)
    set_property(TEST ranks.${name} APPEND PROPERTY ENVIRONMENT
        PYTHONDONTWRITEBYTECODE=1 TRANSOM_COMMAND=$<TARGET_FILE:transom_cli>)
endfunction()

function(transom_look_for_modules lacking)
    list(JOIN ARGN " " modules)
    execute_process(RESULT_VARIABLE missing ERROR_QUIET COMMAND ${python} -c
        "import importlib.util as u; assert all(map(u.find_spec, '${modules}'.split()))")
    if(missing)
        list(JOIN ARGN ", " modules)
        set(${lacking} "these in Python: ${modules}" PARENT_SCOPE)
    endif()
endfunction()

transom_look_for_modules(lacking_for_mpi mpi4py PIL pytest)
if(NOT TRANSOM_MPIEXEC)
    set(lacking_for_mpi "an MPI")
endif()
foreach(program pictures one_viewer)
    transom_add_ranks_test(${program} "${lacking_for_mpi}"
        ${TRANSOM_MPIEXEC} -n 3 ${python} -m mpi4py ${program}.py)
endforeach()
set_property(TEST ranks.pictures APPEND PROPERTY ENVIRONMENT
    VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
    VK_LAYER_DISABLES=VK_VALIDATION_FEATURE_DISABLE_CORE_CHECKS_EXT)

# Between them, these use every kind of collective.
transom_look_for_modules(lacking_for_gloo torch)
transom_add_ranks_test(gloo "${lacking_for_gloo}"
    ${python} gloo_exec.py 2 pictures.py shrunk_image_with_percentiles_and_nans density slices splats
    translucent_blocks)
