transom_add_example(wave wave.cpp LIBRARIES example_playback)
