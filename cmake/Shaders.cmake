# Compiles GLSL to SPIR-V at build time, optimises and validates it, and embeds it.
include_guard(GLOBAL)

# transom_embed_shader(<target> <name> <source> [<definition>...])
#
# Gives the target "spirv/<name>.hpp", which defines the words as `spirv::<name>`.
function(transom_embed_shader target name source)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/generated)
    set(stem ${folder}/spirv/${name})
    file(MAKE_DIRECTORY ${folder}/spirv)
    list(TRANSFORM ARGN PREPEND -D)
    set(embed ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/EmbedWords.cmake)
    add_custom_command(OUTPUT ${stem}.hpp
        COMMAND ${TRANSOM_GLSLANG} --quiet --target-env vulkan1.2 ${ARGN}
                --depfile ${stem}.d -o ${stem}.spv ${source}
        COMMAND ${TRANSOM_SPIRV_OPT} -O --target-env=vulkan1.2 ${stem}.spv -o ${stem}.spv
        COMMAND ${TRANSOM_SPIRV_VAL} --target-env vulkan1.2 ${stem}.spv
        COMMAND ${CMAKE_COMMAND} -DNAME=${name} -DSTEM=${stem} -P ${embed}
        DEPENDS ${source} ${embed}
        DEPFILE ${stem}.d
        COMMENT "Building shader ${name}" VERBATIM)
    target_sources(${target} PRIVATE ${stem}.hpp)
    add_dependencies(${target} transom_shader_tools)
    target_include_directories(${target} SYSTEM PRIVATE ${folder})
endfunction()

# transom_embed_text(<target> <name> <file>)
#
# Gives the target "text/<name>.hpp", which defines the file's bytes as `text::<name>`.
function(transom_embed_text target name file)
    cmake_path(ABSOLUTE_PATH file NORMALIZE)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/generated)
    set(header ${folder}/text/${name}.hpp)
    set(embed ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/EmbedText.cmake)
    add_custom_command(OUTPUT ${header}
        COMMAND ${CMAKE_COMMAND} -DNAME=${name} -DFILE=${file} -DHEADER=${header} -P ${embed}
        DEPENDS ${file} ${embed}
        COMMENT "Embedding ${name}" VERBATIM)
    target_sources(${target} PRIVATE ${header})
    target_include_directories(${target} SYSTEM PRIVATE ${folder})
endfunction()
