// The fluid sample split over MPI ranks, with one viewer for all of them:
//
//     mpiexec -n 4 fluid_cuda_mpi
#include "examples/fluid/flow.hpp"

#include <transom/mpi.hpp>

#include <mpi.h>
#if __has_include(<omp.h>)
#include <omp.h>
#endif

#include <algorithm>
#include <cstdlib>
#include <thread>

namespace {

/// Takes this rank's share of its node: a GPU, in turn if there are too few, or some of the cores.
void share_node() {
    MPI_Comm node = MPI_COMM_NULL;
    int rank = 0;
    int size = 0;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &rank);
    MPI_Comm_size(node, &size);
    MPI_Comm_free(&node);
#if defined(KERNELS_GPU)
    int devices = 0;
    kernels::check(KERNELS_API(GetDeviceCount)(&devices), "looking for a GPU");
    kernels::check(KERNELS_API(SetDevice)(rank % std::max(devices, 1)), "choosing a GPU");
#elif defined(_OPENMP) && __has_include(<omp.h>)
    if (std::getenv("OMP_NUM_THREADS") == nullptr) {
        const auto cores = static_cast<int>(std::thread::hardware_concurrency());
        omp_set_num_threads(std::clamp(cores / size, 1, omp_get_num_procs()));
    }
#endif
}

/// `line` has the ranks in a row, so that each one's neighbours hold the bands above and below it.
example::fluid::Ranks ranks_of(MPI_Comm line) {
    example::fluid::Ranks ranks = {.comm = transom::mpi(line)};
    MPI_Comm_rank(line, &ranks.rank);
    MPI_Comm_size(line, &ranks.size);
    ranks.exchange = [line](const float* edges, float* ghosts, int count) {
        MPI_Neighbor_alltoall(edges, count, MPI_FLOAT, ghosts, count, MPI_FLOAT, line);
    };
    ranks.broadcast = [line](bool value) {
        MPI_Bcast(&value, 1, MPI_C_BOOL, 0, line);
        return value;
    };
    return ranks;
}

} // namespace

int main(int argc, char** argv) {
    int threading = 0;
    int size = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    const int is_periodic = 0;
    MPI_Comm line = MPI_COMM_NULL;
    MPI_Cart_create(MPI_COMM_WORLD, 1, &size, &is_periodic, 0, &line);

    const int status = example::fluid::run(argc, argv, [&] {
        share_node();
        return ranks_of(line);
    });
    // A failure may be this rank's alone, and the others would wait for its rows for ever.
    if (status == EXIT_FAILURE && size > 1) {
        MPI_Abort(MPI_COMM_WORLD, status);
    }
    MPI_Comm_free(&line);
    MPI_Finalize();
    return status;
}
