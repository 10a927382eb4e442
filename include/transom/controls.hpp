// What the user steers a simulation with. Handles are copyable and thread-safe, never wait for the
// viewer, and keep their last value once the viewer is gone. They follow a widget that is defined
// again. While its value is of another type than theirs, they keep one of their own.
#pragma once

#include <transom/api.hpp>

#include <array>
#include <cstddef>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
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

    [[nodiscard]] double read_number() const noexcept;
    void write_number(double number) const;
    [[nodiscard]] std::array<double, 3> read_color() const noexcept;
    void write_color(const std::array<double, 3>& color) const;
    [[nodiscard]] std::string read_text() const;
    void write_text(const std::string& text) const;
    [[nodiscard]] std::size_t read_index() const noexcept;
    [[nodiscard]] bool take_press() const noexcept;

private:
    std::shared_ptr<present::Control> control_;
};

} // namespace detail

/// A slider, or a checkbox if `T` is bool.
template <class T>
class Widget : detail::ControlHandle {
public:
    [[nodiscard]] T get() const noexcept {
        const double number = read_number();
        // The slider may have been defined again, with ends that `T` cannot hold.
        if constexpr (!std::is_same_v<T, bool> && sizeof(T) <= sizeof(double)) {
            if (number <= static_cast<double>(std::numeric_limits<T>::lowest())) {
                return std::numeric_limits<T>::lowest();
            }
            if (number >= static_cast<double>(std::numeric_limits<T>::max())) {
                return std::numeric_limits<T>::max();
            }
        }
        return static_cast<T>(number);
    }
    /// A slider keeps it between its ends.
    void set(T value) const { write_number(static_cast<double>(value)); }

private:
    friend class Viewer;
    explicit Widget(std::shared_ptr<present::Control> control) noexcept
        : ControlHandle(std::move(control)) {}
};

class ColorWidget : detail::ControlHandle {
public:
    /// Red, green and blue, from 0 to 1.
    [[nodiscard]] std::array<float, 3> get() const noexcept {
        const auto [red, green, blue] = read_color();
        return {static_cast<float>(red), static_cast<float>(green), static_cast<float>(blue)};
    }
    void set(const std::array<float, 3>& color) const {
        write_color({color[0], color[1], color[2]});
    }

private:
    friend class Viewer;
    explicit ColorWidget(std::shared_ptr<present::Control> control) noexcept
        : ControlHandle(std::move(control)) {}
};

/// A line of text that the user can edit.
class TextWidget : detail::ControlHandle {
public:
    /// As the program set it, or the user last confirmed it.
    [[nodiscard]] std::string get() const { return read_text(); }
    /// At most 4,096 bytes.
    void set(const std::string& text) const { write_text(text); }

private:
    friend class Viewer;
    explicit TextWidget(std::shared_ptr<present::Control> control) noexcept
        : ControlHandle(std::move(control)) {}
};

class ChoiceWidget : detail::ControlHandle {
public:
    /// The chosen option.
    [[nodiscard]] std::string get() const { return read_text(); }
    /// Its place among the options, from 0.
    [[nodiscard]] std::size_t index() const noexcept { return read_index(); }
    /// Throws if it is none of the options.
    void set(const std::string& option) const { write_text(option); }

private:
    friend class Viewer;
    explicit ChoiceWidget(std::shared_ptr<present::Control> control) noexcept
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
    /// In a viewer that spans ranks: whose arrays these are.
    int rank = 0;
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
