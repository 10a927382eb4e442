# glslang and SPIRV-Tools, for Dependencies.cmake. The system's glslang links the system's
# SPIRV-Tools, so both are taken or both are fetched.
#
#   transom_deps::glslang, transom_deps::spirv_tools           the libraries
#   TRANSOM_GLSLANG, TRANSOM_SPIRV_OPT, TRANSOM_SPIRV_VAL      the programs
#   transom_shader_tools                                       the target that makes the programs
add_custom_target(transom_shader_tools)

function(_transom_find_shader_tools)
    find_program(TRANSOM_GLSLANG NAMES glslangValidator glslang)
    find_program(TRANSOM_SPIRV_OPT spirv-opt)
    find_program(TRANSOM_SPIRV_VAL spirv-val)
    # The programs are asked first, as the CMake packages of old releases stop with an error.
    execute_process(COMMAND ${TRANSOM_GLSLANG} --version OUTPUT_VARIABLE glslang ERROR_QUIET)
    execute_process(COMMAND ${TRANSOM_SPIRV_OPT} --version OUTPUT_VARIABLE tools ERROR_VARIABLE tools)
    string(REGEX MATCH "[0-9]+\\.[0-9]+" glslang "${glslang}")
    string(REGEX MATCH "[0-9]+\\.[0-9]+" tools "${tools}")
    # They also stop if a parent project builds a copy of its own, under the same names.
    set(is_in_parent FALSE)
    foreach(target glslang SPIRV-Tools-opt)
        if(TARGET ${target})
            get_target_property(is_imported ${target} IMPORTED)
            if(NOT is_imported)
                set(is_in_parent TRUE)
            endif()
        endif()
    endforeach()
    set(glslang_FOUND FALSE)
    if(glslang VERSION_GREATER_EQUAL 12 AND tools VERSION_GREATER_EQUAL 2023.1 AND TRANSOM_SPIRV_VAL
            AND NOT is_in_parent AND NOT TRANSOM_FETCH STREQUAL "ALL")
        foreach(package SPIRV-Tools SPIRV-Tools-opt SPIRV-Tools-link)
            find_package(${package} QUIET)
        endforeach()
        if(SPIRV-Tools-opt_FOUND)
            find_package(glslang CONFIG QUIET)
        endif()
    endif()
    _transom_take_system(is_taken glslang glslang-dev
        "glslang_FOUND AND TARGET glslang::glslang-default-resource-limits")
    if(is_taken)
        transom_note_licences(spirv-tools /usr/share/doc/spirv-tools/copyright)
        set(glslang_libraries "")
        foreach(library SPIRV glslang glslang-default-resource-limits)
            list(APPEND glslang_libraries $<LINK_ONLY:glslang::${library}>)
        endforeach()
        get_target_property(headers glslang::glslang INTERFACE_INCLUDE_DIRECTORIES)
        _transom_dependency(glslang ${is_taken} ${headers})
        target_link_libraries(transom_deps::glslang INTERFACE ${glslang_libraries})
        get_target_property(headers SPIRV-Tools-opt INTERFACE_INCLUDE_DIRECTORIES)
        _transom_dependency(spirv_tools ${is_taken} ${headers})
        target_link_libraries(transom_deps::spirv_tools INTERFACE $<LINK_ONLY:SPIRV-Tools-opt>)
        return()
    endif()

    find_package(Python 3 REQUIRED COMPONENTS Interpreter)
    transom_fetch(glslang sources)
    set(libraries glslang/libglslang.a glslang/libglslang-default-resource-limits.a)
    transom_build_release(glslang ${sources} built
        TARGETS glslang-standalone OUTPUTS ${libraries} StandAlone/glslang
        OPTIONS -DBUILD_EXTERNAL=OFF -DENABLE_OPT=OFF -DENABLE_HLSL=OFF -DENABLE_SPVREMAPPER=OFF
            -DGLSLANG_TESTS=OFF -DPython3_EXECUTABLE=${Python_EXECUTABLE})
    # Installed, the folder SPIRV is inside the folder glslang.
    file(MAKE_DIRECTORY ${built}-headers)
    file(CREATE_LINK ${sources} ${built}-headers/glslang SYMBOLIC)
    _transom_dependency(glslang ${is_taken} ${sources} ${built}-headers)
    list(TRANSFORM libraries PREPEND ${built}/)
    target_link_libraries(transom_deps::glslang INTERFACE ${libraries})
    add_dependencies(transom_deps::glslang transom_build_glslang)
    set(TRANSOM_GLSLANG ${built}/StandAlone/glslang PARENT_SCOPE)

    transom_fetch(spirv-headers grammar)
    transom_fetch(spirv-tools sources)
    set(libraries source/opt/libSPIRV-Tools-opt.a source/libSPIRV-Tools.a)
    transom_build_release(spirv_tools ${sources} built
        TARGETS spirv-opt spirv-val OUTPUTS ${libraries} tools/spirv-opt tools/spirv-val
        OPTIONS -DSPIRV-Headers_SOURCE_DIR=${grammar} -DSPIRV_SKIP_TESTS=ON -DSPIRV_WERROR=OFF
            -DPython3_EXECUTABLE=${Python_EXECUTABLE}
            -DCMAKE_PROJECT_spirv-tools_INCLUDE=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/SpirvToolsHeaders.cmake)
    _transom_dependency(spirv_tools ${is_taken} ${sources}/include)
    list(TRANSFORM libraries PREPEND ${built}/)
    target_link_libraries(transom_deps::spirv_tools INTERFACE ${libraries})
    add_dependencies(transom_deps::spirv_tools transom_build_spirv_tools)
    add_dependencies(transom_shader_tools transom_build_glslang transom_build_spirv_tools)
    set(TRANSOM_SPIRV_OPT ${built}/tools/spirv-opt PARENT_SCOPE)
    set(TRANSOM_SPIRV_VAL ${built}/tools/spirv-val PARENT_SCOPE)
endfunction()

_transom_find_shader_tools()
