# See cmake/Shaders.cmake.
transom_layer_shader(bricks_second_comp bricks.comp SECOND_FIELD)
transom_layer_shader(trace_second_comp trace.comp SECOND_FIELD)
