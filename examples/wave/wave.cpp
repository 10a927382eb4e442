// A kernel writes a height field straight into the memory that Vulkan draws.
// nvcc, hipcc and the host compiler build this one file into wave_cuda, wave_hip and wave_host.
#include "kernels/wave.hpp"
#include "examples/common/playback.hpp"

#include <transom/transom.hpp>

namespace {

void show_wave(const example::Flags& flags, int grid) {
    const transom::Stream stream = kernels::default_stream;
    transom::Bridge bridge(stream, {.pacing = flags.pacing});
    auto height = bridge.array<float>("height", {grid, grid});

    transom::Viewer viewer(bridge, example::viewer_options(flags, "wave"));
    viewer.add(transom::Surface{.height = height});
    const auto speed = viewer.slider("speed", 1.0f, 0, 4);

    double phase = 0;
    for (example::Playback time(flags, viewer); time.next();) {
        phase += time.step() * speed.get();
        auto frame = bridge.begin_frame();
        const kernels::Wave wave{frame.write(height), grid, static_cast<float>(phase)};
        kernels::launch(stream, grid, grid, wave);
        frame.publish();
    }
    example::finish(flags, bridge, viewer);
}

} // namespace

int main(int argc, char** argv) {
    int grid = 256;
    const example::Program program{
        .description = "A kernel writes a sine wave, and Vulkan shows it live.",
        .own_flags = {{"--grid", &grid, 2, 16384, "Points along each side"}}};
    return example::run(program, argc, argv, [&](const auto& flags) { show_wave(flags, grid); });
}
