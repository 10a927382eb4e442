// Gives transom_ranks.f90 the callbacks of <transom/mpi.h>.
#include <transom/mpi.h>

// A communicator holds Fortran's handle already. Converting it to C's and back would abort if MPI
// is not running, where making the viewer gives an error.
void transom_fortran_mpi(int64_t handle, transom_communicator* communicator) {
    const transom_communicator result = {handle, transom_mpi_open, transom_mpi_start,
                                         transom_mpi_test, transom_mpi_close};
    *communicator = result;
}
