cmake_minimum_required(VERSION 3.25)
project(transom VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "CUDA and HIP kernels write memory that Vulkan shows live")

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(BuildSettings)

option(BUILD_TESTING "Build the tests" ${PROJECT_IS_TOP_LEVEL})

find_package(Threads REQUIRED)
find_package(Vulkan 1.3 REQUIRED)
find_package(fmt REQUIRED)

# Each folder may use only those before it.
foreach(folder include compute interop present kernels bench cli examples)
    if(EXISTS ${PROJECT_SOURCE_DIR}/${folder}/CMakeLists.txt)
        add_subdirectory(${folder})
    endif()
endforeach()

include(Install OPTIONAL)

if(BUILD_TESTING AND EXISTS ${PROJECT_SOURCE_DIR}/tests/CMakeLists.txt)
    enable_testing()
    add_subdirectory(tests)
endif()
