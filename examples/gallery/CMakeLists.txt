# scripts/gallery runs it. It launches no kernel, so there is only the one program.
add_executable(gallery gallery.cpp data.cpp)
target_link_libraries(gallery PRIVATE transom_examples_headers transom::transom)
