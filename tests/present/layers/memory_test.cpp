// Drawing the same layers again and again must not grow the process, the driver's part included.
#include "support/worlds.hpp"

#include <malloc.h>

#include <cmath>

namespace support {
namespace {

using transom::PointStyle;
using transom::VolumeMode;

/// Unlike the resident size, this does not hide a leak that fits in what earlier tests freed.
std::int64_t heap_in_use() {
#if __GLIBC_PREREQ(2, 33)
    const auto heap = mallinfo2();
#else
    const auto heap = mallinfo();
#endif
    return static_cast<std::int64_t>(heap.uordblks) + static_cast<std::int64_t>(heap.hblkhd);
}

class Memory : public WorldTest {
protected:
    void SetUp() override {
        if (heap_in_use() == 0) {
            GTEST_SKIP() << "a sanitizer has replaced malloc, and looks for leaks itself";
        }
    }

    template <class T>
    transom::Array<T> uneven(const transom::Shape& shape) {
        std::vector<T> values;
        for (std::size_t index = 0; index < shape.size(); ++index) {
            const auto at = static_cast<float>(index);
            values.push_back(T(vec3(std::sin(at), std::cos(2 * at), std::sin(3 * at))));
        }
        return array_of(shape, values);
    }

    /// What the heap gains with each picture, from a camera that moves. A driver that compiles a
    /// shader anew keeps hundreds of KiB each time.
    template <class Layer>
    void expect_flat(const char* what, const Layer& layer, const char* parameter = nullptr) {
        Viewer viewer(bridge, headless(side, side));
        const transom::Layer added = viewer.add(layer);
        float angle = 0;
        const auto gain_of_round = [&] {
            constexpr int pictures = 4;
            const std::int64_t before = heap_in_use();
            for (int picture = 0; picture < pictures; ++picture) {
                angle += 0.1F;
                if (parameter != nullptr) {
                    added.set(parameter, angle);
                }
                viewer.set_camera({.position = {{4 * std::sin(angle), 1, 4 * std::cos(angle)}},
                                   .target = {{0, 0, 0}},
                                   .mode = transom::CameraMode::orbit});
                EXPECT_GT(covered(pixels_of(viewer.capture())), 0) << what;
            }
            return (heap_in_use() - before) / pictures;
        };
        // Pipelines are built and pools grow in some rounds, but a leak shows in every one.
        EXPECT_LT(std::min({gain_of_round(), gain_of_round(), gain_of_round(), gain_of_round()}),
                  4096)
            << what;
    }
};

TEST_F(Memory, StaysFlatWithVolumes) {
    const auto values = uneven<vec3>({4, 4, 4}).magnitude();
    expect_flat("ray march", transom::Volume{values, VolumeMode::ray_march});
    expect_flat("maximum", transom::Volume{values, VolumeMode::maximum});
    expect_flat("isosurface", transom::Volume{values, VolumeMode::isosurface});
    expect_flat("slices", transom::Volume{values, VolumeMode::slices});
}

TEST_F(Memory, StaysFlatWithEveryOtherLayer) {
    const auto places = uneven<vec3>({12});
    const auto grid = uneven<vec3>({4, 4});
    expect_flat("image", transom::Image{grid.magnitude()});
    expect_flat("surface", transom::Surface{grid.magnitude()});
    expect_flat("specks", transom::Points{.positions = places, .pixels = 1});
    expect_flat("spheres", transom::Points{places, places.magnitude(), 0.2});
    expect_flat("density", transom::Points{.positions = places, .style = PointStyle::density});
    expect_flat("lines", transom::Lines{places, places.magnitude()});
    expect_flat("smooth mesh", transom::Mesh{places, list<std::uint32_t>({0, 1, 2, 1, 2, 3})});
    expect_flat(
        "wireframe",
        transom::Mesh{.positions = places, .smooth = false, .wireframe = transom::Wireframe::over});
    expect_flat("arrows", transom::Arrows{places, places});
    expect_flat("grid of arrows", transom::Arrows{grid});
}

TEST_F(Memory, StaysFlatWithShadersThatBranchOnUniforms) {
    // Lavapipe inlines only where that removes much of a shader that is not tiny.
    const auto branching = [](const std::string& on) {
        std::string text = "float x = 1; if (" + on + " > 100) {";
        for (int term = 0; term < 60; ++term) {
            text += "x = abs(x * seed - " + std::to_string(term) + ");";
        }
        return text + "}\n";
    };
    const auto fragment = [&](const std::string& declarations, const std::string& on) {
        return declarations + "\nlayout(location = 0) out vec4 color;\n" +
               "void main() { float seed = gl_FragCoord.x;" + branching(on) + "color = vec4(x); }";
    };
    const std::string block = "uniform U { float t; };";
    expect_flat("block", transom::Shader{fragment(block, "t")}, "t");
    expect_flat("view", transom::Shader{fragment("#include <transom/view.glsl>",
                                                 "(transom.view * vec4(1, 0, 0, 0)).x")});
    expect_flat("compute",
                transom::Shader{.fragment = fragment("", "0"),
                                .compute = block +
                                           "buffer S { float s[]; };\n"
                                           "void main() { float seed = s[0];" +
                                           branching("t") + "s[0] = x; }",
                                .scratch = {{"S", 1}},
                                .threads = 1},
                "t");
    expect_flat(
        "coloring",
        transom::Surface{.height = uneven<vec3>({4, 4}).magnitude(),
                         .coloring = {block + "vec4 color(Cell cell) { float seed = cell.place;" +
                                      branching("t") + "return vec4(x); }"}},
        "t");
}

} // namespace
} // namespace support
