# scripts/gallery runs this. It launches no kernel, so it is not built for each back end.
add_executable(gallery gallery.cpp data.cpp)
target_link_libraries(gallery PRIVATE transom_private_headers transom::transom)
