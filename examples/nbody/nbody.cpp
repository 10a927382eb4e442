// Two galaxies collide. The only copy of the bodies is the array that Vulkan draws: each step reads
// the last published frame and writes the next.
#include "examples/common/playback.hpp"
#include "kernels/galaxies.hpp"
#include "kernels/memory.hpp"

#include <transom/transom.hpp>

#include <numeric>

namespace {

using kernels::Body;

void collide(const example::Flags& flags, int count, int seed) {
    const transom::Stream stream = kernels::default_stream;
    transom::Bridge bridge(stream, {.pacing = flags.pacing});
    auto bodies = bridge.array<Body>("bodies", {count});
    const kernels::Buffer<double> energies(stream,
                                           kernels::groups_for(count, kernels::Gravity::threads));

    transom::Viewer viewer(bridge, example::viewer_options(flags, "nbody"));
    viewer.add(transom::Points{.positions = bodies.member(&Body::position),
                               .color = bodies.member(&Body::velocity).magnitude(),
                               .colormap = transom::Colormap::turbo,
                               .range = {0, 1.6},
                               .name = "speed",
                               .style = transom::PointStyle::flat,
                               .pixels = 2.0f});
    viewer.set_camera({.position = {{0, 3.4f, 3.2f}}, .target = {{0, 0, 0}}});
    const auto speed = viewer.slider("speed", 1.0f, 0, 2);
    const auto restart = viewer.button("restart");

    long long steps = 0;
    for (example::Playback time(flags, viewer); time.next(); ++steps) {
        auto frame = bridge.begin_frame();
        if (steps == 0 || restart.pressed()) {
            kernels::launch(stream, count, 1, kernels::Galaxies{frame.write(bodies), count, seed});
            frame.publish();
            continue;
        }
        // Limit the time step, since a long one throws stars out. A slow machine just lags.
        const float step = kernels::least(time.step() * speed.get() / 2, 0.01f);
        const kernels::Gravity gravity{
            frame.previous(bodies),      frame.write(bodies), energies.data(), count, step,
            kernels::Galaxies::softening};
        kernels::launch_blocks(stream, gravity.blocks(), 1, gravity);
        frame.publish();

        // Reading waits for the GPU, so it is not done in every step.
        if (steps % 8 == 1) {
            const std::vector<double> parts = energies.read(stream);
            viewer.plot("energy", std::accumulate(parts.begin(), parts.end(), 0.0));
        }
    }
    example::finish(flags, bridge, viewer);
}

} // namespace

int main(int argc, char** argv) {
    int count = kernels::default_stream.backend() == transom::Backend::host ? 4096 : 65536;
    int seed = 1;
    const example::Program program{
        .description = "Two galaxies collide under all-pairs gravity.",
        .own_flags = {{"--bodies", &count, 4, 1 << 20, "How many"},
                      {"--seed", &seed, 0, 1 << 30, "Chooses where the stars start"}},
        .defaults = {.default_frames = 600}};
    return example::run(program, argc, argv,
                        [&](const auto& flags) { collide(flags, count, seed); });
}
