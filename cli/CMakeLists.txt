transom_folder_headers(cli)

# transom_add_shaders needs this one, so it is built without the other programs too.
add_executable(transom_embed_shader embed_shader.cpp output.cpp)
add_executable(transom::embed_shader ALIAS transom_embed_shader)
set_target_properties(transom_embed_shader PROPERTIES
    OUTPUT_NAME transom-embed-shader EXPORT_NAME embed_shader)
target_link_libraries(transom_embed_shader PRIVATE transom_cli_headers transom::transom)

if(NOT TARGET transom_benchmarks)
    return()
endif()

add_executable(transom_cli
    bench.cpp checks.cpp child.cpp info.cpp json.cpp main.cpp output.cpp selftest.cpp shader.cpp
    subjects.cpp)
set_target_properties(transom_cli PROPERTIES OUTPUT_NAME transom)
target_compile_definitions(transom_cli PRIVATE TRANSOM_VERSION="${PROJECT_VERSION}")
target_link_libraries(transom_cli PRIVATE
    transom_cli_headers transom_benchmarks transom_deps::cli11 transom_deps::json)
