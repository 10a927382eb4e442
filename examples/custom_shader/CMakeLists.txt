transom_add_example(custom_shader custom_shader.cpp LIBRARIES example_playback)
foreach(backend IN LISTS TRANSOM_BACKENDS)
    transom_add_shaders(custom_shader_${backend} sky.frag)
    target_compile_definitions(custom_shader_${backend} PRIVATE
        SOURCE_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
endforeach()
