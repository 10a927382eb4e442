# See cmake/Shaders.cmake.
transom_layer_shader(image_depth_frag image.frag WITH_DEPTH)
transom_layer_shader(image_texture_frag image.frag FROM_TEXTURE)
transom_layer_shader(image_texture_depth_frag image.frag FROM_TEXTURE WITH_DEPTH)
transom_layer_shader(field_texture_frag field.frag FROM_TEXTURE)
transom_layer_shader(reduce_texture_comp reduce.comp FROM_TEXTURE)

# For colorings.
transom_layer_text(field_frag field.frag)
transom_layer_text(image_frag image.frag)
