# The manual's programs are built as a reader builds them, so with no sanitizer.
if(TRANSOM_SANITIZE)
    return()
endif()

function(transom_add_docs_test name interpreter case)
    transom_add_test(docs.${name} docs ${interpreter} -B ${CMAKE_CURRENT_SOURCE_DIR}/docs_test.py ${case})
    set_property(TEST docs.${name} PROPERTY ENVIRONMENT_MODIFICATION
        CC=set:${CMAKE_C_COMPILER} CXX=set:${CMAKE_CXX_COMPILER}
        CMAKE=set:${CMAKE_COMMAND} CMAKE_GENERATOR=set:${CMAKE_GENERATOR}
        TRANSOM_BUILD_DIR=set:${PROJECT_BINARY_DIR} VULKAN_INCLUDE_DIR=set:${Vulkan_INCLUDE_DIR}
        VK_INSTANCE_LAYERS=set:VK_LAYER_KHRONOS_validation
        PYTHONPATH=path_list_prepend:${PROJECT_BINARY_DIR}/python)
endfunction()

find_program(TRANSOM_TEST_PYTHON python3 REQUIRED)
transom_add_docs_test(text ${TRANSOM_TEST_PYTHON} Text)
transom_add_docs_test(fragments ${TRANSOM_TEST_PYTHON} Fragments)
transom_add_docs_test(programs ${TRANSOM_TEST_PYTHON} Programs)

# Without these, the test `fortran` says what is missing.
if(TARGET heat_fortran)
    transom_add_docs_test(fortran ${TRANSOM_TEST_PYTHON} Fortran)
    set_property(TEST docs.fortran APPEND PROPERTY ENVIRONMENT_MODIFICATION
        FC=set:${CMAKE_Fortran_COMPILER})
endif()

if(TARGET transom_python)
    get_directory_property(python DIRECTORY ${PROJECT_SOURCE_DIR}/bindings/python
        DEFINITION Python_EXECUTABLE)
    execute_process(COMMAND ${python} -c "import nanobind_backend, numpy"
        RESULT_VARIABLE missing ERROR_QUIET)
    if(missing)
        message(STATUS "Skipping the manual's Python: ${python} lacks nanobind-backend or NumPy")
    else()
        transom_add_docs_test(python ${python} Python)
    endif()
endif()
