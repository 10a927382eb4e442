// A user's program, built as C++17 with warnings as errors by each compiler. On a GPU it also
// proves Texels and <transom/math.h> in kernels, which no stand-in can run.
#include "../present/shader/shapes.h"
#include "kernels/launch.hpp"

#include <transom/transom.hpp>

#include <algorithm>
#include <cstdio>
#include <string>

namespace {

#if defined(__CUDACC__) || defined(__HIP__)
using Colour = uchar4;
static_assert(transom::element_of<float3>().components == 3);
static_assert(transom::element_of<float4>().scalar == transom::Scalar::f32);
static_assert(transom::element_of<int2>().scalar == transom::Scalar::i32);
using Vector = float3;
#else
using Vector = transom::math::vec3;
struct Colour {
    unsigned char x, y, z, w;
};
#endif
static_assert(transom::element_of<Colour>().components == 4);
static_assert(transom::element_of<Colour>().scalar == transom::Scalar::u8);

struct Particle {
    float x, y, z, mass;
};
static_assert(transom::element_of<Particle>().scalar == transom::Scalar::none);

struct Result {
    Vector value;
    Colour unused[2];
    Particle inner;
};
TRANSOM_STRUCT(Particle, x, y, z, mass)
TRANSOM_STRUCT(Result, value, unused, inner)

struct Probe {
    Result* results;

    KERNEL_FUNCTION void operator()(int x, int) const {
        const auto value = shapes::probe(x, transom::math::vec3(0.3F, -1.2F, 0.7F));
        results[x].value.x = value.x;
        results[x].value.y = value.y;
        results[x].value.z = value.z;
    }
};

/// A shader is white where it has the kernel's results, and reads them through a checked struct.
int count_wrong_results(transom::Bridge& bridge) {
    const auto results = bridge.array<Result>("results", {shapes::probes});
    auto frame = bridge.begin_frame();
    kernels::launch(kernels::default_stream, shapes::probes, 1, Probe{frame.write(results)});
    frame.publish();

    std::vector<double> expected;
    expected.reserve(std::size_t{3} * shapes::probes);
    for (int at = 0; at < 3 * shapes::probes; ++at) {
        expected.push_back(shapes::probe(at / 3, transom::math::vec3(0.3F, -1.2F, 0.7F))[at % 3]);
    }
    transom::Shader shader;
    shader.fragment = R"(#include <transom/structs.glsl>
        layout(scalar) buffer Results { Result results[]; };
        uniform Expected { vec3 expected[16]; };
        layout(location = 0) out vec4 color;
        void main() {
            int at = int(gl_FragCoord.x);
            color = vec4(distance(results[at].value, expected[at]) < 0.002);
        })";
    shader.arrays = {results};
    shader.parameters = {{"expected", expected}};
    transom::Viewer viewer(bridge, {"", shapes::probes, 1, true, false});
    viewer.add(shader);
    const transom::Picture picture = viewer.capture();
    return static_cast<int>(std::count(picture.rgba.begin(), picture.rgba.end(), 0));
}

struct Paint {
    transom::Texels<Colour> level;

    KERNEL_FUNCTION void operator()(int x, int y) const {
        level.store(x, y, {static_cast<unsigned char>(x), static_cast<unsigned char>(y), 0, 255});
    }
};

struct Mix {
    transom::Texels<Colour> level;

    KERNEL_FUNCTION void operator()(int x, int y) const {
        Colour colour = level.load(x, y);
        colour.z = static_cast<unsigned char>(colour.x + colour.y);
        level.store(x, y, colour);
    }
};

int count_wrong_pixels(transom::Bridge& bridge) {
    constexpr int width = 37;
    constexpr int height = 21;
    const auto texture = bridge.texture<Colour>("texture", {height, width});
    transom::ViewerOptions options;
    options.width = width;
    options.height = height;
    options.headless = true;
    transom::Viewer viewer(bridge, options);
    viewer.add(transom::Image{texture});

    auto frame = bridge.begin_frame();
    kernels::launch(kernels::default_stream, width, height, Paint{frame.write(texture)});
    kernels::launch(kernels::default_stream, width, height, Mix{frame.write(texture)});
    frame.publish();

    const transom::Picture picture = viewer.capture();
    const std::uint8_t* pixel = picture.rgba.data();
    int wrong = 0;
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x, pixel += 4) {
            wrong += pixel[0] != x || pixel[1] != y || pixel[2] != x + y ? 1 : 0;
        }
    }
    return wrong;
}

} // namespace

int main() {
    // This much needs no device.
    if (transom::glsl_declaration<Result>().find(
            "vec3 value;\n    u8vec4 unused[2];\n    Particle inner;") == std::string::npos) {
        std::printf("Wrong declaration:\n%s", transom::glsl_declaration<Result>().c_str());
        return 1;
    }
    bool started = kernels::default_stream.backend() == transom::Backend::host;
    try {
        transom::Bridge bridge(kernels::default_stream);
        started = true;
        const int wrong = count_wrong_pixels(bridge) + count_wrong_results(bridge);
        std::printf("%d wrong pixels\n", wrong);
        return wrong == 0 ? 0 : 1;
    } catch (const std::exception& error) {
        std::printf("%s: %s\n", started ? "Failed" : "Skipped, so only compiled", error.what());
        return started ? 1 : 77;
    }
}
