# Downloads and builds pinned releases.
#
# None becomes a subproject, as with FetchContent it would: a parent project may have a glslang or
# an fmt of its own, and their targets, options and install rules would clash.
include_guard(GLOBAL)
include(ExternalProject)

set(default ON)
if(NOT "$ENV{TRANSOM_FETCH}" STREQUAL "")
    set(default $ENV{TRANSOM_FETCH})
endif()
set(TRANSOM_FETCH ${default} CACHE STRING
    "Download libraries: ON (those that are missing or too old), OFF (none), ALL (take none from the system)")
set_property(CACHE TRANSOM_FETCH PROPERTY STRINGS ON OFF ALL)
set(TRANSOM_SOURCES "$ENV{TRANSOM_SOURCES}" CACHE PATH
    "Where fetched releases are kept, each as NAME-VERSION; empty: in the build folder")

# transom_pin(<name> <version> URL <url> SHA256 <hash> LICENCES <file>... [ONLY <pattern>...])
#
# The archive holds one folder. ONLY leaves out what matches no pattern.
function(transom_pin name version)
    set_property(GLOBAL PROPERTY transom_pin_${name} VERSION ${version} ${ARGN})
endfunction()

# The folder gets its name last, so that an interrupted download does not pass for a release.
function(_transom_download name folder)
    set(scratch ${folder}.part)
    file(REMOVE_RECURSE ${scratch})
    message(STATUS "Downloading ${pin_URL}")
    file(DOWNLOAD ${pin_URL} ${scratch}/archive STATUS status TLS_VERIFY ON INACTIVITY_TIMEOUT 60)
    list(POP_FRONT status failed)
    if(NOT failed)
        file(SHA256 ${scratch}/archive hash)
        set(status "its SHA-256 is ${hash}, and should be ${pin_SHA256}")
    endif()
    if(failed OR NOT hash STREQUAL pin_SHA256)
        file(REMOVE_RECURSE ${scratch})
        message(FATAL_ERROR "Transom needs ${name}, and could not download it: ${status}. "
            "Configure where there is a network, or install the package that docs/building.md "
            "names, or unpack\n  ${pin_URL}\nas the folder\n  ${folder}")
    endif()
    file(ARCHIVE_EXTRACT INPUT ${scratch}/archive DESTINATION ${scratch}/all PATTERNS ${pin_ONLY})
    file(GLOB top ${scratch}/all/*)
    file(RENAME ${top} ${folder})
    file(REMOVE_RECURSE ${scratch})
endfunction()

# transom_fetch(<name> <variable>)
#
# Sets the variable to the folder of a pinned release's sources, and notes its licences.
function(transom_fetch name variable)
    get_property(pin GLOBAL PROPERTY transom_pin_${name})
    cmake_parse_arguments(pin "" "VERSION;URL;SHA256" "LICENCES;ONLY" ${pin})
    set(folder ${PROJECT_BINARY_DIR}/sources)
    if(TRANSOM_SOURCES)
        cmake_path(ABSOLUTE_PATH TRANSOM_SOURCES BASE_DIRECTORY ${CMAKE_SOURCE_DIR}
            OUTPUT_VARIABLE folder)
    endif()
    cmake_path(APPEND folder ${name}-${pin_VERSION})

    if(NOT EXISTS ${folder} AND NOT TRANSOM_FETCH)
        message(FATAL_ERROR "Transom needs ${name}. The system has none that fits, and "
            "TRANSOM_FETCH is OFF. Turn it ON, or install the package that docs/building.md "
            "names, or unpack\n  ${pin_URL}\nas the folder\n  ${folder}")
    elseif(NOT EXISTS ${folder})
        file(LOCK ${folder}.lock GUARD FUNCTION)
        if(NOT EXISTS ${folder})
            _transom_download(${name} ${folder})
        endif()
    endif()
    message(STATUS "Using ${name} from ${folder}")
    list(TRANSFORM pin_LICENCES PREPEND ${folder}/)
    transom_note_licences(${name} ${pin_LICENCES})
    set(${variable} ${folder} PARENT_SCOPE)
endfunction()

# transom_note_licences(<name> <file>...): for a wheel to carry.
function(transom_note_licences name)
    set_property(GLOBAL APPEND PROPERTY transom_licensed ${name})
    set_property(GLOBAL PROPERTY transom_licences_${name} ${ARGN})
endfunction()

# transom_build_release(<name> <sources> <variable> TARGETS <target>... OUTPUTS <file>...
#                       [OPTIONS <argument>...])
#
# Makes the target transom_build_<name>, which builds a CMake project as static libraries, and sets
# the variable to its build folder. The outputs are relative to that.
function(transom_build_release name sources variable)
    cmake_parse_arguments(PARSE_ARGV 3 arg "" "" "TARGETS;OUTPUTS;OPTIONS")
    set(folder ${PROJECT_BINARY_DIR}/releases/${name})
    list(TRANSFORM arg_OUTPUTS PREPEND ${folder}/)
    set(settings TOOLCHAIN_FILE MAKE_PROGRAM SYSROOT EXE_LINKER_FLAGS)
    foreach(setting COMPILER COMPILER_ARG1 COMPILER_LAUNCHER FLAGS)
        list(APPEND settings C_${setting} CXX_${setting})
    endforeach()
    foreach(setting IN LISTS settings)
        if(CMAKE_${setting})
            string(REPLACE ";" "|" value "${CMAKE_${setting}}")
            list(APPEND arg_OPTIONS "-DCMAKE_${setting}=${value}")
        endif()
    endforeach()
    # A generator with several configurations would put the outputs in a folder for each.
    string(REPLACE " Multi-Config" "" generator ${CMAKE_GENERATOR})
    set(command ${CMAKE_COMMAND} --build . --target)
    if(generator MATCHES Makefiles)
        # Only under this name does it share the outer build's jobs.
        set(command "$(MAKE)")
    endif()
    # Without --fresh, the folder would refuse the sources of a new pin.
    ExternalProject_Add(transom_build_${name}
        SOURCE_DIR ${sources} BINARY_DIR ${folder} PREFIX ${folder}-steps
        CMAKE_GENERATOR ${generator} LIST_SEPARATOR |
        CMAKE_ARGS --fresh --no-warn-unused-cli -Wno-dev -Wno-deprecated
            -DCMAKE_POLICY_VERSION_MINIMUM=3.5
            -DCMAKE_BUILD_TYPE=Release "-DCMAKE_CXX_FLAGS_RELEASE=-O2 -DNDEBUG -w"
            -DCMAKE_POSITION_INDEPENDENT_CODE=ON -DBUILD_SHARED_LIBS=OFF ${arg_OPTIONS}
        BUILD_COMMAND ${command} ${arg_TARGETS}
        BUILD_BYPRODUCTS ${arg_OUTPUTS} INSTALL_COMMAND ""
        LOG_CONFIGURE ON LOG_OUTPUT_ON_FAILURE ON USES_TERMINAL_BUILD ON EXCLUDE_FROM_ALL ON)
    set(${variable} ${folder} PARENT_SCOPE)
endfunction()
