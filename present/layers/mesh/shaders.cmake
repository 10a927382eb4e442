# See cmake/Shaders.cmake.
transom_layer_shader(mesh_texture_frag mesh.frag FROM_TEXTURE)
