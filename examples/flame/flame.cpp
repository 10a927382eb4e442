// Fractal flames. kernels/flame/presets.hpp has the functions, which are composed into one kernel;
// sliders change their parameters, and tone.frag turns the density into light.
#include "examples/common/playback.hpp"
#include "kernels/flame/renderer.hpp"

#include <transom/transom.hpp>

namespace {

namespace flame = kernels::flame;

struct Settings {
    std::string preset = "flame";
    int seed = 1;
    int blocks = kernels::default_stream.backend() == transom::Backend::host ? 64 : 512;
};

flame::Window window_of(const transom::Camera& camera) {
    // The camera fits the plane to the picture's height, so zoom out if the picture is narrower.
    const float fit = kernels::least(camera.cx / camera.cy, 1.0f);
    return {camera.width, camera.height, camera.fx * fit, camera.cx + camera.fx * camera.view[12],
            camera.cy - camera.fy * camera.view[13]};
}

template <class Preset>
void render(const example::Flags& flags, const Settings& settings, Preset preset) {
    const transom::Stream stream = kernels::default_stream;
    transom::Bridge bridge(stream, {.pacing = flags.pacing});
    auto density = bridge.array<flame::Density>("density", {flags.height, flags.width});
    flame::Renderer renderer(stream, settings.blocks, settings.seed);

    transom::Viewer viewer(bridge, example::viewer_options(flags, "flame"));
    viewer.add(transom::Shader{
        .fragment = transom::ShaderSource::file(example::shader_file("flame", "tone.frag")),
        .arrays = {density},
        .parameters = {{"brightness", 1.3f, 0, 4}, {"gamma", 1.5f, 0.5, 4}},
        .name = "tone"});
    viewer.set_camera({.mode = transom::CameraMode::pan_zoom});

    // The camera's version and the sliders' values that the density was accumulated with. When any
    // of them changes, accumulation starts again.
    std::vector<double> accumulated;
    for (example::Playback time(flags, viewer); time.next();) {
        const transom::Camera camera = viewer.camera();
        std::vector<double> wanted = {static_cast<double>(camera.version)};
        const auto system = preset([&](const char* name, float first, float least, float most) {
            const float value = viewer.slider(name, first, least, most).get();
            wanted.push_back(value);
            return value;
        });

        auto frame = bridge.begin_frame();
        if (wanted != accumulated) {
            accumulated = wanted;
            renderer.restart(window_of(camera));
            frame.resize(density, {camera.height, camera.width});
        }
        const flame::Density* before = frame.previous(density);
        renderer.accumulate(system, before, frame.write(density));
        frame.publish();
    }
    example::finish(flags, bridge, viewer);
}

} // namespace

int main(int argc, char** argv) {
    Settings settings;
    const example::Program program{
        .description = "Draws an iterated function system by the chaos game. Drag and scroll to "
                       "explore it, and edit examples/flame/tone.frag meanwhile.",
        .own_flags = {{"--seed", &settings.seed, 0, 1 << 30, "The same seed gives the same frames"},
                      {"--blocks", &settings.blocks, 1, 512, "Each adds 32,768 points a frame"}},
        .own_choices = {{"--preset", &settings.preset, {"flame", "fern", "sierpinski"}, "Which"}}};
    return example::run(program, argc, argv, [&](const auto& flags) {
        if (settings.preset == "sierpinski") {
            render(flags, settings, flame::Sierpinski{});
        } else if (settings.preset == "fern") {
            render(flags, settings, flame::Fern{});
        } else {
            render(flags, settings, flame::Flame{});
        }
    });
}
