// A differentiable renderer fits Gaussian splats to a picture, and Vulkan shows it learning.
// The gradient comes from dual numbers inside the kernel: see kernels/fit/backward.hpp.
#include "examples/common/playback.hpp"
#include "examples/pictures/picture.hpp"
#include "kernels/fit/fitter.hpp"

#include <transom/transom.hpp>

#include <cstdio>
#include <limits>

namespace {

using namespace kernels::fit;

struct Settings {
    int splats = 5000;
    int side = 512;
    int seed = 1;
};

example::Picture choose_picture(const std::string& path, int side) {
    const example::Picture whole =
        path.empty() ? example::generated_picture(256, 256) : example::load_picture(path);
    example::Picture picture = example::shrink_to_fit(whole, side);
    if (picture.width != whole.width || picture.height != whole.height) {
        std::printf("Shrunk from %d x %d to %d x %d (see --side)\n", whole.width, whole.height,
                    picture.width, picture.height);
    }
    return picture;
}

transom::View colors(const transom::Array<Rgb>& pixels) {
    return {pixels, 0, transom::element_of<float[3]>()};
}

void show_fit(const example::Flags& flags, const Settings& settings) {
    const example::Picture picture = choose_picture(flags.image, settings.side);
    const Canvas canvas{picture.width, picture.height};
    const int splats = kernels::least(settings.splats, canvas.pixels());

    const transom::Stream stream = kernels::default_stream;
    transom::Bridge bridge(stream, {.pacing = flags.pacing});
    auto target = bridge.array<Rgb>("target", {canvas.height, canvas.width});
    auto render = bridge.array<Rgb>("render", {canvas.height, canvas.width});
    auto error = bridge.array<float>("error", {canvas.height, canvas.width});

    transom::Viewer viewer(bridge, example::viewer_options(flags, "fit"));
    viewer.add(transom::Image{.pixels = colors(target)});
    viewer.add(transom::Image{.pixels = colors(render), .panel = 1});
    viewer.add(transom::Image{
        .pixels = error, .colormap = transom::Colormap::inferno, .range = {0, 0.1}, .panel = 2});

    const std::vector<Rgb> wanted = over_grey(picture.rgba);
    Fitter fitter(stream, canvas, wanted, scatter(canvas, wanted, splats, settings.seed));
    const auto show = [&](bool with_target) {
        auto frame = bridge.begin_frame();
        if (with_target) {
            frame.copy(target, fitter.target(), wanted.size());
        }
        fitter.show(frame.write(render), frame.write(error));
        for (const float loss : fitter.take_losses()) {
            viewer.plot("loss", loss);
        }
        frame.publish();
    };

    for (example::Playback time(flags, viewer); time.next();) {
        fitter.step();
        const bool first = fitter.steps() == 1;
        if (first || time.needs_frame() || bridge.wants_frame()) {
            show(first);
        }
    }
    example::finish(flags, bridge, viewer);
    std::printf("Splats: %d; pixels: %d x %d; steps: %lld\n", splats, canvas.width, canvas.height,
                fitter.steps());
    std::printf("PSNR %.2f dB\n", fitter.psnr());
}

} // namespace

int main(int argc, char** argv) {
    Settings settings;
    const example::Program program{
        .description = "Fits Gaussian splats to a picture, one step of Adam a frame, and shows the "
                       "target, the render, the error and the loss.",
        .own_flags = {{"--splats", &settings.splats, 1, max_splats,
                       "How many splats; at most one a pixel is used"},
                      {"--side", &settings.side, 1, max_side,
                       "Shrink the picture until no side is longer"},
                      {"--seed", &settings.seed, 0, std::numeric_limits<int>::max(),
                       "Where the splats start"}},
        .takes_image = true,
        .defaults = {.default_frames = 300}};
    return example::run(program, argc, argv, [&](const auto& flags) { show_fit(flags, settings); });
}
