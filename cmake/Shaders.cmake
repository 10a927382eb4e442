# Compiles GLSL to SPIR-V at build time, optimises and validates it, and embeds it.
include_guard(GLOBAL)

set(TRANSOM_REUSE_SHADERS "" CACHE PATH "Another build folder, whose shaders are taken if current")
mark_as_advanced(TRANSOM_REUSE_SHADERS)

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
    set(optimise ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/OptimiseShader.cmake)
    set(other_stem "")
    if(TRANSOM_REUSE_SHADERS)
        file(RELATIVE_PATH relative ${PROJECT_BINARY_DIR} ${stem})
        set(other_stem ${TRANSOM_REUSE_SHADERS}/${relative})
    endif()
    add_custom_command(OUTPUT ${stem}.hpp
        COMMAND ${TRANSOM_GLSLANG} --quiet --target-env vulkan1.2 ${ARGN}
                --depfile ${stem}.d -o ${stem}.spv ${source}
        COMMAND ${CMAKE_COMMAND} -DOPTIMISER=${TRANSOM_SPIRV_OPT} -DVALIDATOR=${TRANSOM_SPIRV_VAL}
                -DSTEM=${stem} -DOTHER_STEM=${other_stem} -P ${optimise}
        COMMAND ${CMAKE_COMMAND} -DNAME=${name} -DSTEM=${stem} -P ${embed}
        DEPENDS ${source} ${embed} ${optimise}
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

# transom_embed_layers(<target> <folder>)
#
# Embeds the shaders of each folder in <folder> under their own names: "mesh/mesh.vert" is
# `spirv::mesh_vert`. A folder that needs more has a shaders.cmake, with calls of the two functions
# below. The target's property LAYER_SHADERS lists them all, as in "mesh/mesh_vert".
function(transom_embed_layers layers_target root)
    file(GLOB shaders CONFIGURE_DEPENDS ${root}/*/*.vert ${root}/*/*.frag ${root}/*/*.comp)
    foreach(shader IN LISTS shaders)
        cmake_path(GET shader FILENAME name)
        string(REPLACE . _ name ${name})
        transom_layer_shader(${name} ${shader})
    endforeach()
    file(GLOB scripts CONFIGURE_DEPENDS ${root}/*/shaders.cmake)
    foreach(script IN LISTS scripts)
        include(${script})
    endforeach()
endfunction()

# transom_layer_shader(<name> <source> [<definition>...])
#
# For a shaders.cmake: embeds a shader of that folder as `spirv::<name>`, built with the definitions.
function(transom_layer_shader name source)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${CMAKE_CURRENT_LIST_DIR})
    transom_embed_shader(${layers_target} ${name} ${source} ${ARGN})
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME layer)
    set_property(TARGET ${layers_target} APPEND PROPERTY LAYER_SHADERS ${layer}/${name})
endfunction()

# transom_layer_text(<name> <source>)
#
# For a shaders.cmake: embeds the GLSL of a file in that folder as `text::<name>`, with its includes
# written out, so that it can be compiled with a user's coloring at run time.
function(transom_layer_text name source)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${CMAKE_CURRENT_LIST_DIR})
    set(whole ${CMAKE_CURRENT_BINARY_DIR}/generated/text/${name}.glsl)
    set(inline ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/InlineIncludes.cmake)
    add_custom_command(OUTPUT ${whole}
        COMMAND ${CMAKE_COMMAND} -DSOURCE=${source} -DOUTPUT=${whole} -P ${inline}
        DEPENDS ${source} ${inline}
        DEPFILE ${whole}.d
        COMMENT "Writing out the includes of ${name}" VERBATIM)
    transom_embed_text(${layers_target} ${name} ${whole})
endfunction()
