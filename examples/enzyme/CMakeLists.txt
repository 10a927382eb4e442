include(Enzyme)

foreach(backend IN LISTS TRANSOM_BACKENDS)
    set(target enzyme_${backend})
    add_executable(${target})
    transom_enzyme_source(${target} ${backend} enzyme.cpp)
    target_link_libraries(${target} PRIVATE transom_kernels example_playback)
    add_dependencies(transom_enzyme ${target})
endforeach()
