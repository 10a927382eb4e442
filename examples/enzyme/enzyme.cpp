// Enzyme differentiates a ray-marching loop inside a kernel, and its gradient goes straight into
// the memory that Vulkan draws. The kernel is in kernels/smoke_ring.hpp.
// Clang and the plug-in build this one file into enzyme_cuda, enzyme_hip and enzyme_host.
#include "examples/common/playback.hpp"
#include "kernels/smoke_ring.hpp"

#include <transom/transom.hpp>

#include <cstddef>

namespace {

using Ring = kernels::smoke::Ring<float>;

transom::Image derivative(const transom::Array<Ring>& gradients, std::size_t offset,
                          const char* name, int panel) {
    return {.pixels = {gradients, offset, transom::element_of<float>()},
            .colormap = transom::Colormap::coolwarm,
            .range = {.scale = transom::Scale::symmetric},
            .name = name,
            .panel = panel};
}

void show_gradient(const example::Flags& flags, int side, int steps) {
    const transom::Stream stream = kernels::default_stream;
    transom::Bridge bridge(stream, {.pacing = flags.pacing});
    auto opacities = bridge.array<float>("opacity", {side, side});
    auto gradients = bridge.array<Ring>("gradient", {side, side});

    transom::Viewer viewer(bridge, example::viewer_options(flags, "enzyme"));
    viewer.add(transom::Image{
        .pixels = opacities, .colormap = transom::Colormap::inferno, .range = {0, 1}});
    viewer.add(derivative(gradients, offsetof(Ring, radius), "d / d radius", 1));
    viewer.add(derivative(gradients, offsetof(Ring, thickness), "d / d thickness", 2));
    viewer.add(derivative(gradients, offsetof(Ring, tilt), "d / d tilt", 3));
    const auto radius = viewer.slider("radius", 0.6f, 0.1f, 0.7f);
    const auto thickness = viewer.slider("thickness", 0.15f, 0.05f, 0.3f);
    const auto speed = viewer.slider("speed", 0.5f, 0, 2);

    double tilt = 1;
    for (example::Playback time(flags, viewer); time.next();) {
        tilt += time.step() * speed.get();
        const Ring ring{radius.get(), thickness.get(), static_cast<float>(tilt)};
        auto frame = bridge.begin_frame();
        const kernels::smoke::Render render{frame.write(opacities), frame.write(gradients), side,
                                            steps, ring};
        kernels::launch(stream, side, side, render);
        frame.publish();
    }
    example::finish(flags, bridge, viewer);
}

} // namespace

int main(int argc, char** argv) {
    int side = kernels::default_stream.backend() == transom::Backend::host ? 192 : 1024;
    int steps = 64;
    const example::Program program{
        .description = "Marches rays through a ring of smoke, and shows the picture beside its "
                       "derivatives, which come from Enzyme.",
        .own_flags = {{"--grid", &side, 1, 2048, "Rays along each side"},
                      {"--steps", &steps, 1, 4096, "Steps along a ray"}},
        .defaults = {.width = 1100, .height = 900, .default_frames = 1}};
    return example::run(program, argc, argv,
                        [&](const auto& flags) { show_gradient(flags, side, steps); });
}
