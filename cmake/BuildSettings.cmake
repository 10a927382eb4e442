# Settings that every target of the project shares.
include(GNUInstallDirs)

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 11)
    message(FATAL_ERROR "Transom needs GCC 11 or later, and ${CMAKE_CXX_COMPILER} is "
        "${CMAKE_CXX_COMPILER_VERSION}. Name a newer one in CXX and use a new build folder, or "
        "take one from conda-forge with environment.yml")
endif()

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

# Most of a file's compile time goes on the standard headers, so files are compiled in batches.
if(PROJECT_IS_TOP_LEVEL)
    option(CMAKE_UNITY_BUILD "Compile several files at once; OFF rebuilds less after an edit" ON)
elseif(NOT DEFINED CMAKE_UNITY_BUILD)
    set(CMAKE_UNITY_BUILD ON)
endif()
set(CMAKE_UNITY_BUILD_BATCH_SIZE 16)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# Vulkan's structs are written with designated initialisers, which leave the other members zero.
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wno-missing-field-initializers>")
# GCC 12 sees an overlap in every "text" + std::string (its bug 105329).
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wno-restrict>)
endif()

set(TRANSOM_SANITIZE "" CACHE STRING "Sanitizers to build with: address,undefined or thread")
if(TRANSOM_SANITIZE)
    # Instrumented code is slow to optimise, and the libraries spend their time in the drivers.
    # Only the probe goes over every element of an array.
    set(level "$<IF:$<STREQUAL:$<TARGET_PROPERTY:NAME>,transom_probe>,1,0>")
    add_compile_options(
        "$<$<COMPILE_LANGUAGE:CXX>:-fsanitize=${TRANSOM_SANITIZE};-fno-sanitize-recover=all>"
        "$<$<COMPILE_LANGUAGE:CXX>:-fno-omit-frame-pointer;-g1;-O${level}>")
    if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND TRANSOM_SANITIZE MATCHES address)
        # Checks that are calls, and not inlined, compile sooner.
        add_compile_options($<$<COMPILE_LANGUAGE:CXX>:--param=asan-instrumentation-with-call-threshold=0>)
    endif()
    add_link_options(-fsanitize=${TRANSOM_SANITIZE})
endif()
# GCC warns of each of Asio's fences, which ThreadSanitizer ignores. Asio also takes locks.
if(TRANSOM_SANITIZE MATCHES thread AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    cmake_language(DEFER CALL set_property
        SOURCE ${PROJECT_SOURCE_DIR}/present/targets/browser/server.cpp TARGET_DIRECTORY transom
        APPEND PROPERTY COMPILE_OPTIONS -Wno-tsan)
endif()

# Private headers are included by their path from the top: "interop/slots/slot_table.hpp".
# Layering.cmake says which folder may include which.
add_library(transom_private_headers INTERFACE)
target_include_directories(transom_private_headers INTERFACE ${PROJECT_SOURCE_DIR})

# transom_add_folders(<target> <folder>...)
#
# Adds all C++ sources in and below the folders, which a unity build compiles as one file.
function(transom_add_folders target)
    list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
    target_sources(${target} PRIVATE ${sources})
    string(MAKE_C_IDENTIFIER ${ARGV1} group)
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
    set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
endfunction()

# transom_split_off(<target> <static library> <source>...)
#
# Moves some of a shared library's sources into a static library, which it then links. The command
# and the tests link that too, as the shared library exports only its public names.
function(transom_split_off target library)
    list(TRANSFORM ARGN PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/ OUTPUT_VARIABLE moved)
    get_property(sources TARGET ${target} PROPERTY SOURCES)
    list(REMOVE_ITEM sources ${moved})
    set_property(TARGET ${target} PROPERTY SOURCES ${sources})
    add_library(${library} STATIC ${moved})
    target_link_libraries(${library}
        PUBLIC transom_private_headers transom::interop PRIVATE transom_deps::fmt)
    target_link_libraries(${target} PRIVATE ${library})
endfunction()
