// The values of the widgets, plots and captions that the user's program adds. Control and Controls
// are thread-safe: the program uses them on its threads, and the viewer on its render thread.
#pragma once

#include "present/ui/captions.hpp"
#include "present/ui/plots.hpp"

#include <array>
#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace transom::present {

/// One widget's value. A colour has three components, and the other kinds use only the first.
class Control {
public:
    enum class Kind { slider, whole_slider, checkbox, color, button };
    using Components = std::array<double, 3>;

    Control(Kind own_kind, std::string own_name, double low, double high)
        : kind(own_kind), name(std::move(own_name)), min(low), max(high) {}

    /// Each component is read by itself, so during a drag a colour may mix old and new channels.
    [[nodiscard]] Components get() const noexcept {
        return {numbers_[0], numbers_[1], numbers_[2]};
    }
    /// Clamps the components to `min` and `max`. Throws for a NaN.
    void set(const Components& numbers);

    void press() noexcept { ++presses_; }
    bool take_press() noexcept;

    const Kind kind;
    const std::string name;
    const double min;
    const double max;
    /// Called when `set` has changed the value.
    std::function<void()> changed = {};

private:
    std::array<std::atomic<double>, 3> numbers_ = {};
    std::atomic<unsigned> presses_ = 0;
};

class Controls {
public:
    /// `changed` is called when there is something new to show. Calls never overlap, and it may
    /// read the controls and curves, but not change them.
    explicit Controls(std::function<void()> changed);
    Controls(const Controls&) = delete;
    Controls& operator=(const Controls&) = delete;
    /// A Control that outlives this object no longer calls `changed`.
    ~Controls();

    /// Throws if a widget of this name exists with another kind or range.
    std::shared_ptr<Control> find_or_add(Control::Kind kind, const std::string& name,
                                         const Control::Components& value, double min, double max);
    /// The caption of this frame and of later ones.
    void set_caption(std::uint64_t frame, const std::string& text);

    [[nodiscard]] std::string caption_of(std::uint64_t frame) const;
    [[nodiscard]] bool has_caption() const;
    [[nodiscard]] std::vector<std::shared_ptr<Control>> controls() const;
    [[nodiscard]] Plots& plots() noexcept { return plots_; }
    [[nodiscard]] const Plots& plots() const noexcept { return plots_; }

private:
    /// Shared with each Control, since the program's handles can keep one alive after the viewer.
    struct ChangeCallback {
        std::mutex mutex;
        std::function<void()> changed;

        void notify();
    };

    std::shared_ptr<ChangeCallback> callback_ = std::make_shared<ChangeCallback>();
    mutable std::mutex mutex_;
    std::vector<std::shared_ptr<Control>> controls_;
    Plots plots_{[this] { callback_->notify(); }};
    mutable Captions captions_;
};

} // namespace transom::present
