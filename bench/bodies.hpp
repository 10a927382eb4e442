// Rigid bodies for the benchmarks: boxes that fill the cube from 0 to 1, each turned its own way.
#pragma once

#include "bench/redrawn.hpp"

#include <cstddef>

namespace bench {

/// One box, and a position and a quaternion for each body. Each frame rewrites those.
transom::Mesh bodies_as_instances(Redrawn& drawn, std::size_t count);
/// The same triangles as one mesh. Each frame rewrites its positions.
transom::Mesh bodies_as_one_mesh(Redrawn& drawn, std::size_t count);

} // namespace bench
