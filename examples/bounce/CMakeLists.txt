transom_add_example(bounce bounce.cpp LIBRARIES example_playback)
