cmake_minimum_required(VERSION 3.25)
project(transom VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "CUDA and HIP kernels write memory that Vulkan shows live")

# First, as a parent project may have modules of the same names.
list(PREPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(BuildSettings)
include(Exports)

option(TRANSOM_BUILD_PROGRAMS "Build the command, the benchmarks and the examples"
    ${PROJECT_IS_TOP_LEVEL})
if(PROJECT_IS_TOP_LEVEL)
    option(BUILD_TESTING "Build the tests" ON)
endif()

include(Dependencies)

# Each folder may use only those before it.
add_subdirectory(include)
add_subdirectory(compute)
add_subdirectory(interop)
add_subdirectory(present)
add_subdirectory(bindings/c)
add_subdirectory(bindings/python)
if(TRANSOM_BUILD_PROGRAMS)
    add_subdirectory(kernels)
endif()
# A wheel has the command too.
if(TRANSOM_BUILD_PROGRAMS OR TARGET transom_python)
    transom_find_program_dependencies()
    add_subdirectory(bench)
endif()
add_subdirectory(cli)
include(AddShaders)
if(TRANSOM_BUILD_PROGRAMS)
    add_subdirectory(examples)
endif()
include(Install)
if(TARGET transom_python)
    include(Wheel)
endif()

if(PROJECT_IS_TOP_LEVEL AND TRANSOM_BUILD_PROGRAMS AND BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
    if(TARGET transom_python)
        add_subdirectory(tests/python)
    endif()
endif()
