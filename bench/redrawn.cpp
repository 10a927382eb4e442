#include "bench/redrawn.hpp"

#include <algorithm>
#include <cmath>

namespace bench {

Redrawn::Redrawn(probe::Queue& queue, int width, int height, probe::Onlooker onlooker)
    : queue_(queue), bridge_(queue.stream(), {.pacing = transom::Pacing::lockstep}),
      viewer_(probe::watched_viewer(bridge_,
                                    {.width = width,
                                     .height = height,
                                     .ui = onlooker >= probe::Onlooker::has_mouse,
                                     .max_fps = 0,
                                     .antialias = false},
                                    onlooker)),
      picture_bytes_(4.0 * width * height) {}

double Redrawn::pictures_a_second(const Settings& settings) {
    const auto step = [&] {
        auto frame = bridge_.begin_frame();
        for (const auto& update : updates_) {
            update(frame);
        }
        frame.publish();
    };
    // Both ends of the timing find one picture just begun.
    step();
    step();
    const double pictures = rate(settings, step, [] {});
    std::ignore = viewer_.capture();
    return pictures;
}

double Redrawn::pictures_of_scratch() const {
    return (static_cast<double>(bridge_.stats().bytes_allocated) -
            static_cast<double>(bytes_before_ + data_bytes_)) /
           picture_bytes_;
}

Figure compare_sizes(const Settings& settings, Redrawn& large, Redrawn& small) {
    Figure figure = compare(
        settings, {"ms", "a tenth of the data"}, [&] { return large.milliseconds(settings); },
        [&] { return small.milliseconds(settings); });
    figure.conditions = {{"scratch_pictures",
                          std::max(large.pictures_of_scratch(), small.pictures_of_scratch()), true,
                          6}};
    return figure;
}

std::vector<float> ripples(std::size_t rows, std::size_t columns) {
    const auto wave = [](std::size_t at, std::size_t all, float turns) {
        return std::sin(turns * static_cast<float>(at) / static_cast<float>(all));
    };
    std::vector<float> across;
    across.reserve(columns);
    for (std::size_t column = 0; column < columns; ++column) {
        across.push_back(wave(column, columns, 25));
    }
    std::vector<float> values;
    values.reserve(rows * columns);
    for (std::size_t row = 0; row < rows; ++row) {
        const float down = wave(row, rows, 19);
        for (const float along : across) {
            values.push_back(0.5F + 0.5F * along * down);
        }
    }
    return values;
}

} // namespace bench
