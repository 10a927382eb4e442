transom_add_test(c.example examples wave_c ${CMAKE_CURRENT_BINARY_DIR}/wave.png)

# An ordinary interpreter cannot load a library that was built with a sanitizer.
if(NOT TRANSOM_SANITIZE)
    find_program(TRANSOM_TEST_PYTHON python3 REQUIRED)
    transom_add_test(c.ctypes c ${CMAKE_COMMAND} -E env
        TRANSOM_LIBRARY=$<TARGET_FILE:transom> CC=${CMAKE_C_COMPILER}
        VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
        ${TRANSOM_TEST_PYTHON} -B -m unittest discover -s ${CMAKE_CURRENT_SOURCE_DIR} -p *_test.py)
endif()

# Other projects build this one. Compiling it here too gives the linter its flags.
enable_language(C)
add_library(package_job_c OBJECT ../../package/job/job.c)
set_target_properties(package_job_c PROPERTIES C_STANDARD 99 UNITY_BUILD OFF)
target_link_libraries(package_job_c PRIVATE transom::transom)
