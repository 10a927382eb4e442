transom_add_example(custom_shader custom_shader.cpp LIBRARIES example_playback)
foreach(backend IN LISTS TRANSOM_BACKENDS)
    transom_add_shaders(custom_shader_${backend} sky.frag)
endforeach()
