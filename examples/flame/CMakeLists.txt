transom_add_example(flame flame.cpp LIBRARIES example_playback)
