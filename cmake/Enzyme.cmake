# Compiles sources with Clang and the Enzyme plug-in that TRANSOM_ENZYME_PLUGIN names.
#
# Clang's -fpass-plugin does not run LLVMEnzyme-<version>.so, so the steps are taken one by one:
# Clang writes LLVM IR, opt differentiates it, and Clang makes machine code of the result. A GPU's
# code takes that route first, and is then embedded in the host's half of the same source.
include_guard(GLOBAL)
include(Toolchains)

set(TRANSOM_ENZYME_LLVM "" CACHE PATH
    "The folder with clang++ and opt of the plug-in's LLVM; empty: that of opt-<version> or opt")

# Builds the sample and its tests.
add_custom_target(transom_enzyme)

# Sets `llvm` to the folder of the tools that match the plug-in.
function(_transom_enzyme_find_llvm)
    if(NOT EXISTS "${TRANSOM_ENZYME_PLUGIN}" OR IS_DIRECTORY "${TRANSOM_ENZYME_PLUGIN}")
        message(FATAL_ERROR "TRANSOM_ENZYME_PLUGIN: there is no file ${TRANSOM_ENZYME_PLUGIN}. "
            "Give the path of LLVMEnzyme-<version>.so, or an empty one to skip the Enzyme sample")
    elseif(NOT TRANSOM_ENZYME_PLUGIN MATCHES "/LLVMEnzyme-([0-9]+)\\.so$")
        message(FATAL_ERROR "TRANSOM_ENZYME_PLUGIN: ${TRANSOM_ENZYME_PLUGIN} is not named "
            "LLVMEnzyme-<version>.so. Give that file of your Enzyme build, which is the one for opt")
    endif()
    set(version ${CMAKE_MATCH_1})
    set(remedy "Install Clang and LLVM ${version}, or set TRANSOM_ENZYME_LLVM to their bin folder")

    set(llvm "${TRANSOM_ENZYME_LLVM}")
    if(NOT llvm)
        find_program(found_opt NAMES opt-${version} opt NO_CACHE)
        if(NOT found_opt)
            message(FATAL_ERROR "The Enzyme plug-in needs opt-${version}. ${remedy}")
        endif()
        _transom_toolkit_root(root ${found_opt})
        set(llvm ${root}/bin)
    endif()
    foreach(tool opt clang++)
        execute_process(COMMAND ${llvm}/${tool} --version OUTPUT_VARIABLE said ERROR_QUIET)
        if(NOT said MATCHES "version ([0-9]+)")
            message(FATAL_ERROR "The Enzyme plug-in needs ${llvm}/${tool}, which does not run. "
                "${remedy}")
        elseif(NOT CMAKE_MATCH_1 EQUAL version)
            message(FATAL_ERROR "The Enzyme plug-in is for LLVM ${version}, but ${llvm}/${tool} is "
                "version ${CMAKE_MATCH_1}. ${remedy}")
        endif()
    endforeach()

    # A plug-in for another LLVM may load and do nothing, so look for a derivative.
    set(probe ${PROJECT_BINARY_DIR}/CMakeFiles/probe_enzyme.cpp)
    file(WRITE ${probe} "double __enzyme_autodiff(void*, double);\n"
        "double square(double x) { return x * x; }\n"
        "double slope(double x) { return __enzyme_autodiff((void*)square, x); }\n")
    execute_process(COMMAND ${llvm}/clang++ -O1 -emit-llvm -S ${probe} -o -
        COMMAND ${llvm}/opt -load-pass-plugin=${TRANSOM_ENZYME_PLUGIN} -passes=enzyme -S
        RESULT_VARIABLE failed OUTPUT_VARIABLE code ERROR_VARIABLE said)
    if(failed OR NOT code MATCHES "@diffe")
        message(FATAL_ERROR "${llvm}/opt cannot differentiate with ${TRANSOM_ENZYME_PLUGIN}. Set "
            "TRANSOM_ENZYME_LLVM to the bin folder of the LLVM that it was built against. "
            "opt said:\n${said}")
    endif()
    return(PROPAGATE llvm)
endfunction()

# Adds the rule that differentiates a source into <stem>.ll. It reads `source`, `flags` and `llvm`
# from transom_enzyme_source.
#
# Clang must not optimise, or it inlines the vendor's sin and exp, whose bit tricks Enzyme cannot
# follow. preserve-nvvm keeps those functions whole until Enzyme has run. -enzyme-postopt makes
# the derivatives call them too, in place of LLVM's own sin and cos, which have no PTX.
function(_transom_enzyme_differentiate stem)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FLAGS;DEPENDS")
    cmake_path(GET stem FILENAME name)
    add_custom_command(OUTPUT ${stem}.ll
        COMMAND ${llvm}/clang++ ${arg_FLAGS} "${flags}" -O2 -Xclang -disable-llvm-passes
                -MD -MF ${stem}.d -MT ${stem}.ll -emit-llvm -S ${source} -o ${stem}.plain.ll
        COMMAND ${llvm}/opt -load=${TRANSOM_ENZYME_PLUGIN} -enzyme-postopt=1
                -load-pass-plugin=${TRANSOM_ENZYME_PLUGIN}
                "-passes=preserve-nvvm,default<O1>,enzyme,preserve-nvvm-end,default<O2>"
                -S ${stem}.plain.ll -o ${stem}.ll
        DEPENDS ${source} ${TRANSOM_ENZYME_PLUGIN} ${arg_DEPENDS}
        DEPFILE ${stem}.d
        COMMENT "Differentiating ${name}"
        COMMAND_EXPAND_LISTS VERBATIM)
endfunction()

# Adds the rules for <stem>.fatbin, and sets `language` to Clang's flags for CUDA.
function(_transom_enzyme_cuda stem)
    # Clang's own headers use texture references, which CUDA 12 removed.
    set(stubs ${CMAKE_CURRENT_BINARY_DIR}/cuda-stubs)
    file(CONFIGURE OUTPUT ${stubs}/texture_fetch_functions.h CONTENT "")
    _transom_toolkit_root(root ${TRANSOM_NVCC})
    # Clang may not know the newest GPUs, so NVIDIA's assembler makes their code from older PTX.
    list(GET TRANSOM_CUDA_ARCHITECTURES 0 oldest)
    if(NOT oldest LESS 80)
        set(oldest 80)
    endif()
    set(language -x cuda --cuda-path=${root} --cuda-gpu-arch=sm_${oldest} -Wno-unknown-cuda-version
        -D__CLANG_CUDA_TEXTURE_INTRINSICS_H__ -I${stubs})
    list(JOIN TRANSOM_CUDA_ARCHITECTURES ",sm_" codes)

    _transom_enzyme_differentiate(${stem}.device FLAGS ${language} --cuda-device-only)
    add_custom_command(OUTPUT ${stem}.fatbin
        COMMAND ${llvm}/clang++ --target=nvptx64-nvidia-cuda -march=sm_${oldest} -O2
                -Xclang -target-feature -Xclang +ptx75 -S ${stem}.device.ll -o ${stem}.ptx
        COMMAND ${TRANSOM_NVCC} -fatbin -arch=compute_${oldest} -code=compute_${oldest},sm_${codes}
                ${stem}.ptx -o ${stem}.fatbin
        DEPENDS ${stem}.device.ll VERBATIM)
    return(PROPAGATE language)
endfunction()

# The same for HIP, with the architectures that hipcc builds for.
function(_transom_enzyme_hip stem)
    _transom_toolkit_root(root ${TRANSOM_HIPCC})
    find_path(device_libraries ocml.bc NO_CACHE
        HINTS ${root} ${root}/lib/${CMAKE_LIBRARY_ARCHITECTURE} PATH_SUFFIXES amdgcn/bitcode)
    if(NOT device_libraries OR NOT EXISTS ${llvm}/clang-offload-bundler OR NOT EXISTS ${llvm}/ld.lld)
        message(FATAL_ERROR "Enzyme with HIP needs ROCm's amdgcn/bitcode under ${root}, and ld.lld "
            "and clang-offload-bundler in ${llvm}. Install them, or set TRANSOM_HIP to OFF")
    endif()
    # Clang cannot find the version of Debian's HIP, and would assume one that is far too old.
    file(STRINGS ${TRANSOM_HIP_INCLUDE_DIR}/hip/hip_version.h version
        REGEX "define HIP_VERSION_(MAJOR|MINOR) ")
    string(REGEX MATCHALL "[0-9]+" version "${version}")
    list(JOIN version . version)
    set(language -x hip --rocm-path=${root} --hip-version=${version}
        --hip-device-lib-path=${device_libraries})

    set(targets host-${CMAKE_SYSTEM_PROCESSOR}-unknown-linux)
    set(codes "")
    foreach(flag IN LISTS TRANSOM_HIP_COMMAND)
        if(NOT flag MATCHES "^--offload-arch=(.+)")
            continue()
        endif()
        set(gpu ${CMAKE_MATCH_1})
        string(MAKE_C_IDENTIFIER ${gpu} name)
        set(code ${stem}.device.${name})
        _transom_enzyme_differentiate(${code} FLAGS ${language} ${flag} --cuda-device-only)
        add_custom_command(OUTPUT ${code}.hsaco
            COMMAND ${llvm}/clang++ --target=amdgcn-amd-amdhsa -mcpu=${gpu} -nogpulib -O2
                    -Wl,--no-undefined ${code}.ll -o ${code}.hsaco
            DEPENDS ${code}.ll VERBATIM)
        string(APPEND targets ,hipv4-amdgcn-amd-amdhsa--${gpu})
        list(APPEND codes ${code}.hsaco)
    endforeach()
    list(TRANSFORM codes PREPEND -input= OUTPUT_VARIABLE inputs)
    add_custom_command(OUTPUT ${stem}.fatbin
        COMMAND ${llvm}/clang-offload-bundler -type=o -bundle-align=4096 -targets=${targets}
                -input=/dev/null ${inputs} -output=${stem}.fatbin
        DEPENDS ${codes} VERBATIM)
    return(PROPAGATE language)
endfunction()

# transom_enzyme_source(<target> <backend> <source> [STANDARD <year>])
#
# As transom_kernel_source, for a source that calls Enzyme. A target can have one such source.
function(transom_enzyme_source target backend source)
    cmake_parse_arguments(PARSE_ARGV 3 arg "" "STANDARD" "")
    if(NOT arg_STANDARD)
        set(arg_STANDARD ${CMAKE_CXX_STANDARD})
    endif()
    get_property(llvm GLOBAL PROPERTY TRANSOM_ENZYME_TOOLS)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    set(stem ${CMAKE_CURRENT_BINARY_DIR}/${target})
    # Naming /usr/include again would break the standard library's #include_next.
    set(folders "$<FILTER:$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>,EXCLUDE,^/usr/include$>")
    set(definitions "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")
    set(flags -std=c++${arg_STANDARD} -fPIC -fno-math-errno -Wall -Wextra
        "$<$<BOOL:${folders}>:-I$<JOIN:${folders},;-I>>"
        "$<$<BOOL:${definitions}>:-D$<JOIN:${definitions},;-D>>")

    if(backend STREQUAL "host")
        _transom_enzyme_differentiate(${stem})
    else()
        cmake_language(CALL _transom_enzyme_${backend} ${stem})
        _transom_enzyme_differentiate(${stem} DEPENDS ${stem}.fatbin FLAGS ${language}
            --cuda-host-only -Xclang -fcuda-include-gpubinary -Xclang ${stem}.fatbin)
        string(TOUPPER ${backend} vendor)
        target_link_libraries(${target} PRIVATE ${TRANSOM_${vendor}_RUNTIME})
    endif()
    add_custom_command(OUTPUT ${stem}.o
        COMMAND ${llvm}/clang++ -O2 -Xclang -disable-llvm-passes -fPIC -c ${stem}.ll -o ${stem}.o
        DEPENDS ${stem}.ll VERBATIM)
    target_sources(${target} PRIVATE ${stem}.o)
    set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)
endfunction()

block()
    _transom_enzyme_find_llvm()
    set_property(GLOBAL PROPERTY TRANSOM_ENZYME_TOOLS ${llvm})
    message(STATUS "Building the Enzyme sample with ${llvm}/clang++")
endblock()
