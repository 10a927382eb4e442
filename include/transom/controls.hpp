// What the user steers a simulation with. Handles are copyable and thread-safe, never wait for the
// viewer, and keep their last value once the viewer is gone.
#pragma once

#include <transom/api.hpp>

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace transom {

namespace present {
class Control;
}

class Viewer;

namespace detail {

class TRANSOM_API ControlHandle {
protected:
    explicit ControlHandle(std::shared_ptr<present::Control> control) noexcept
        : control_(std::move(control)) {}
    // There is no empty handle, so moving copies.
    ControlHandle(const ControlHandle&) = default;
    ControlHandle& operator=(const ControlHandle&) = default;
    ~ControlHandle() = default;

    [[nodiscard]] std::array<double, 3> read() const noexcept;
    void write(const std::array<double, 3>& numbers) const;
    [[nodiscard]] bool take_press() const noexcept;

private:
    std::shared_ptr<present::Control> control_;
};

} // namespace detail

/// A slider, or a checkbox if `T` is bool.
template <class T>
class Widget : detail::ControlHandle {
public:
    [[nodiscard]] T get() const noexcept { return static_cast<T>(read()[0]); }
    /// A slider keeps it between its ends.
    void set(T value) const { write({static_cast<double>(value)}); }

private:
    friend class Viewer;
    explicit Widget(std::shared_ptr<present::Control> control) noexcept
        : ControlHandle(std::move(control)) {}
};

class ColorWidget : detail::ControlHandle {
public:
    /// Red, green and blue, from 0 to 1.
    [[nodiscard]] std::array<float, 3> get() const noexcept {
        const auto [red, green, blue] = read();
        return {static_cast<float>(red), static_cast<float>(green), static_cast<float>(blue)};
    }
    void set(const std::array<float, 3>& color) const { write({color[0], color[1], color[2]}); }

private:
    friend class Viewer;
    explicit ColorWidget(std::shared_ptr<present::Control> control) noexcept
        : ControlHandle(std::move(control)) {}
};

class Button : detail::ControlHandle {
public:
    /// True once for each click.
    [[nodiscard]] bool pressed() const noexcept { return take_press(); }

private:
    friend class Viewer;
    explicit Button(std::shared_ptr<present::Control> control) noexcept
        : ControlHandle(std::move(control)) {}
};

/// An element of a layer's arrays, as the picture has it.
struct Picked {
    std::string layer = {};
    /// Along each axis of the array, less the one for channels.
    std::vector<std::size_t> index = {};
    /// What is stored there: the pixel, height, voxel or vector, or else the colour or scalar.
    std::vector<double> value = {};
    /// Where the layer has positions.
    std::vector<double> position = {};
};

struct Mouse {
    /// In pixels from the top left corner of the data's area. Margins between panels do not count.
    float x = 0;
    float y = 0;
    int panel = 0;
    /// In the data's coordinates. Over an Image x counts columns and y rows. In 3D it is on what is
    /// hovered, or else as far away as the camera's target.
    std::array<double, 3> position = {};
    /// Presses on a widget do not count.
    bool left = false;
    bool right = false;
    bool middle = false;
    /// With `ui`, what the cursor rests on.
    std::optional<Picked> hovered = std::nullopt;
};

} // namespace transom
