// The fluid sample in one process, which needs no MPI. flow.hpp has its viewer and its loop.
#include "examples/fluid/flow.hpp"

int main(int argc, char** argv) {
    return example::fluid::run(argc, argv, [] { return example::fluid::Ranks{}; });
}
