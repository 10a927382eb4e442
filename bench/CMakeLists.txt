include(Shaders)

add_library(transom_benchmarks STATIC
    antialiasing.cpp bare.cpp bare_image.cpp bare_read.cpp benchmarks.cpp bodies.cpp drawing.cpp
    full_load.cpp handoff.cpp instances.cpp points.cpp redrawn.cpp reload.cpp rounds.cpp scaling.cpp
    simulation.cpp splat_scene.cpp splats.cpp watching.cpp)
target_link_libraries(transom_benchmarks PUBLIC transom_probe transom::transom Threads::Threads)
target_link_libraries(transom_benchmarks PRIVATE transom_deps::glm)
# The baseline draws with the very shaders that it is compared with.
transom_embed_shader(transom_benchmarks image_vert ../present/layers/image/image.vert)
transom_embed_shader(transom_benchmarks image_frag ../present/layers/image/image.frag)
transom_embed_shader(transom_benchmarks full_screen_vert ../present/layers/shader/full_screen.vert)
transom_embed_shader(transom_benchmarks point_list_vert point_list.vert)
transom_embed_shader(transom_benchmarks point_list_frag point_list.frag)
transom_embed_shader(transom_benchmarks splat_quads_vert splat_quads.vert)
transom_embed_shader(transom_benchmarks splat_quads_frag splat_quads.frag)
transom_embed_shader(transom_benchmarks bare_read_comp bare_read.comp)

find_package(benchmark QUIET)
if(benchmark_FOUND AND TRANSOM_BUILD_PROGRAMS)
    add_executable(bench_calls calls.cpp)
    target_link_libraries(bench_calls PRIVATE transom::transom benchmark::benchmark)
endif()

if(TRANSOM_BUILD_PROGRAMS)
    include(Mpi)
endif()
if(TRANSOM_MPIEXEC)
    # The library does not export its compositing.
    set(compositing ranks/group.cpp ranks/picture_channel.cpp ranks/pixel_band.cpp
        ranks/pixel_grid.cpp ranks/pixel_pool.cpp ranks/pixel_stack.cpp
        ranks/rank_channels.cpp ranks/step_channel.cpp viewer/ranks/joint_segments.cpp)
    list(TRANSFORM compositing PREPEND ${PROJECT_SOURCE_DIR}/present/)
    add_executable(bench_ranks ranks.cpp ${compositing})
    set_target_properties(bench_ranks PROPERTIES UNITY_BUILD ON)
    target_link_libraries(bench_ranks PRIVATE
        transom::transom transom_private_headers transom_deps::fmt transom_deps::glm
        transom_deps::vulkan MPI::MPI_CXX)
endif()
