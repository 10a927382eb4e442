# What the two libraries export, and under which symbol versions.

# It does not follow the release's number, since a new one would stop every built C program loading.
set(TRANSOM_ABI_VERSION 0)

# transom_fingerprint(<variable> <header>...)
#
# A hash of the headers' code, which comments and spacing do not change.
function(transom_fingerprint variable)
    set(code "")
    foreach(header IN LISTS ARGN)
        file(READ ${header} text)
        string(REGEX REPLACE "//[^\n]*|[ \t\r\n]+" "" text "${text}")
        string(APPEND code "${text}")
    endforeach()
    string(SHA256 hash "${code}")
    string(SUBSTRING ${hash} 0 8 hash)
    set(${variable} ${hash} PARENT_SCOPE)
endfunction()

if(CMAKE_SCRIPT_MODE_FILE)
    return()
endif()

# A C++ program has the layout of every public struct compiled in. So the C++ symbols' version is
# made from the headers, and the loader refuses a program that was built with others.
file(GLOB_RECURSE public_headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/transom/*.hpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${public_headers})
transom_fingerprint(TRANSOM_CXX_VERSION ${public_headers})

# transom_library(<target> <name> [C_INTERFACE])
#
# Gives a shared library its version, its exports, its transom:: name and the public headers.
function(transom_library target name)
    set(c_version "")
    if("C_INTERFACE" IN_LIST ARGN)
        set(c_version "TRANSOM_${TRANSOM_ABI_VERSION} { global: transom_*; };")
    endif()
    set(map ${CMAKE_CURRENT_BINARY_DIR}/exports.map)
    configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map.in ${map} @ONLY)
    add_library(transom::${name} ALIAS ${target})
    set_target_properties(${target} PROPERTIES
        EXPORT_NAME ${name} VERSION ${PROJECT_VERSION} SOVERSION ${TRANSOM_ABI_VERSION}
        LINK_DEPENDS ${map})
    # The application may have a glslang or an ImGui of its own.
    target_link_options(${target} PRIVATE
        "LINKER:--version-script=${map}" LINKER:--exclude-libs,ALL LINKER:--no-undefined)
    target_link_libraries(${target}
        PUBLIC transom_headers PRIVATE $<BUILD_INTERFACE:transom_private_headers>)
    add_dependencies(${target} transom_layering)
endfunction()
