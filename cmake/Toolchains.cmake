# Finds nvcc and hipcc, and compiles sources with them. The libraries need neither.
#
# Both are called from custom commands. CMake 3.25's HIP language fails on Debian's paths, and one
# mechanism for both vendors leaves the host compiler as the project's only language and linker.
#
#   TRANSOM_BACKENDS           host, and cuda and hip where their compilers work
#   TRANSOM_CUDA_INCLUDE_DIR   the folder of cuda.h, or empty
#   TRANSOM_HIP_INCLUDE_DIR    the folder of hip/hip_runtime_api.h, or empty
include_guard(GLOBAL)

set(TRANSOM_CUDA AUTO CACHE STRING "Build the CUDA programs: AUTO, ON (an error if it cannot), OFF")
set(TRANSOM_HIP AUTO CACHE STRING "Build the HIP programs: AUTO, ON (an error if it cannot), OFF")
set_property(CACHE TRANSOM_CUDA TRANSOM_HIP PROPERTY STRINGS AUTO ON OFF)
set(TRANSOM_CUDA_ARCHITECTURES "75;80;90" CACHE STRING
    "Compute capabilities to build for, oldest first; newer GPUs run the last one's PTX")
set(TRANSOM_HIP_ARCHITECTURES "" CACHE STRING
    "AMD GPUs to build for; empty: those of this machine, or else gfx90a and gfx1030")

# The folder that holds a compiler's bin/, links followed.
function(_transom_toolkit_root result compiler)
    set(root "")
    if(compiler)
        file(REAL_PATH ${compiler} file)
        cmake_path(GET file PARENT_PATH bin)
        cmake_path(GET bin PARENT_PATH root)
    endif()
    set(${result} "${root}" PARENT_SCOPE)
endfunction()

# Records a vendor's toolchain and adds it to TRANSOM_BACKENDS, or says why it is skipped.
function(_transom_adopt_toolchain backend)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "NAME;COMPILER;HEADERS;RUNTIME" "FLAGS")
    string(TOUPPER ${backend} vendor)
    if(NOT arg_HEADERS)
        set(arg_HEADERS "")
    endif()
    set(TRANSOM_${vendor}_INCLUDE_DIR "${arg_HEADERS}" CACHE INTERNAL "")

    set(command ${arg_COMPILER} ${arg_FLAGS})
    set(problem "")
    if(NOT TRANSOM_${vendor} OR TRANSOM_SANITIZE)
        message(STATUS "Skipping the ${vendor} programs: turned off, or a sanitizer build")
        return()
    elseif(NOT arg_COMPILER)
        set(problem "${arg_NAME} was not found")
    elseif(NOT arg_HEADERS OR NOT arg_RUNTIME)
        set(problem "${arg_COMPILER} has no runtime headers or library beside it")
    elseif(NOT "${command}" STREQUAL "${TRANSOM_${vendor}_COMMAND}")
        # A toolkit can be too old for C++20 or an architecture, or refuse the host compiler.
        set(probe ${PROJECT_BINARY_DIR}/CMakeFiles/probe_${backend})
        file(WRITE ${probe}.cpp
            "#ifdef __HIP__\n#include <hip/hip_runtime.h>\n#endif\n__global__ void probe() {}\n")
        execute_process(COMMAND ${command} -std=c++20 -c ${probe}.cpp -o ${probe}.o
            RESULT_VARIABLE failed OUTPUT_FILE ${probe}.log ERROR_FILE ${probe}.log)
        if(failed)
            set(problem "${arg_COMPILER} cannot compile an empty C++20 kernel; see ${probe}.log")
        endif()
    endif()

    if(problem AND TRANSOM_${vendor} STREQUAL "AUTO")
        message(STATUS "Skipping the ${vendor} programs: ${problem}")
    elseif(problem)
        message(FATAL_ERROR "TRANSOM_${vendor} is ON, but ${problem}")
    else()
        message(STATUS "Building the ${vendor} programs with ${arg_COMPILER}")
        set(TRANSOM_${vendor}_COMMAND "${command}" CACHE INTERNAL "")
        set(TRANSOM_BACKENDS ${TRANSOM_BACKENDS} ${backend} CACHE INTERNAL "")
    endif()
endfunction()

function(_transom_find_cuda)
    find_program(TRANSOM_NVCC nvcc
        HINTS ${CUDAToolkit_ROOT} ENV CUDA_HOME ENV CUDA_PATH PATHS /usr/local/cuda /opt/cuda
        PATH_SUFFIXES bin DOC "NVIDIA's compiler")
    _transom_toolkit_root(root "${TRANSOM_NVCC}")
    file(GLOB targets "${root}/targets/*")
    find_path(headers cuda.h HINTS ${root} ${targets} PATH_SUFFIXES include NO_CACHE
        NO_CMAKE_PATH NO_CMAKE_ENVIRONMENT_PATH)
    find_library(runtime cudart_static HINTS ${root} ${targets} PATH_SUFFIXES lib64 lib NO_CACHE
        NO_CMAKE_PATH NO_CMAKE_ENVIRONMENT_PATH)
    set(TRANSOM_CUDA_RUNTIME ${runtime} Threads::Threads ${CMAKE_DL_LIBS} rt CACHE INTERNAL "")

    set(flags -x cu -ccbin ${CMAKE_CXX_COMPILER} -Xcompiler=-fPIC,-Wall,-Wextra)
    foreach(architecture IN LISTS TRANSOM_CUDA_ARCHITECTURES)
        list(APPEND flags -gencode=arch=compute_${architecture},code=sm_${architecture})
        set(newest ${architecture})
    endforeach()
    list(APPEND flags -gencode=arch=compute_${newest},code=compute_${newest})
    _transom_adopt_toolchain(cuda
        NAME nvcc COMPILER ${TRANSOM_NVCC} HEADERS ${headers} RUNTIME ${runtime} FLAGS ${flags})
endfunction()

function(_transom_find_hip)
    find_program(TRANSOM_HIPCC hipcc HINTS ENV HIP_PATH ENV ROCM_PATH PATHS /opt/rocm
        PATH_SUFFIXES bin DOC "AMD's compiler")
    _transom_toolkit_root(root "${TRANSOM_HIPCC}")
    find_path(headers hip/hip_runtime_api.h HINTS ${root} PATH_SUFFIXES include NO_CACHE)
    find_library(runtime amdhip64 HINTS ${root} PATH_SUFFIXES lib64 lib NO_CACHE)
    set(TRANSOM_HIP_RUNTIME ${runtime} CACHE INTERNAL "")

    # HIP has nothing like PTX: a program runs only on the architectures that it was built for.
    set(architectures ${TRANSOM_HIP_ARCHITECTURES})
    if(NOT architectures)
        execute_process(COMMAND ${root}/bin/rocm_agent_enumerator OUTPUT_VARIABLE found ERROR_QUIET)
        string(REGEX MATCHALL "gfx[1-9][0-9a-f]+" architectures "${found}")
        list(REMOVE_DUPLICATES architectures)
    endif()
    if(NOT architectures)
        set(architectures gfx90a gfx1030)
    endif()
    list(TRANSFORM architectures PREPEND --offload-arch=)
    _transom_adopt_toolchain(hip
        NAME hipcc COMPILER ${TRANSOM_HIPCC} HEADERS ${headers} RUNTIME ${runtime}
        FLAGS -x hip -fPIC -Wall -Wextra ${architectures})
endfunction()

set(TRANSOM_BACKENDS host CACHE INTERNAL "")
_transom_find_cuda()
_transom_find_hip()

# transom_kernel_source(<target> <backend> <source> [STANDARD <year>] [WARNINGS_AS_ERRORS])
#
# Adds a source to a target, compiled by the back end's own compiler with the target's include
# folders and definitions, and links the back end's runtime.
function(transom_kernel_source target backend source)
    cmake_parse_arguments(PARSE_ARGV 3 arg "WARNINGS_AS_ERRORS" "STANDARD" "")
    if(NOT arg_STANDARD)
        set(arg_STANDARD ${CMAKE_CXX_STANDARD})
    endif()
    if(backend STREQUAL "host")
        target_sources(${target} PRIVATE ${source})
        set_target_properties(${target} PROPERTIES CXX_STANDARD ${arg_STANDARD})
        if(arg_WARNINGS_AS_ERRORS)
            target_compile_options(${target} PRIVATE -Werror)
        endif()
        return()
    endif()

    set(flags -std=c++${arg_STANDARD} "$<IF:$<CONFIG:Debug>,-g,-O3>")
    if(arg_WARNINGS_AS_ERRORS AND backend STREQUAL "cuda")
        list(APPEND flags -Werror=all-warnings -Xcompiler=-Werror)
    elseif(arg_WARNINGS_AS_ERRORS)
        list(APPEND flags -Werror)
    endif()
    # Naming /usr/include again would break the standard library's #include_next.
    set(folders "$<FILTER:$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>,EXCLUDE,^/usr/include$>")
    set(definitions "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")

    string(TOUPPER ${backend} vendor)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(GET source FILENAME name)
    set(object ${CMAKE_CURRENT_BINARY_DIR}/${target}.${name}.o)
    add_custom_command(OUTPUT ${object}
        COMMAND ${TRANSOM_${vendor}_COMMAND} ${flags}
                "$<$<BOOL:${folders}>:-I$<JOIN:${folders},;-I>>"
                "$<$<BOOL:${definitions}>:-D$<JOIN:${definitions},;-D>>"
                -MD -MF ${object}.d -c ${source} -o ${object}
        DEPENDS ${source}
        DEPFILE ${object}.d
        COMMENT "Building ${vendor} object ${target}.${name}.o"
        COMMAND_EXPAND_LISTS VERBATIM)
    target_sources(${target} PRIVATE ${object})
    set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)
    target_link_libraries(${target} PRIVATE ${TRANSOM_${vendor}_RUNTIME})
endfunction()
