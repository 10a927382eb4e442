// A kernel writes an array of structs, and shaders of our own draw it as a galaxy.
#include "examples/common/playback.hpp"
#include "examples/custom_shader/orbit.h"
#include "kernels/launch.hpp"

#include <transom/transom.hpp>

#include <shaders/sky_frag.hpp>

namespace {

using transom::math::vec3;

// In C++ this takes 16 bytes. GLSL's std430 would align the vec3 to 16 and make it 32, so star.vert
// declares its buffer with scalar layout. TRANSOM_STRUCT lets Transom check that the two agree.
struct Star {
    float brightness;
    vec3 position;
};
TRANSOM_STRUCT(Star, brightness, position)

struct Revolve {
    static constexpr int row = 1000;

    Star* stars;
    float time;

    /// A random number from 0 to 1, which is the same in every frame.
    KERNEL_FUNCTION static float random(unsigned star, unsigned which) {
        unsigned bits = (4 * star + which + 1) * 0x9e3779b9U;
        bits = (bits ^ bits >> 16U) * 0x85ebca6bU;
        bits = (bits ^ bits >> 13U) * 0xc2b2ae35U;
        return static_cast<float>(bits >> 8U) / 0x1000000;
    }

    KERNEL_FUNCTION void operator()(int x, int y) const {
        const auto star = static_cast<unsigned>(y * row + x);
        const float radius = 0.02f + 1.5f * powf(random(star, 0), 1.2f);
        const float angle =
            6.2832f * random(star, 1) + time * orbit::circular_speed(radius) / radius;
        const float height = (random(star, 2) - 0.5f) * 0.2f * expf(-3 * radius);
        stars[star] = {(0.3f + 3 * powf(random(star, 3), 12)) * (1.1f - radius / 1.5f),
                       orbit::place(radius, angle, height)};
    }
};

void show_galaxy(const example::Flags& flags, int thousands) {
    const transom::Stream stream = kernels::default_stream;
    transom::Bridge bridge(stream, {.pacing = flags.pacing});
    auto stars = bridge.array<Star>("stars", {thousands * Revolve::row});

    transom::Viewer viewer(bridge, example::viewer_options(flags, "custom_shader"));
    viewer.add(transom::Shader{.fragment = shaders::sky_frag});
    viewer.add(transom::Shader{.fragment = example::shader_file("custom_shader", "star.frag"),
                               .vertex = example::shader_file("custom_shader", "star.vert"),
                               .arrays = {stars},
                               .parameters = {{"size", 0.008f, 0.002, 0.03},
                                              {"glow", 0.6f, 0, 2},
                                              {"inner_color", {1.0, 0.7, 0.4}},
                                              {"outer_color", {0.45, 0.6, 1.0}}},
                               .topology = transom::Topology::triangle_strip,
                               .vertices = 4,
                               .instances = stars,
                               .blend = transom::Blend::additive,
                               .name = "stars"});

    for (example::Playback time(flags, viewer); time.next();) {
        auto frame = bridge.begin_frame();
        kernels::launch(stream, Revolve::row, thousands,
                        Revolve{frame.write(stars), time.seconds()});
        frame.publish();
    }
    example::finish(flags, bridge, viewer);
}

} // namespace

int main(int argc, char** argv) {
    int thousands = 50;
    const example::Program program{
        .description =
            "Shaders of our own draw a galaxy. Edit examples/custom_shader/star.vert meanwhile.",
        .own_flags = {{"--stars", &thousands, 1, 8000, "In thousands"}}};
    return example::run(program, argc, argv,
                        [&](const auto& flags) { show_galaxy(flags, thousands); });
}
