// Viewers with simple cameras, so that a test can work out which pixels a layer must cover.
#pragma once

#include "support/pictures.hpp"

#include <glm/glm.hpp>

namespace support {

using glm::vec2;
using glm::vec3;
using transom::Viewer;

constexpr Rgba red = {255, 0, 0, 255};
constexpr Rgba green = {0, 255, 0, 255};
constexpr Rgba blue = {0, 0, 255, 255};

class WorldTest : public PictureTest {
protected:
    static constexpr int side = 32;

    /// The world's x and y are the picture's, in pixels from its top left. z points away.
    Viewer plane() {
        Viewer viewer(bridge, headless(side, side));
        viewer.set_camera({.target = {{side / 2.0F, side / 2.0F, 0}},
                           .up = {{0, -1, 0}},
                           .mode = transom::CameraMode::pan_zoom,
                           .span = side});
        return viewer;
    }

    /// From z = 4 towards the origin, where a unit covers 4 pixels.
    Viewer space() {
        Viewer viewer(bridge, headless(side, side));
        viewer.set_camera({.position = {{0, 0, 4}}, .target = {{0, 0, 0}}, .field_of_view = 90});
        return viewer;
    }

    template <class... Layers>
    static Pixels shown_in(Viewer viewer, const Layers&... layers) {
        (viewer.add(layers), ...);
        return pixels_of(viewer.capture());
    }

    template <class T>
    transom::Array<T> list(const std::vector<T>& values) {
        return array_of({values.size()}, values);
    }

    /// `colour` gets each pixel's centre.
    template <class Colour>
    static Pixels expected(Colour colour) {
        Pixels pixels;
        for (int at = 0; at < side * side; ++at) {
            pixels.push_back(colour(vec2(at % side, at / side) + 0.5F));
        }
        return pixels;
    }

    static Rgba at(const Pixels& pixels, int x, int y) { return pixels.at(y * side + x); }
    static std::ptrdiff_t covered(const Pixels& pixels) {
        return std::ssize(pixels) - std::ranges::count(pixels, background);
    }
};

} // namespace support
