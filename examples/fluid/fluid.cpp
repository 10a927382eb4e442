// Flow past a disc that the mouse drags. The solver keeps its state in its own memory, and writes
// the shared arrays only when `wants_frame` says that the viewer will draw them.
#include "examples/common/playback.hpp"
#include "kernels/fluid/solver.hpp"

#include <transom/transom.hpp>

namespace {

using kernels::fluid::Solver;
using kernels::fluid::Velocity;

struct PlaceDisc {
    Velocity* centre;
    kernels::fluid::Obstacle obstacle;

    KERNEL_FUNCTION void operator()(int /*x*/, int /*y*/) const {
        *centre = {obstacle.x, obstacle.y};
    }
};

void flow(const example::Flags& flags, int width, int steps) {
    const transom::Stream stream = kernels::default_stream;
    const int height = width * 9 / 16;
    const float radius = static_cast<float>(height) / 14;

    transom::Bridge bridge(stream, {.pacing = flags.pacing});
    auto vorticity = bridge.array<float>("vorticity", {height, width});
    auto velocity = bridge.array<Velocity>("velocity", {height, width});
    auto disc = bridge.array<Velocity>("disc", {1});
    Solver solver(stream, width, height, radius);

    transom::Viewer viewer(bridge, example::viewer_options(flags, "fluid"));
    viewer.add(transom::Image{
        .pixels = vorticity, .colormap = transom::Colormap::coolwarm, .range = {-30, 30}});
    viewer.add(transom::Arrows{.vectors = velocity, .color = {0.2, 0.2, 0.25}, .spacing = 36});
    viewer.add(transom::Points{.positions = disc, .color = {0.15, 0.15, 0.18}, .radius = radius});
    viewer.set_camera({.left_drag = false});
    const auto reynolds = viewer.slider("Reynolds number", 400.0f, 10, 2000);

    for (example::Playback time(flags, viewer); time.next();) {
        if (const transom::Mouse mouse = viewer.mouse(); mouse.left) {
            solver.pull_obstacle(mouse.position[0], mouse.position[1]);
        }
        solver.advance(steps, Solver::inflow * 2 * radius / reynolds.get());

        if (bridge.wants_frame() || time.needs_frame()) {
            auto frame = bridge.begin_frame();
            solver.observe(frame.write(vorticity), frame.write(velocity));
            kernels::launch(stream, 1, 1, PlaceDisc{frame.write(disc), solver.obstacle()});
            frame.publish();
        }
    }
    example::finish(flags, bridge, viewer);
}

} // namespace

int main(int argc, char** argv) {
    int width = kernels::default_stream.backend() == transom::Backend::host ? 384 : 2048;
    int steps = width / 19;
    const example::Program program{
        .description = "Lattice Boltzmann flow past a disc. Drag it with the left button.",
        .own_flags = {{"--grid", &width, 64, 8192, "Cells along the channel"},
                      {"--steps", &steps, 1, 1000, "Steps of the solver in a frame"}},
        .defaults = {.default_frames = 400}};
    return example::run(program, argc, argv, [&](const auto& flags) { flow(flags, width, steps); });
}
