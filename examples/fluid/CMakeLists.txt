transom_add_example(fluid fluid.cpp LIBRARIES example_playback)

include(Mpi)
if(NOT TRANSOM_MPIEXEC)
    message(STATUS "Skipping the fluid programs for many ranks, which need MPI and no sanitizer")
    return()
endif()

# Their names do not end in the back end's, since scripts/bundle packs such programs, with all that
# they link.
foreach(backend IN LISTS TRANSOM_BACKENDS)
    set(target fluid_${backend}_mpi)
    add_executable(${target})
    transom_kernel_source(${target} ${backend} fluid_mpi.cpp)
    target_link_libraries(${target} PRIVATE transom_kernels example_playback MPI::MPI_CXX)
    add_dependencies(transom_examples ${target})
endforeach()
