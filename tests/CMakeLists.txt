include(Toolchains)
find_package(GTest REQUIRED)
find_package(Vulkan 1.3 REQUIRED)

# Optimising the tests would take longer than running them. The bridge's check every element of
# many frames, which repays -O1.
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-O1>)

# UBSan's checks of every use of a pointer take a quarter of the compile time. The libraries keep
# them, and AddressSanitizer still watches the tests' own accesses.
if(TRANSOM_SANITIZE MATCHES undefined)
    add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-fno-sanitize=null,alignment,pointer-overflow,vptr>)
endif()

add_subdirectory(drivers)

add_library(transom_test_support STATIC support/fixture.cpp support/machine.cpp support/screen.cpp)
target_link_libraries(transom_test_support PUBLIC
    transom_probe transom_rig Vulkan::Vulkan GTest::gtest PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(transom_test_support transom_test_drivers)
add_library(transom_test_process OBJECT support/process.cpp)

# What `scripts/test --bridge` builds: the programs of the tests labelled compute or interop.
add_custom_target(transom_bridge_tests)
# The same for `--viewer`, and the labels present, window, recording, jobs and server.
add_custom_target(transom_viewer_tests)

set(stand_ins host)
if(TRANSOM_CUDA_INCLUDE_DIR)
    list(APPEND stand_ins cuda)
endif()
if(TRANSOM_HIP_INCLUDE_DIR)
    list(APPEND stand_ins hip5 hip6)
endif()

# transom_add_test(<name> <label> <command>...)
#
# Status 77 means skipped. Anything that the validation layer says is a failure.
function(transom_add_test name label)
    add_test(NAME ${name} COMMAND ${ARGN})
    set(folder ${PROJECT_SOURCE_DIR}/tests/support)
    # The bridge's own tests keep lavapipe's reads of shared memory in ThreadSanitizer's sight.
    set(races races-drawing.supp)
    if(label MATCHES "compute|interop")
        set(races races.supp)
    endif()
    # An ordinary program lets the loader unload lavapipe, whose globals then leak from no library
    # that a suppression could name. The other tests keep it loaded, and look for the leaks.
    set(find_leaks 1)
    if(label MATCHES "cli|examples|kernels|package")
        set(find_leaks 0)
    endif()
    # GCC 12's runtime guesses the bounds of a loaded library's thread-local block, and crashes in
    # the search for leaks if the guess is wrong. The search covers those blocks without it.
    set(address_options detect_leaks=${find_leaks}:intercept_tls_get_addr=0)
    set_tests_properties(${name} PROPERTIES
        LABELS ${label} TIMEOUT 900 SKIP_RETURN_CODE 77
        FAIL_REGULAR_EXPRESSION "Validation (Error|Warning)"
        ENVIRONMENT "LSAN_OPTIONS=suppressions=${folder}/leaks.supp:print_suppressions=0;\
TSAN_OPTIONS=suppressions=${folder}/${races};ASAN_OPTIONS=${address_options};\
UBSAN_OPTIONS=print_stacktrace=1;OMP_WAIT_POLICY=passive")
    # Python's are among the longest, and would otherwise start last and end alone.
    if(label STREQUAL "python")
        set_property(TEST ${name} PROPERTY COST 100)
    endif()
    # The plain build validates the same tests. With a sanitizer's allocator, validating each
    # viewer's shaders again would take most of their time.
    if(TRANSOM_SANITIZE AND label MATCHES "present|window")
        set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT TRANSOM_TEST_UNVALIDATED=1)
    endif()
    # These repeat tests that another machine validates in full. The layer's core checks optimise every
    # pipeline's shaders, which takes half of a test's time.
    if(name MATCHES "^present\\.host$|^cli\\.(host|hip6)$|^window\\.cuda$" OR
       name MATCHES "^(present|layers|jobs|recording)\\.real-host$")
        set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT
            VK_LAYER_DISABLES=VK_VALIDATION_FEATURE_DISABLE_CORE_CHECKS_EXT)
    endif()
    # These are for a real GPU. On lavapipe they would only repeat the stand-ins' tests.
    if(name MATCHES "^(present|layers)\\.real-host$" AND TRANSOM_CUDA_INCLUDE_DIR)
        set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT TRANSOM_TEST_SKIP_LAVAPIPE=1)
    endif()
endfunction()

# transom_add_machine_tests(<program> <label> <machine>...)
function(transom_add_machine_tests program label)
    foreach(machine IN LISTS ARGN)
        transom_add_test(${label}.${machine} ${label} ${program} --machine=${machine} --gtest_brief=1)
    endforeach()
endfunction()

add_subdirectory(compute)
add_subdirectory(interop)
add_subdirectory(kernels)

# The others spend their time in the Vulkan driver.
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-O0>)
add_subdirectory(present)
add_subdirectory(present/shader)
add_subdirectory(gpu_drivers)
add_subdirectory(cli)
add_subdirectory(examples)
add_subdirectory(headers)
add_subdirectory(bindings/c)
add_subdirectory(bindings/fortran)
add_subdirectory(docs)

# A library that was built with a sanitizer needs its users to be built so too. One of them has
# a glslang, which lacks the type information that the vptr check needs.
if(TRANSOM_SANITIZE)
    set(user_flags "-fsanitize=${TRANSOM_SANITIZE} -fno-sanitize=vptr")
endif()
transom_add_test(package package ${CMAKE_CURRENT_SOURCE_DIR}/package/check ${PROJECT_BINARY_DIR}
    -G ${CMAKE_GENERATOR} -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}
    "-DCMAKE_CXX_FLAGS=${user_flags}")
transom_add_test(package.fetching package ${CMAKE_COMMAND} -E env "CMAKE_GENERATOR=${CMAKE_GENERATOR}"
    ${CMAKE_CURRENT_SOURCE_DIR}/package/fetching/check)

transom_add_test(layering layering ${CMAKE_CURRENT_SOURCE_DIR}/cmake/layering_test.sh ${CMAKE_COMMAND})

# Its limits on time suit no sanitizer.
if("cuda" IN_LIST stand_ins AND NOT TRANSOM_SANITIZE)
    transom_add_test(bundle bundle ${CMAKE_CURRENT_SOURCE_DIR}/package/bundle_test.sh
        ${PROJECT_BINARY_DIR})
    set_tests_properties(bundle PROPERTIES RUN_SERIAL ON)
endif()

# The user's source is also compiled here, which gives the linter its flags and its header.
add_library(package_user OBJECT package/user/embedded.cpp)
target_link_libraries(package_user PRIVATE transom::transom)
file(CONFIGURE OUTPUT levels/level.glsl CONTENT "const float level = 10;\n")
transom_add_shaders(package_user package/user/level.frag
    INCLUDE_FOLDERS ${CMAKE_CURRENT_BINARY_DIR}/levels DEFINITIONS SCALE=2)
