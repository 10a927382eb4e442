// The values of the widgets, plots and captions that the user's program adds. Control and Controls
// are thread-safe: the program uses them on its threads, and the viewer on its render thread.
#pragma once

#include "present/ui/captions.hpp"
#include "present/ui/control.hpp"
#include "present/ui/plots.hpp"

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace transom::present {

class Controls {
public:
    /// `changed` is called when there is something new to show. Calls never overlap, and it may
    /// read the controls and curves, but not change them.
    explicit Controls(std::function<void()> changed);
    Controls(const Controls&) = delete;
    Controls& operator=(const Controls&) = delete;
    /// A Control that outlives this object no longer calls `changed`.
    ~Controls();

    /// Adds a widget, or defines the one of this name again.
    std::shared_ptr<Control> define(const std::string& name, Control::Definition definition,
                                    const Control::Start& start);
    /// Throws, and moves none, if there is no widget of one of the names.
    void group(const Control::Group& group, const std::vector<std::string>& widgets);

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
