transom_add_example(nbody nbody.cpp LIBRARIES example_playback)
