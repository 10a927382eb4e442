# See cmake/Shaders.cmake.
transom_layer_shader(histogram_texture_comp histogram.comp FROM_TEXTURE)
transom_layer_shader(measure_texture_comp measure.comp FROM_TEXTURE)
transom_layer_shader(percentile_texture_comp percentile.comp FROM_TEXTURE)
transom_layer_shader(probe_texture_comp probe.comp FROM_TEXTURE)
transom_layer_text(coloring_glsl coloring.glsl)
