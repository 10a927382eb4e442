# See cmake/Shaders.cmake.
transom_layer_shader(spheres_frag points.frag SPHERES)
