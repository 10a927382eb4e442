# An MPI for the tests and the examples. The libraries link none. Include it in any folder.
#
# It gives MPI::MPI_C and MPI::MPI_CXX, and MPI::MPI_Fortran if that language is on. TRANSOM_MPIEXEC
# is the launcher with its flags, to which a test adds `-n N` and a program. With no MPI it is empty.
set(TRANSOM_MPIEXEC "")

# The MPIs leak and race by the sanitizers' rules.
if(TRANSOM_SANITIZE)
    return()
endif()

enable_language(C)
# The C++ bindings left the standard with version 3.
set(MPI_CXX_SKIP_MPICXX ON CACHE BOOL "Leave out MPI's old C++ bindings")
find_package(MPI 3 QUIET)
if(NOT MPI_C_FOUND OR NOT MPI_CXX_FOUND OR NOT MPIEXEC_EXECUTABLE)
    return()
endif()

set(TRANSOM_MPIEXEC ${MPIEXEC_EXECUTABLE})
execute_process(COMMAND ${MPIEXEC_EXECUTABLE} --version OUTPUT_VARIABLE mpiexec_version ERROR_QUIET)
if(mpiexec_version MATCHES "OpenRTE|Open MPI")
    # Tests may run as root, in a container, beside others, and with more ranks than cores. Shared
    # memory is all that they need, and looking for a network takes longer than most of them.
    list(APPEND TRANSOM_MPIEXEC --allow-run-as-root --oversubscribe --bind-to none
        --mca mpi_yield_when_idle 1 --mca pml ob1 --mca btl self,vader
        --mca btl_vader_single_copy_mechanism none)
endif()
