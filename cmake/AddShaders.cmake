# transom_add_shaders(<target> <file>... [NAMESPACE <name>] [INCLUDE_FOLDERS <folder>...]
#                     [DEFINITIONS <NAME[=VALUE]>...])
#
# Compiles GLSL, or takes .spv files, at build time; validates, optimises and embeds them. For
# "glow.frag" the target gets <shaders/glow_frag.hpp>, which defines `shaders::glow_frag`, a
# ShaderSource's worth of words. A change to an included file builds it again.
function(transom_add_shaders target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "NAMESPACE" "INCLUDE_FOLDERS;DEFINITIONS")
    if(NOT arg_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "transom_add_shaders(${target}) names no shader; list its files")
    endif()
    if(NOT arg_NAMESPACE)
        set(arg_NAMESPACE shaders)
    endif()
    set(flags ${arg_DEFINITIONS})
    list(TRANSFORM flags PREPEND -D)
    foreach(folder IN LISTS arg_INCLUDE_FOLDERS)
        cmake_path(ABSOLUTE_PATH folder NORMALIZE)
        list(APPEND flags "-I${folder}")
    endforeach()

    set(root "${CMAKE_CURRENT_BINARY_DIR}/${target}.shaders")
    file(MAKE_DIRECTORY "${root}/${arg_NAMESPACE}")
    get_property(headers TARGET ${target} PROPERTY TRANSOM_SHADER_HEADERS)
    set(added "")
    foreach(source IN LISTS arg_UNPARSED_ARGUMENTS)
        cmake_path(ABSOLUTE_PATH source NORMALIZE)
        cmake_path(GET source FILENAME file)
        string(REGEX REPLACE "\\.(glsl|spv)$" "" name "${file}")
        string(MAKE_C_IDENTIFIER "${name}" name)
        set(header "${root}/${arg_NAMESPACE}/${name}.hpp")
        if(header IN_LIST headers)
            message(FATAL_ERROR "${target} has two shaders that would be ${arg_NAMESPACE}::${name}; "
                "rename ${source}, or give it another NAMESPACE")
        endif()
        add_custom_command(OUTPUT "${header}"
            COMMAND transom::embed_shader "${source}" "${header}" ${arg_NAMESPACE} ${name} ${flags}
            DEPENDS "${source}" transom::embed_shader
            DEPFILE "${header}.d"
            COMMENT "Building shader ${file}" VERBATIM)
        list(APPEND headers "${header}")
        list(APPEND added "${header}")
    endforeach()
    set_property(TARGET ${target} PROPERTY TRANSOM_SHADER_HEADERS "${headers}")

    # A target of their own works from any folder, and runs before sources of every language.
    list(LENGTH headers count)
    add_custom_target(${target}_shaders_${count} DEPENDS ${added})
    add_dependencies(${target} ${target}_shaders_${count})
    target_include_directories(${target} SYSTEM PRIVATE "${root}")
endfunction()
