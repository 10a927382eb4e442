#pragma once

#include "support/fixture.hpp"

#include <transom/transom.hpp>

#include <array>
#include <vector>

namespace support {

using Rgba = std::array<std::uint8_t, 4>;
using Pixels = std::vector<Rgba>;

constexpr Rgba background = {24, 26, 31, 255};
constexpr Rgba magenta = {255, 0, 255, 255};
constexpr Rgba cyan = {0, 255, 255, 255};

constexpr Rgba grey(int level) {
    const auto byte = static_cast<std::uint8_t>(level);
    return {byte, byte, byte, 255};
}

inline Pixels pixels_of(const transom::Picture& picture) {
    const auto* first = reinterpret_cast<const Rgba*>(picture.rgba.data());
    return {first, first + picture.rgba.size() / 4};
}

inline transom::ViewerOptions headless(int width, int height) {
    return {.width = width,
            .height = height,
            .headless = true,
            .ui = false,
            .max_fps = 0,
            .antialias = false};
}

/// An opaque colour that encodes a number below 2^24. Tests say that such a pixel "spells" it.
constexpr std::uint32_t colour_of(std::uint32_t number) {
    return number | 0xff000000U;
}

/// The number that every pixel spells, or -1 if they differ.
inline std::int64_t number_in(const Pixels& pixels) {
    const Rgba first = pixels.at(0);
    const bool uniform = std::ranges::count(pixels, first) == std::ssize(pixels);
    return uniform ? first[0] | first[1] << 8U | first[2] << 16U : -1;
}

inline std::int64_t number_in(const transom::Picture& picture) {
    return number_in(pixels_of(picture));
}

/// Publishes a frame that paints the array with a number, pausing halfway.
inline std::uint64_t paint(transom::Bridge& bridge, probe::Queue& queue,
                           const transom::Array<Rgba>& array, std::uint32_t number,
                           std::chrono::microseconds pause = 0us) {
    const std::size_t half = array.shape().size() / 2;
    auto frame = bridge.begin_frame(queue.stream());
    Rgba* data = frame.write(array);
    queue.fill(data, colour_of(number), half);
    if (pause > 0us) {
        queue.pause(pause);
    }
    queue.fill(data + half, colour_of(number), array.shape().size() - half);
    return frame.publish();
}

/// One bridge, on the machine's best transport.
class PictureTest : public CheckedTest {
protected:
    template <class T>
    transom::Array<T> array_of(const transom::Shape& shape, const std::vector<T>& values) {
        auto array = bridge.array<T>("data", shape);
        auto frame = bridge.begin_frame();
        frame.copy(array, values.data(), values.size());
        frame.publish();
        queue->synchronize();
        return array;
    }

    template <class Layer>
    Pixels draw(const Layer& layer, int width, int height) {
        transom::Viewer viewer(bridge, headless(width, height));
        viewer.add(layer);
        return pixels_of(viewer.capture());
    }

    std::unique_ptr<probe::Queue> queue = open_queue();
    transom::Bridge bridge{queue->stream()};
};

} // namespace support
