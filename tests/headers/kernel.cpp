// A user's program, built as C++17 with warnings as errors by each compiler. On a GPU it also
// proves Texels::store and load, which no stand-in can run.
#include "kernels/launch.hpp"

#include <transom/transom.hpp>

#include <cstdio>
#include <string>

namespace {

#if defined(__CUDACC__) || defined(__HIP__)
using Colour = uchar4;
static_assert(transom::element_of<float3>().components == 3);
static_assert(transom::element_of<float4>().scalar == transom::Scalar::f32);
static_assert(transom::element_of<int2>().scalar == transom::Scalar::i32);
#else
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
    bool started = kernels::default_stream.backend() == transom::Backend::host;
    try {
        transom::Bridge bridge(kernels::default_stream);
        started = true;
        const int wrong = count_wrong_pixels(bridge);
        std::printf("%d wrong pixels\n", wrong);
        return wrong == 0 ? 0 : 1;
    } catch (const std::exception& error) {
        std::printf("%s: %s\n", started ? "Failed" : "Skipped, so only compiled", error.what());
        return started ? 1 : 77;
    }
}
