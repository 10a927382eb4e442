// Kernels filter every mip level of a shared texture, and a fragment shader samples them.
// nvcc, hipcc and the host compiler build this one file into blur_cuda, blur_hip and blur_host.
#include "kernels/blur.hpp"
#include "examples/common/playback.hpp"
#include "examples/pictures/picture.hpp"

#include <shaders/levels_frag.hpp>
#include <transom/transom.hpp>

#include <cmath>

namespace {

namespace blur = kernels::blur;

struct Settings {
    int radius = 8;
    int level = 0;
    int side = 2048;
};

/// Falls from `widest` to zero and rises again, every four seconds.
int radius_at(double seconds, int widest) {
    return static_cast<int>(std::lround(widest * std::abs(std::fmod(seconds, 4) / 2 - 1)));
}

void show_blur(const example::Flags& flags, const Settings& settings) {
    const example::Picture picture =
        example::shrink_to_fit(flags.image.empty() ? example::generated_picture(960, 810)
                                                   : example::load_picture(flags.image),
                               settings.side);

    const transom::Stream stream = kernels::default_stream;
    transom::Bridge bridge(stream, {.pacing = flags.pacing});
    const blur::MipChain sharp(stream, picture.rgba.data(), picture.width, picture.height);
    auto texture =
        bridge.texture<blur::Pixel>("picture", {picture.height, picture.width}, sharp.levels());

    transom::Viewer viewer(bridge, example::viewer_options(flags, "blur"));
    const int last_level = static_cast<int>(sharp.levels()) - 1;
    const auto level = static_cast<float>(kernels::least(settings.level, last_level));
    viewer.add(transom::Shader{.fragment = shaders::levels_frag,
                               .arrays = {texture},
                               .parameters = {{"level", level, 0, kernels::most(last_level, 1)}},
                               .name = "mip levels"});
    const auto widest = viewer.slider("radius", settings.radius, 0, blur::max_radius);
    const auto speed = viewer.slider("speed", 1.0f, 0, 4);

    double seconds = 0;
    for (example::Playback time(flags, viewer); time.next();) {
        seconds += time.step() * speed.get();
        const int radius = radius_at(seconds, widest.get());
        auto frame = bridge.begin_frame();
        for (unsigned index = 0; index < sharp.levels(); ++index) {
            sharp.filter(index, radius, frame.write(texture, index));
        }
        frame.publish();
    }
    example::finish(flags, bridge, viewer);
}

} // namespace

int main(int argc, char** argv) {
    Settings settings;
    const example::Program program{
        .description = "Kernels blur each mip level of a shared texture, and Vulkan samples them.",
        .own_flags = {{"--radius", &settings.radius, 0, blur::max_radius,
                       "The box's radius moves between this and 0"},
                      {"--level", &settings.level, 0, 14,
                       "Show the large picture from a mip level this much coarser"},
                      {"--side", &settings.side, 1, example::max_picture_side,
                       "Shrink a picture whose longer side is over this"}},
        .takes_image = true};
    return example::run(program, argc, argv,
                        [&](const auto& flags) { show_blur(flags, settings); });
}
