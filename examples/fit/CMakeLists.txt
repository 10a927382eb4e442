transom_add_example(fit fit.cpp LIBRARIES example_playback example_pictures)
