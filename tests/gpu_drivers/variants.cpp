// Draws and picks the kinds of layer that the gallery leaves out, so that the driver compiles their
// pipelines. The arrays hold zeros, since no shader runs where this is used.
#include "gpu_drivers/cursor.hpp"

#include <transom/math.h>
#include <transom/transom.hpp>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <stdexcept>
#include <thread>

namespace {

using namespace transom;
using math::vec2;
using math::vec3;
using math::vec4;

constexpr const char* bands = R"(
    uniform Look { float bands; };
    vec4 color(Cell cell) { return vec4(colormap(floor(cell.place * bands) / bands), 1); })";

class Variants {
public:
    Variants() {
        const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
        while (viewer_.mouse().x == 0) {
            if (std::chrono::steady_clock::now() > deadline) {
                throw std::runtime_error("the viewer has not seen the cursor");
            }
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
        }
    }

    /// Every layer but the volume, with numbers of this type.
    template <class T>
    void layers() {
        const auto field = array<T>({64, 64});
        const auto positions = array<T>({300, 3});
        const auto values = array<T>({300});
        draw(Image{.pixels = field});
        draw(Image{.pixels = array<T>({64, 64, 4}), .depth = field});
        draw(Surface{.height = field});
        draw(Points{.positions = positions, .color = values, .radius = values});
        draw(Points{.positions = positions, .color = values, .style = PointStyle::density});
        draw(Lines{.positions = positions, .color = values});
        draw(Mesh{.positions = positions, .indices = array<int>({100, 3}), .color = values});
        draw(Arrows{.vectors = positions, .positions = positions});
        draw(Curve{.values = values});
        draw(Histogram{.values = values});
    }

    /// Each takes seconds to validate, so the other types get only the mode with the most reads.
    void volumes() {
        const auto cube = array<float>({16, 16, 16});
        for (const VolumeMode mode : {VolumeMode::ray_march, VolumeMode::maximum,
                                      VolumeMode::isosurface, VolumeMode::slices}) {
            draw(Volume{.values = cube, .mode = mode});
        }
        draw(Volume{.values = array<double>({16, 16, 16}), .mode = VolumeMode::isosurface});
        const Layer overlapped = viewer_.add(Volume{.values = cube});
        draw(Volume{.values = cube});
        overlapped.remove();
    }

    void images() {
        const auto field = array<float>({64, 64});
        draw(Image{.pixels = texture<float>({64, 64})});
        draw(Image{.pixels = texture<float>({64, 64}), .depth = field});
        draw(Image{.pixels = texture<vec4>({1024, 1024})});
        draw(Image{.pixels = array<vec3>({1024, 1024}), .tone_map = ToneMap::reinhard});
        draw(Image{.pixels = array<float>({4, 3, 64, 64})});
        draw(Image{.pixels = array<float>({16, 512, 512}), .channels = Channels::none});
        draw(Image{.pixels = field, .range = {.scale = Scale::logarithmic}});
        draw(Image{.pixels = field, .range = {.max_percentile = 99}});
        draw(Image{.pixels = texture<float>({64, 64}), .range = {.max_percentile = 99}});
        draw(Image{.pixels = array<double>({64, 64, 2}).magnitude(),
                   .range = {.min_percentile = 1}});
    }

    void geometry() {
        const auto flat = array<vec2>({300});
        const auto solid = array<vec3>({300});
        const auto bytes = array<std::uint8_t>({300, 4});
        draw(Points{.positions = flat, .pixels = 20.0F});
        draw(Points{.positions = solid, .style = PointStyle::spheres, .pixels = 20.0F});
        draw(Points{.positions = solid, .color = bytes, .pixels = 1.0F});
        draw(Lines{.positions = flat, .indices = array<std::uint16_t>({100, 2})});
        draw(Lines{.positions = solid, .color = solid, .pairs = true});
        draw(Mesh{.positions = solid, .color = bytes, .smooth = false});
        draw(Mesh{.positions = solid, .wireframe = Wireframe::only});
        draw(Mesh{.positions = flat, .indices = array<std::int64_t>({100, 3})});
        draw(Arrows{.vectors = array<vec2>({64, 64})});
        draw(Arrows{.vectors = array<vec3>({16, 16, 16})});
    }

    void translucency() {
        const auto solid = array<vec3>({300});
        const Layer fog = viewer_.add(Volume{.values = array<float>({16, 16, 16})});
        draw(Mesh{.positions = solid, .opacity = 0.5F});
        fog.remove();
        draw(Surface{.height = array<float>({64, 64}), .opacity = 0.5F});
        draw(Points{.positions = solid, .radius = 0.1F, .opacity = 0.5F});
        draw(Points{.positions = array<vec3>({30000}), .pixels = 1.0F, .opacity = 0.5F});
        draw(Lines{.positions = solid, .opacity = 0.5F});
        draw(Points{.positions = array<vec2>({300}), .opacity = 0.5F});
        draw(Arrows{.vectors = solid, .positions = solid, .opacity = 0.5F});
    }

    /// A shared scale, and the histograms of the layers' controls.
    void scales() {
        const Layer first =
            viewer_.add(Image{.pixels = array<float>({64, 64}), .range_group = "u"});
        draw(Image{
            .pixels = array<float>({64, 64}), .colormap = Colormap::cyclic, .range_group = "u"});
        first.remove();
        for (const View& pixels : {View(array<float>({64, 64})), View(texture<float>({64, 64}))}) {
            const Layer layer = viewer_.add(Image{.pixels = pixels});
            (void)viewer_.capture();
            cursor_.click(45.0 / 800, 75.0 / 500);
            // The control panel takes a few updates to unfold the layer's controls.
            for (int update = 0; update < 15; ++update) {
                std::this_thread::sleep_for(std::chrono::milliseconds(100));
                (void)viewer_.capture();
            }
            layer.remove();
        }
    }

    /// Enough elements for the viewer to splat them, or to reduce them to tiles.
    void crowds() {
        const auto positions = array<vec3>({30000});
        const auto field = array<float>({2000, 2000});
        draw(Points{.positions = positions, .color = array<float>({30000}), .pixels = 1.0F});
        draw(Points{.positions = positions, .radius = 0.1F});
        draw(Mesh{.positions = positions, .indices = array<int>({20000, 3})});
        draw(Surface{.height = array<float>({128, 128})});
        draw(Image{.pixels = field});
        draw(Image{.pixels = field, .range = {0, 1}});
        draw(Image{.pixels = array<double>({1024, 1024})});
    }

    /// Transposed arrays, which the shaders read by their strides.
    void strides() {
        const std::vector<float> zeros(std::size_t{16} * 16 * 16);
        const auto cube = array<float>({16, 16, 16});
        const auto field = array<float>({64, 64});
        const auto positions = array<float>({1024, 3});
        Frame frame = bridge_.begin_frame();
        frame.copy_strided(cube, zeros.data(), {4, 64, 1024});
        frame.copy_strided(field, zeros.data(), {4, 256});
        frame.copy_strided(positions, zeros.data(), {4, 4096});
        frame.publish();
        draw(Volume{.values = cube, .mode = VolumeMode::isosurface});
        draw(Image{.pixels = field});
        draw(Surface{.height = field});
        draw(Points{.positions = positions});
        draw(Mesh{.positions = positions, .indices = array<int>({100, 3})});
    }

    /// Cells, instances and stretched grids. The cells' counts stay zero, since no shader runs.
    void solvers() {
        const auto nodes = array<vec3>({30000});
        const auto values = array<float>({20000});
        const Plane plane = {{0, 0, 0}, {1, 0, 0}};
        const Transform::Matrix turn = {{{0, 1, 0, 0}, {1, 0, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};
        draw(Cells{
            .positions = nodes, .indices = array<int>({20000, 8}), .color = values, .clip = plane});
        draw(Cells{
            .positions = nodes, .indices = array<int>({20, 4}), .color = nodes, .edges = true});
        draw(Mesh{.positions = nodes,
                  .indices = array<int>({20000, 4}),
                  .color = values,
                  .instances = {array<float>({5, 4, 4})},
                  .transform = turn,
                  .clip = plane});
        draw(Mesh{.positions = nodes,
                  .normals = nodes,
                  .texture = texture<vec4>({64, 64}),
                  .uvs = array<vec2>({30000})});
        const auto field = array<float>({64, 64});
        draw(Image{.pixels = field, .values_on = Location::nodes, .contours = {0.5}});
        draw(Image{.pixels = texture<float>({64, 64}), .transform = turn});
        draw(Arrows{.vectors = array<vec2>({64, 64}), .values_on = Location::nodes});
        const auto cube = array<float>({16, 16, 16});
        draw(Volume{.values = cube, .values_on = Location::nodes, .clip = plane});
        draw(Volume{.values = cube, .mode = VolumeMode::isosurface, .color = cube});
    }

    void radiance_fields() {
        const auto vectors = written<vec3>({300});
        const Splats plain = {vectors, written<vec4>({300}), vectors, written<float>({300}),
                              vectors};
        Splats raw = plain;
        raw.colors_rest = written<vec3>({300, 15});
        raw.log_scales = raw.logit_opacities = raw.antialiased = true;
        draw(plain);
        const Layer glass = viewer_.add(Points{.positions = vectors, .opacity = 0.5F});
        const Layer wall = viewer_.add(Lines{vectors});
        draw(raw);
        glass.remove();
        for (const SplatStyle style : {SplatStyle::depth, SplatStyle::ellipsoids}) {
            raw.style = style;
            draw(raw);
        }
        wall.remove();
        draw(Cameras{.poses = written<float>({5, 4, 4}),
                     .intrinsics = written<float>({6}),
                     .thumbnails = written<std::uint8_t>({5, 8, 8, 3})});
    }

    void user_shaders() {
        const auto field = array<float>({64, 64});
        draw(Image{.pixels = field, .coloring = {bands}});
        draw(Image{.pixels = bridge_.texture<float>("texture", {64, 64}), .coloring = {bands}});
        draw(Image{.pixels = texture<float>({64, 64}), .coloring = {bands}});
        draw(Surface{.height = field, .coloring = {bands}});
        draw(Shader{.fragment = R"(
            layout(location = 0) in vec2 at;
            layout(location = 0) out vec4 color;
            void main() { color = vec4(at, 0, 1); })"});
    }

private:
    template <class T>
    Array<T> array(const Shape& shape) {
        return bridge_.array<T>("zeros", shape);
    }

    /// The reads of an array that no frame has written are compiled away.
    template <class T>
    Array<T> written(const Shape& shape) {
        Array<T> made = array<T>(shape);
        Frame frame = bridge_.begin_frame();
        frame.update(made);
        frame.publish();
        return made;
    }

    /// A texture has no image until a frame has written it.
    template <class T>
    Texture<T> texture(const Shape& shape) {
        Texture<T> made = bridge_.texture<T>("texture", shape);
        Frame frame = bridge_.begin_frame();
        frame.write(made);
        frame.publish();
        return made;
    }

    /// A capture brings the viewer's picture up to date, and picks under the cursor.
    template <class Options>
    void draw(const Options& options) {
        cursor_.move();
        const Layer layer = viewer_.add(options);
        (void)viewer_.capture();
        layer.remove();
    }

    Bridge bridge_{host};
    Viewer viewer_{bridge_,
                   {.width = 800, .height = 500, .headless = true, .serve = 0, .budget = 1}};
    test::Cursor cursor_{viewer_.url()};
};

/// The communicator of a job with one rank, whose words are their own maxima and sums.
constexpr Communicator one_rank = {
    .open = [](std::int64_t, transom_ending_callback, void* viewer, void** group,
               std::int32_t* rank, std::int32_t* size) -> const char* {
        *group = viewer;
        *rank = 0;
        *size = 1;
        return nullptr;
    },
    .start = [](void*, transom_collective* call) -> const char* {
        if (call->kind == TRANSOM_COLLECTIVE_ALL_TO_ALL) {
            std::copy_n(call->words, call->count, call->received);
        }
        return nullptr;
    },
    .test = [](void*, transom_collective*, std::int32_t* is_done) -> const char* {
        *is_done = 1;
        return nullptr;
    },
    .close = [](void*) {}};

/// A viewer that spans ranks takes its scales from the whole, and draws the joint picture's pixels.
void draw_jointly() {
    Bridge bridge(host);
    const auto field = bridge.array<float>("zeros", {64, 64});
    const auto positions = bridge.array<vec3>("zeros", {300});
    const auto cells = bridge.array<int>("zeros", {20, 8});
    Frame frame = bridge.begin_frame();
    frame.update(field);
    frame.update(positions);
    frame.update(cells);
    frame.publish();
    Viewer viewer(bridge, {.width = 320, .height = 200, .headless = true, .comm = one_rank});
    viewer.add(Image{.pixels = field, .range = {.max_percentile = 99}});
    viewer.add(Points{.positions = positions, .panel = 1});
    viewer.add(Cells{.positions = positions, .indices = cells, .panel = 2, .opacity = 0.5F});
    (void)viewer.capture();
}

} // namespace

int main() {
    try {
        Variants variants;
        // The narrowest type, the usual one, and the one that takes most to read.
        variants.layers<std::uint8_t>();
        variants.layers<float>();
        variants.layers<double>();
        variants.volumes();
        variants.images();
        variants.geometry();
        variants.translucency();
        variants.scales();
        variants.crowds();
        variants.strides();
        variants.solvers();
        variants.radiance_fields();
        variants.user_shaders();
        draw_jointly();
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "variants: %s\n", error.what());
        return 1;
    }
}
