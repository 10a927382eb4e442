# Makes <build>/python/transom an importable package.
set(default OFF)
if(PROJECT_IS_TOP_LEVEL)
    set(default AUTO)
endif()
set(TRANSOM_PYTHON ${default} CACHE STRING
    "Build the Python package: AUTO, ON (an error if it cannot), OFF")
set_property(CACHE TRANSOM_PYTHON PROPERTY STRINGS AUTO ON OFF)
if(NOT TRANSOM_PYTHON)
    return()
endif()

find_package(Python 3.10 QUIET COMPONENTS Interpreter Development.Module GLOBAL)
if(NOT Python_FOUND)
    set(problem "no Python 3.10 or later with its headers was found")
else()
    execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
        OUTPUT_VARIABLE nanobind_DIR OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
    find_package(nanobind 3.1 CONFIG QUIET)
    if(NOT nanobind_FOUND)
        set(problem "${Python_EXECUTABLE} has no nanobind 3.1 or later")
    endif()
endif()
if(NOT nanobind_FOUND AND TRANSOM_PYTHON STREQUAL "AUTO")
    message(STATUS "Skipping the Python package: ${problem}")
    return()
elseif(NOT nanobind_FOUND)
    message(FATAL_ERROR "TRANSOM_PYTHON is ON, but ${problem}")
endif()

# With nanobind's own half in the package nanobind-backend, the module keeps to the stable ABI of
# Python 3.10, and one build serves every later version.
file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
nanobind_add_module(transom_python BACKEND_MODULE nanobind_backend NB_SUPPRESS_WARNINGS ${sources})
target_link_libraries(transom_python PRIVATE transom::transom transom_private_headers)
set(package ${PROJECT_BINARY_DIR}/python/transom)
set_target_properties(transom_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})

# Links, so that an edit needs no build.
file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/transom
    transom/*.py transom/*.pyi transom/py.typed)
file(GLOB_RECURSE links ${package}/*.py ${package}/*.pyi)
foreach(link IN LISTS links)
    if(NOT EXISTS ${link})
        file(REMOVE ${link})
    endif()
endforeach()
foreach(file IN LISTS files)
    cmake_path(GET file PARENT_PATH folder)
    file(MAKE_DIRECTORY ${package}/${folder})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/transom/${file} ${package}/${file} SYMBOLIC)
endforeach()

file(GLOB licence ${NB_DIR}-*.dist-info/licenses/LICENSE)
if(NOT licence)
    set(licence ${NB_DIR}/LICENSE)
endif()
transom_note_licences(nanobind ${licence})
