// Draws the pictures of docs/gallery.md into a folder. scripts/gallery makes that page from the
// text here: each picture's name, the comment and any options before it, and its body.
#include "examples/gallery/data.hpp"

#include <cstdio>
#include <functional>

namespace {

using namespace transom;
using gallery::Particle;

void draw_all(const std::string& folder) {
    Bridge bridge(host);
    const gallery::Data data(bridge);
    using Body = std::function<void(Viewer&)>;
    const auto figure = [&](const std::string& name, ViewerOptions options, const Body& body) {
        options.width = 800;
        options.height = 500;
        options.headless = true;
        Viewer viewer(bridge, options);
        body(viewer);
        viewer.screenshot(folder + "/" + name + ".png");
    };
    const auto picture = [&](const std::string& name, const Body& body) { figure(name, {}, body); };

    // A field under arrows that are thinned from 64,000 vectors, with axes in metres.
    const ViewerOptions paper = {
        .background = {1, 1, 1}, .axes = true, .axis_labels = {"x (m)", "y (m)"}};
    figure("figure", paper, [&](Viewer& viewer) {
        const Box metres = {{0, 0}, {3.2, 2}};
        viewer.add(Image{.pixels = data.vorticity,
                         .range = {.scale = Scale::symmetric},
                         .box = metres,
                         .label = "vorticity (s⁻¹)"});
        viewer.add(Arrows{.vectors = data.flow, .color = {0.1, 0.1, 0.1}, .box = metres});
        viewer.set_camera({.up = {{0, 1, 0}}});
        viewer.set_caption("t = 2.5 s");
    });

    // A translucent mesh inside another.
    const ViewerOptions white = {.background = {1, 1, 1}};
    figure("translucent", white, [&](Viewer& viewer) {
        viewer.add(Mesh{.positions = data.shell,
                        .indices = data.triangles_of_shell,
                        .color = {0.35, 0.6, 0.95},
                        .opacity = 0.18});
        viewer.add(Mesh{.positions = data.vertices,
                        .indices = data.triangles,
                        .color = {0.95, 0.5, 0.15},
                        .opacity = 0.6});
        viewer.set_camera({.position = {{4.5, 9, 9}}, .target = {{0, -0.4, 0}}});
    });

    // A field on a stretched grid, without its ghost layers, and with contour lines.
    const ViewerOptions sky = {
        .background = {1, 1, 1}, .axes = true, .axis_labels = {"x (m)", "z (m)"}};
    figure("stretched", sky, [&](Viewer& viewer) {
        viewer.add(Image{.pixels = data.warmth.interior(2),
                         .colormap = Colormap::magma,
                         .label = "warming (K)",
                         .coordinates = {data.east, data.altitude},
                         .contours = {0.25, 0.5, 1.0, 1.5, 2.0, 2.5}});
    });

    // Instances of one brick of six quads, each coloured by the height in its pose.
    picture("instances", [&](Viewer& viewer) {
        const View height(data.poses, sizeof(float), element_of<float>());
        viewer.add(Mesh{.positions = data.brick,
                        .indices = data.sides,
                        .color = height,
                        .label = "height",
                        .instances = {data.poses}});
        viewer.set_camera({.position = {{4, 9.5, 10.5}}, .target = {{0, 2.2, 0}}});
    });

    // A height field, in a labelled box.
    const ViewerOptions boxed = {.axes = true, .axis_labels = {"column", "height", "row"}};
    figure("surface", boxed, [&](Viewer& viewer) {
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

    // Its maximum along each ray, and an isosurface through two slices, on one scale.
    picture("sections", [&](Viewer& viewer) {
        Volume volume = {.values = data.orbital,
                         .mode = VolumeMode::maximum,
                         .name = "maximum",
                         .slices = {std::nullopt, 0.5F, 0.5F},
                         .range_group = "density"};
        viewer.add(volume);
        volume.name = "isosurface and slices";
        volume.panel = 1;
        for (const VolumeMode mode : {VolumeMode::isosurface, VolumeMode::slices}) {
            volume.mode = mode;
            viewer.add(volume);
        }
    });

    // A ray tracer's HDR picture, from the viewer's camera, composed by its depth with geometry.
    picture("render", [&](Viewer& viewer) {
        viewer.add(Image{.pixels = data.radiance,
                         .tone_map = ToneMap::aces,
                         .depth = data.distances,
                         .srgb = true});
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
