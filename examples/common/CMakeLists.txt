add_library(example_program STATIC program.cpp)
target_link_libraries(example_program
    PUBLIC transom_private_headers transom::interop PRIVATE transom_deps::cli11 transom_deps::fmt)
target_compile_definitions(example_program PRIVATE EXAMPLES_FOLDER="${PROJECT_SOURCE_DIR}/examples")

# Kept separate from example_program, so that an example with its own renderer links no Viewer.
add_library(example_playback STATIC playback.cpp progress.cpp)
target_link_libraries(example_playback PUBLIC example_program transom::transom)
