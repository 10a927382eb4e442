#pragma once

#include "bench/rounds.hpp"
#include "probe/queue.hpp"
#include "probe/watched_viewer.hpp"

#include <transom/transom.hpp>

#include <vector>

namespace bench {

/// A viewer that draws the same data again and again, as fast as it can. Under lockstep every frame
/// is drawn, with no simulation to share a core. Like any moving picture, it is not antialiased.
class Redrawn {
public:
    /// It has a control panel and colour bars only if the onlooker has a mouse.
    explicit Redrawn(probe::Queue& queue, int width = 1280, int height = 720,
                     probe::Onlooker onlooker = probe::Onlooker::nobody);

    /// With `changes`, each frame says that it has written the array, so that nothing which was
    /// made from it is kept.
    template <class T>
    transom::Array<T> array(const transom::Shape& shape, const std::vector<T>& values,
                            bool changes = true) {
        auto made = bridge_.array<T>("data", shape);
        auto frame = bridge_.begin_frame();
        frame.copy(made, values.data(), values.size());
        frame.publish();
        queue_.synchronize();
        data_bytes_ += sizeof(T) * values.size();
        if (changes) {
            updates_.emplace_back([made](transom::Frame& next) { next.update(made); });
        }
        return made;
    }

    /// Call it after the last `array`.
    template <class Layer>
    void show(const Layer& layer) {
        std::ignore = viewer_.capture();
        bytes_before_ = bridge_.stats().bytes_allocated;
        viewer_.add(layer);
    }

    double pictures_a_second(const Settings& settings);
    double milliseconds(const Settings& settings) { return 1e3 / pictures_a_second(settings); }
    /// The memory that drawing has taken, less the size of the data, in pictures of 4 bytes a
    /// pixel.
    [[nodiscard]] double pictures_of_scratch() const;

    [[nodiscard]] transom::Viewer& viewer() noexcept { return viewer_; }

private:
    probe::Queue& queue_;
    transom::Bridge bridge_;
    transom::Viewer viewer_;
    double picture_bytes_;
    std::vector<std::function<void(transom::Frame&)>> updates_;
    std::size_t data_bytes_ = 0;
    std::uint64_t bytes_before_ = 0;
};

/// The times of a layer and of one with a tenth of its data, and the scratch memory of both.
Figure compare_sizes(const Settings& settings, Redrawn& large, Redrawn& small);

/// Ripples from 0 to 1.
std::vector<float> ripples(std::size_t rows, std::size_t columns);

} // namespace bench
