set(machines real-host real-cuda real-hip)
if(TRANSOM_CUDA_INCLUDE_DIR)
    list(APPEND machines cuda)
endif()
if(TRANSOM_HIP_INCLUDE_DIR)
    list(APPEND machines hip5)
endif()

get_directory_property(python DIRECTORY ${PROJECT_SOURCE_DIR}/bindings/python
    DEFINITION Python_EXECUTABLE)
execute_process(COMMAND ${python} -c "import nanobind_backend, numpy, pytest"
    RESULT_VARIABLE missing ERROR_QUIET)
if(missing)
    message(STATUS "Skipping the Python tests: ${python} lacks nanobind-backend, NumPy or pytest")
    return()
endif()

foreach(machine IN LISTS machines)
    transom_add_test(python.${machine} python ${python} -m pytest ${CMAKE_CURRENT_SOURCE_DIR}
        --machine=${machine} --drivers=${PROJECT_BINARY_DIR}/test-drivers)
    set_property(TEST python.${machine} PROPERTY ENVIRONMENT_MODIFICATION
        PYTHONPATH=path_list_prepend:${PROJECT_BINARY_DIR}/python)
endforeach()
