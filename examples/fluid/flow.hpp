// Flow past a disc that the mouse drags, in one process or split over many. The solver keeps its
// state in its own memory, and writes the shared arrays only when `wants_frame` says that the
// viewer will draw them.
#pragma once

#include "examples/common/playback.hpp"
#include "kernels/fluid/solver.hpp"

#include <transom/transom.hpp>

#include <functional>
#include <optional>
#include <stdexcept>
#include <string>

namespace example::fluid {

using kernels::fluid::Solver;
using kernels::fluid::Velocity;

/// The processes that share the channel, each with a band of its rows. By default there is one.
struct Ranks {
    int rank = 0;
    int size = 1;
    std::optional<transom::Communicator> comm = std::nullopt;
    kernels::fluid::Halo::Exchange exchange = nullptr;
    /// Gives every rank the value of rank 0.
    std::function<bool(bool)> broadcast = std::identity();

    [[nodiscard]] kernels::fluid::Band band(int height) const {
        if (size > height) {
            throw std::runtime_error("the channel has " + std::to_string(height) + " rows for " +
                                     std::to_string(size) +
                                     " ranks; use fewer ranks, or a larger --grid");
        }
        const int first_row = rank * height / size;
        return {first_row, (rank + 1) * height / size - first_row, exchange};
    }
};

struct PlaceDisc {
    Velocity* centre;
    kernels::fluid::Obstacle obstacle;

    KERNEL_FUNCTION void operator()(int /*x*/, int /*y*/) const {
        *centre = {obstacle.x, obstacle.y};
    }
};

inline void flow(const Flags& flags, int width, int steps, const Ranks& ranks) {
    const transom::Stream stream = kernels::default_stream;
    const int height = width * 9 / 16;
    const float radius = static_cast<float>(height) / 14;
    const kernels::fluid::Band band = ranks.band(height);
    const double top = band.first_row;
    const transom::Box box = {{0, top}, {static_cast<double>(width), top + band.rows}};

    transom::Bridge bridge(stream, {.pacing = flags.pacing});
    auto vorticity = bridge.array<float>("vorticity", {band.rows, width});
    auto velocity = bridge.array<Velocity>("velocity", {band.rows, width});
    auto disc = bridge.array<Velocity>("disc", {1});
    Solver solver(stream, width, height, radius, band);

    transom::ViewerOptions options = viewer_options(flags, "fluid");
    options.comm = ranks.comm;
    transom::Viewer viewer(bridge, options);
    viewer.add(transom::Image{.pixels = vorticity,
                              .colormap = transom::Colormap::coolwarm,
                              .range = {-30, 30},
                              .box = box});
    viewer.add(
        transom::Arrows{.vectors = velocity, .color = {0.2, 0.2, 0.25}, .spacing = 36, .box = box});
    viewer.add(transom::Points{.positions = disc, .color = {0.15, 0.15, 0.18}, .radius = radius});
    viewer.set_camera({.left_drag = false});
    const auto reynolds = viewer.slider("Reynolds number", 400.0f, 10, 2000);

    for (Playback time(flags, viewer, ranks.broadcast(!viewer.url().empty())); time.next();) {
        // The mouse and the slider are the same on all ranks, so each moves its own copy of the
        // disc.
        if (const transom::Mouse mouse = viewer.mouse(); mouse.left) {
            solver.pull_obstacle(mouse.position[0], mouse.position[1]);
        }
        solver.advance(steps, Solver::inflow * 2 * radius / reynolds.get());

        if (bridge.wants_frame() || time.needs_frame()) {
            auto frame = bridge.begin_frame();
            solver.observe(frame.write(vorticity), frame.write(velocity));
            kernels::launch(stream, 1, 1, PlaceDisc{frame.write(disc), solver.obstacle()});
            frame.set_count(disc, ranks.rank == 0 ? 1 : 0);
            frame.publish();
        }
    }
    draw_last_frame(flags, viewer);
    if (ranks.rank == 0) {
        print_summary(bridge);
    }
}

/// Returns the exit status. `join` is called once the command line has been accepted.
inline int run(int argc, char** argv, const std::function<Ranks()>& join) {
    int width = kernels::default_stream.backend() == transom::Backend::host ? 384 : 2048;
    int steps = width / 19;
    const Program program{
        .description = "Lattice Boltzmann flow past a disc. Drag it with the left button.",
        .own_flags = {{"--grid", &width, 64, 8192, "Cells along the channel"},
                      {"--steps", &steps, 1, 1000, "Steps of the solver in a frame"}},
        .defaults = {.default_frames = 400}};
    return example::run(program, argc, argv,
                        [&](const Flags& flags) { flow(flags, width, steps, join()); });
}

} // namespace example::fluid
