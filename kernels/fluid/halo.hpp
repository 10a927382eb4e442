// Keeps a band's ghost rows equal to its neighbours' edge rows. They travel through host memory, so
// whatever carries them need know nothing of GPUs.
#pragma once

#include "kernels/fluid/lattice.hpp"
#include "kernels/launch.hpp"
#include "kernels/memory.hpp"

#include <functional>
#include <utility>
#include <vector>

namespace kernels::fluid {

/// Packs a band's first and last rows. Launch it as `2 * directions` rows of the lattice's width.
struct PackEdges {
    Lattice lattice;
    float* packed;

    KERNEL_FUNCTION void operator()(int x, int line) const {
        const int y = line < directions ? 0 : lattice.height - 1;
        packed[line * lattice.width + x] = lattice.at(line % directions, x, y);
    }
};

/// The reverse, into the ghost rows. `Boundaries` overwrites what a step needs of one in a wall.
struct UnpackGhosts {
    Lattice lattice;
    const float* packed;

    KERNEL_FUNCTION void operator()(int x, int line) const {
        const int y = line < directions ? -1 : lattice.height;
        lattice.at(line % directions, x, y) = packed[line * lattice.width + x];
    }
};

/// All nine directions travel, since the outlet and the vorticity need a ghost cell's moments.
class Halo {
public:
    /// Sends the first `count` of `edges` to the band above, and the next `count` to the one below.
    /// Waits for what those send, and puts it into `ghosts` in the same order.
    using Exchange = std::function<void(const float* edges, float* ghosts, int count)>;

    Halo(transom::Stream stream, int width, Exchange exchange)
        : stream_(stream), exchange_(std::move(exchange)),
          packed_(stream, std::size_t{2} * directions * width), edges_(packed_.size()),
          ghosts_(packed_.size()) {}

    /// Waits for the stream, and for both neighbours.
    void update(const Lattice& lattice) {
        launch(stream_, lattice.width, 2 * directions, PackEdges{lattice, packed_.data()});
        copy_now(stream_, edges_.data(), packed_.data(), packed_.size());
        exchange_(edges_.data(), ghosts_.data(), directions * lattice.width);
        copy_now(stream_, packed_.data(), ghosts_.data(), packed_.size());
        launch(stream_, lattice.width, 2 * directions, UnpackGhosts{lattice, packed_.data()});
    }

private:
    transom::Stream stream_;
    Exchange exchange_;
    Buffer<float> packed_;
    std::vector<float> edges_;
    std::vector<float> ghosts_;
};

} // namespace kernels::fluid
