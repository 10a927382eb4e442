transom_add_example(blur blur.cpp LIBRARIES example_playback example_pictures)
foreach(backend IN LISTS TRANSOM_BACKENDS)
    transom_add_shaders(blur_${backend} levels.frag)
endforeach()
