// What smooth edges cost a capture.
#include "bench/redrawn.hpp"

namespace bench {
namespace {

/// A viewer whose every capture draws the picture again.
class Captured {
public:
    Captured(const Settings& settings, probe::Queue& queue, bool antialias, bool has_surface)
        : bridge_(queue.stream()), viewer_(bridge_, {.width = settings.quick ? 160 : 1280,
                                                     .height = settings.quick ? 90 : 720,
                                                     .headless = true,
                                                     .ui = false,
                                                     .antialias = antialias}) {
        const std::size_t side = settings.quick ? 10 : 100;
        const std::vector<float> values = ripples(side, has_surface ? side : 3);
        const auto array = bridge_.array<float>("data", {side, values.size() / side});
        auto frame = bridge_.begin_frame();
        frame.copy(array, values.data(), values.size());
        frame.publish();
        queue.synchronize();
        if (has_surface) {
            viewer_.add(transom::Surface{array});
        } else {
            viewer_.add(transom::Lines{array});
        }
        capture();
    }

    double milliseconds(const Settings& settings) {
        return 1e3 / rate(
                         settings, [&] { capture(); }, [] {});
    }

private:
    void capture() {
        is_wider_ = !is_wider_;
        viewer_.set_camera({.field_of_view = is_wider_ ? 40.1F : 40.0F});
        std::ignore = viewer_.capture();
    }

    transom::Bridge bridge_;
    transom::Viewer viewer_;
    bool is_wider_ = false;
};

Figure compare_captures(const Settings& settings, probe::Queue& queue, bool has_surface) {
    Captured smooth(settings, queue, true, has_surface);
    Captured plain(settings, queue, false, has_surface);
    return compare(
        settings, {"ms", "the same capture without it"},
        [&] { return smooth.milliseconds(settings); },
        [&] { return plain.milliseconds(settings); });
}

} // namespace

Figure antialiasing(const Settings& settings) {
    const auto queue = probe::Queue::open(settings.backend, settings.ordinal);
    Figure figure = compare_captures(settings, *queue, true);
    // Averaging the samples costs the same for any scene, so it weighs most on a nearly empty one.
    figure.conditions = {
        {"ratio_for_few_lines", compare_captures(settings, *queue, false).ratio, true, 5}};
    return figure;
}

} // namespace bench
