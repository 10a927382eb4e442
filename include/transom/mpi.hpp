// Viewers that span MPI ranks. It is compiled with the program's own MPI, which needs version 3 of
// the standard and MPI_THREAD_FUNNELED. docs/ranks.md teaches it.
//
//     transom::Viewer viewer(bridge, {.comm = transom::mpi(MPI_COMM_WORLD)});
#pragma once

#include <transom/mpi.h>
#include <transom/viewer.hpp>

namespace transom {

/// For `ViewerOptions::comm`. The viewer duplicates the communicator, so it need only exist until
/// the viewer has been made. MPI_Finalize closes a viewer that is still open.
inline Communicator mpi(MPI_Comm comm) {
    return transom_mpi(comm);
}

} // namespace transom
