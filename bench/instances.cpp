// Instances of a mesh, against the same triangles as one mesh.
#include "bench/bodies.hpp"

#include <cstdlib>

namespace bench {
namespace {

void expect_alike(const transom::Picture& ours, const transom::Picture& baseline) {
    std::size_t different = 0;
    for (std::size_t at = 0; at < ours.rgba.size(); ++at) {
        different += std::abs(ours.rgba[at] - baseline.rgba[at]) > 8 ? 1 : 0;
    }
    // Rounding can move an edge across a pixel's sample.
    if (different > ours.rgba.size() / 200) {
        throw transom::Error("the instances and the one mesh give different pictures, so their "
                             "times cannot be compared; please report this");
    }
}

/// Each capture is from another camera, and so is drawn anew.
double milliseconds_of_a_look(const Settings& settings, transom::Viewer& viewer) {
    float field_of_view = 40;
    const auto look = [&] {
        viewer.set_camera({.field_of_view = field_of_view += 0.001F});
        std::ignore = viewer.capture();
    };
    return 1e3 / rate(settings, look, [] {});
}

} // namespace

Figure instances(const Settings& settings) {
    const std::size_t count = settings.quick ? 100 : 10'000;
    const int width = settings.quick ? 160 : 1280;
    const auto queue = probe::Queue::open(settings.backend, settings.ordinal);
    Redrawn ours(*queue, width, width / 16 * 9);
    Redrawn mesh(*queue, width, width / 16 * 9);
    ours.show(bodies_as_instances(ours, count));
    mesh.show(bodies_as_one_mesh(mesh, count));
    for (Redrawn* drawn : {&ours, &mesh}) {
        drawn->viewer().set_camera({.position = {{1.5, 1.4, 2.6}}, .target = {{0.5, 0.5, 0.5}}});
    }
    expect_alike(ours.viewer().capture(), mesh.viewer().capture());

    Figure figure = compare(
        settings, {"ms", "the same triangles as one mesh"},
        [&] { return ours.milliseconds(settings); }, [&] { return mesh.milliseconds(settings); });
    // With no new frame, the one mesh keeps whatever it has worked out from its positions.
    const Figure still = compare(
        settings, {}, [&] { return milliseconds_of_a_look(settings, ours.viewer()); },
        [&] { return milliseconds_of_a_look(settings, mesh.viewer()); });
    figure.details = {{"ratio_if_only_the_camera_moves", still.ratio}};
    return figure;
}

} // namespace bench
