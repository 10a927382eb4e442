transom_add_example(fluid fluid.cpp LIBRARIES example_playback)
