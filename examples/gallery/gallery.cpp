// Draws the pictures of docs/gallery.md into a folder. scripts/gallery makes that page from the
// text here: each `picture`'s name, the comment before it, and its body.
#include "examples/gallery/data.hpp"

#include <cstdio>
#include <functional>

namespace {

using namespace transom;
using gallery::Particle;

void draw_all(const std::string& folder) {
    Bridge bridge(host);
    const gallery::Data data(bridge);
    const auto picture = [&](const std::string& name, const std::function<void(Viewer&)>& body) {
        Viewer viewer(bridge, {.width = 800, .height = 500, .headless = true});
        body(viewer);
        viewer.screenshot(folder + "/" + name + ".png");
    };

    // A field on a symmetric scale, under arrows that are thinned from 64,000 vectors.
    picture("field", [&](Viewer& viewer) {
        viewer.add(Image{.pixels = data.vorticity, .range = {.scale = Scale::symmetric}});
        viewer.add(Arrows{.vectors = data.flow, .color = {0.1, 0.1, 0.1}});
    });

    // A height field.
    picture("surface", [&](Viewer& viewer) {
        viewer.add(Surface{.height = data.height, .colormap = Colormap::magma, .name = "ripple"});
    });

    // Members of an array of structs.
    picture("points", [&](Viewer& viewer) {
        viewer.add(Points{.positions = data.particles.member(&Particle::position),
                          .color = data.particles.member(&Particle::velocity).magnitude(),
                          .radius = data.particles.member(&Particle::radius),
                          .name = "speed"});
    });

    // Two million points from separate arrays, counted in each pixel.
    picture("density", [&](Viewer& viewer) {
        viewer.add(Points{.positions = components(data.x, data.y),
                          .name = "orbit",
                          .style = PointStyle::density});
    });

    // One line for each row, in a world where z is up, and a live plot.
    picture("lines", [&](Viewer& viewer) {
        viewer.add(
            Lines{.positions = data.paths, .color = data.speed, .colormap = Colormap::turbo});
        viewer.set_camera({.up = {{0, 0, 1}}});
        for (int step = 1; step < 2000; ++step) {
            viewer.plot("loss", (1.2 + std::sin(0.05 * step)) / step);
        }
    });

    // A mesh with normals from the GPU, and the same beside it with its wires.
    picture("mesh", [&](Viewer& viewer) {
        viewer.add(Mesh{data.vertices, data.triangles});
        viewer.add(Mesh{.positions = data.vertices,
                        .indices = data.triangles,
                        .color = {0.95, 0.75, 0.4},
                        .panel = 1,
                        .wireframe = Wireframe::over});
    });

    // A vector field in 3D.
    picture("arrows", [&](Viewer& viewer) {
        viewer.add(Arrows{.vectors = data.swirl, .colormap = Colormap::turbo, .name = "speed"});
    });

    // A volume, ray marched.
    picture("volume", [&](Viewer& viewer) {
        viewer.add(Volume{.values = data.orbital, .range = {0, 0.5}});
    });

    // Its maximum along each ray, and an isosurface through two slices.
    picture("sections", [&](Viewer& viewer) {
        viewer.add(Volume{.values = data.orbital, .mode = VolumeMode::maximum});
        viewer.add(Volume{.values = data.orbital, .mode = VolumeMode::isosurface, .panel = 1});
        viewer.add(Volume{.values = data.orbital,
                          .mode = VolumeMode::slices,
                          .panel = 1,
                          .slices = {std::nullopt, 0.5F, 0.5F}});
    });

    // A ray tracer's HDR picture, from the viewer's camera, composed by its depth with geometry.
    picture("render", [&](Viewer& viewer) {
        viewer.add(Image{.pixels = data.radiance,
                         .tone_map = ToneMap::aces,
                         .gamma = 2.2F,
                         .depth = data.distances});
        viewer.add(Points{.positions = data.ring, .radius = 0.08});
        viewer.set_camera({.position = {{0, 1.5, 5}}, .target = {{0, -0.1F, 0}}});
        data.render(bridge, viewer.camera(Convention::opencv));
    });
}

} // namespace

int main(int argc, char** argv) {
    if (argc != 2 || argv[1][0] == '-') {
        std::fputs("Usage: gallery FOLDER\n", stderr);
        return 2;
    }
    try {
        draw_all(argv[1]);
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "gallery: %s\n", error.what());
        return 1;
    }
}
