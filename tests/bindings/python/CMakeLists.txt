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

# transom_add_python_test(<name> <label> <arguments for Python>...)
function(transom_add_python_test name label)
    transom_add_test(${name} ${label} ${python} ${ARGN}
        --drivers=${PROJECT_BINARY_DIR}/test-drivers)
    set_property(TEST ${name} PROPERTY ENVIRONMENT_MODIFICATION
        PYTHONPATH=path_list_prepend:${PROJECT_BINARY_DIR}/python)
endfunction()

set(server_tests ${CMAKE_CURRENT_SOURCE_DIR}/test_server.py)
add_dependencies(transom_viewer_tests transom_python)

if(NOT TRANSOM_SANITIZE)
    transom_add_python_test(server server -m pytest ${server_tests})
    foreach(machine IN LISTS machines)
        transom_add_python_test(python.${machine} python
            -m pytest ${CMAKE_CURRENT_SOURCE_DIR} --ignore=${server_tests} --machine=${machine})
    endforeach()
    return()
endif()

if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    message(STATUS "Skipping the server's tests: only GCC's sanitizers are preloaded into Python")
    return()
endif()
set(runtimes libasan.so libubsan.so)
if(TRANSOM_SANITIZE MATCHES thread)
    set(runtimes libtsan.so)
endif()
set(preload "")
# A runtime looks for the C++ library's `throw` as it starts.
foreach(library ${runtimes} libstdc++.so)
    execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=${library}
        OUTPUT_VARIABLE file OUTPUT_STRIP_TRAILING_WHITESPACE)
    list(APPEND preload ${file})
endforeach()
list(JOIN preload : preload)
transom_add_python_test(server server ${CMAKE_CURRENT_SOURCE_DIR}/sanitized.py ${server_tests})
# No sanitizer sees into Python's own allocator. sanitized.py has its own search for leaks.
set_property(TEST server APPEND PROPERTY ENVIRONMENT_MODIFICATION
    LD_PRELOAD=set:${preload} PYTHONMALLOC=set:malloc
    ASAN_OPTIONS=string_append::leak_check_at_exit=0)
