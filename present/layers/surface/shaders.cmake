# For colorings. See cmake/Shaders.cmake.
transom_layer_shader(surface_coloring_vert surface.vert TRANSOM_COLORING)
transom_layer_text(surface_frag surface.frag)
