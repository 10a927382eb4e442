# transom_add_shaders needs this one, so it is built without the other programs too.
add_executable(transom_embed_shader embed_shader.cpp output.cpp)
add_executable(transom::embed_shader ALIAS transom_embed_shader)
set_target_properties(transom_embed_shader PROPERTIES
    OUTPUT_NAME transom-embed-shader EXPORT_NAME embed_shader)
target_link_libraries(transom_embed_shader PRIVATE transom_private_headers transom::transom)

if(NOT TARGET transom_benchmarks)
    return()
endif()

# The command's end of a connection to a running job, which the tests use too.
add_library(transom_job_connection STATIC job_connection.cpp output.cpp)
target_link_libraries(transom_job_connection PUBLIC transom_attach_files transom_deps::fmt)

add_executable(transom_cli
    attach.cpp bench.cpp checks.cpp child.cpp info.cpp json.cpp main.cpp ps.cpp select_devices.cpp
    selftest.cpp shader.cpp)
set_target_properties(transom_cli PROPERTIES OUTPUT_NAME transom)
target_compile_definitions(transom_cli PRIVATE TRANSOM_VERSION="${PROJECT_VERSION}")
target_link_libraries(transom_cli PRIVATE
    transom_benchmarks transom_job_connection transom_deps::cli11 transom_deps::json)
