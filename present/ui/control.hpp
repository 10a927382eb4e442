// One of the program's widgets: what it is, and its value. It is thread-safe.
//
// The program may define a widget again, even as another kind, while it holds handles from before.
// So a Control keeps a number, a colour, a text and a count of presses apart. Each handle uses the
// one of its own type, and the control panel shows the one that the definition calls for.
#pragma once

#include <array>
#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace transom::present {

/// In bytes, of a status and of an entry.
constexpr std::size_t longest_widget_text = 4096;

class Control {
public:
    enum class Kind { slider, whole_slider, checkbox, color, button, choice, entry, status };
    using Color = std::array<double, 3>;

    struct Definition {
        Kind kind;
        double min = 0;
        double max = 1;
        bool is_logarithmic = false;
        std::vector<std::string> options = {};
        /// What a `status` says.
        std::string status = {};

        bool operator==(const Definition&) const = default;
    };
    /// What a widget starts with. Only the member for its kind counts, and none for a choice.
    struct Start {
        double number = 0;
        Color color = {};
        std::string text = {};
    };
    struct Group {
        /// Empty for no group.
        std::string name = {};
        bool starts_open = true;

        bool operator==(const Group&) const = default;
    };

    /// Call `define` before any other member. `changed` is called, with no lock held, when a `set_`
    /// function has changed the value.
    Control(std::string own_name, std::function<void()> changed)
        : name(std::move(own_name)), changed_(std::move(changed)) {}

    /// Keeps the value if the new definition allows it. Returns whether anything has changed. If it
    /// throws, nothing has.
    bool define(Definition definition, const Start& start);
    [[nodiscard]] std::shared_ptr<const Definition> definition() const;
    /// Returns whether that is a change.
    bool join(const Group& group);
    [[nodiscard]] Group group() const;

    [[nodiscard]] double number() const noexcept { return number_; }
    /// Takes the nearest number that the widget can have. Throws for a NaN.
    void set_number(double number);

    /// Each channel is read by itself, so during a drag a colour may mix old and new ones.
    [[nodiscard]] Color color() const noexcept { return {color_[0], color_[1], color_[2]}; }
    void set_color(const Color& color);

    [[nodiscard]] std::string text() const;
    /// Of a choice's text among its options.
    [[nodiscard]] std::size_t index() const noexcept { return index_; }
    /// Throws if it is too long, or none of a choice's options.
    void set_text(const std::string& text);
    /// For the user's text, which is dropped if the program has just ruled it out.
    void offer_text(const std::string& text);

    void press() noexcept { ++presses_; }
    bool take_press() noexcept;

    const std::string name;

private:
    bool store_color(const Color& color);
    /// Returns the definition, if that rules the text out.
    std::shared_ptr<const Definition> store_text(const std::string& text);

    const std::function<void()> changed_;
    /// Held for every change but a press, and to read what is not atomic. It is a leaf.
    mutable std::mutex mutex_;
    std::shared_ptr<const Definition> definition_;
    Group group_;
    std::string text_;
    std::atomic<std::size_t> index_ = 0;
    std::atomic<double> number_ = 0;
    std::array<std::atomic<double>, 3> color_ = {};
    std::atomic<unsigned> presses_ = 0;
};

} // namespace transom::present
