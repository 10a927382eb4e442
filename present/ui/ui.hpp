#pragma once

#include "present/camera/input.hpp"
#include "present/render/ui_mesh.hpp"
#include "present/ui/drawing.hpp"

#include <chrono>
#include <functional>
#include <span>

namespace transom::present {

/// One viewer's Dear ImGui context. It needs no device and no window.
class Ui {
public:
    struct Screen {
        /// In pixels.
        float width;
        float height;
        /// As `PictureLayout::scale`.
        float scale;
    };

    explicit Ui(const std::array<float, 3>& background) : look_{theme_for(background)} {}
    Ui(const Ui&) = delete;
    Ui& operator=(const Ui&) = delete;
    ~Ui();

    /// Runs ImGui over the events, with `contents` making the widgets, and returns what to draw.
    /// Every event goes on to `unclaimed`, except a press or a scroll that a widget takes, and
    /// what is typed while a field has the keyboard. Keys that are down when a field opens are
    /// released for `unclaimed`.
    UiMesh update(const Screen& screen, std::span<const Event> events,
                  const std::function<void()>& contents,
                  const std::function<void(const Event&)>& unclaimed);

    /// Tracks the cursor and the keys while `update` is not being called, so that widgets which
    /// appear later know of them.
    void note(const Event& event);

    /// Whether the widgets had the cursor at the last `update`.
    [[nodiscard]] bool has_cursor() const noexcept { return has_cursor_; }

private:
    void start(float scale);
    void handle(const Event& event, const std::function<void()>& contents,
                const std::function<void(const Event&)>& unclaimed);
    void run_frame(const std::function<void()>& contents, double scroll);
    [[nodiscard]] UiMesh take_mesh() const;

    ImGuiContext* context_ = nullptr;
    float scale_ = 0;
    Pointer pointer_;
    bool has_cursor_ = false;
    UiLook look_;
    std::chrono::steady_clock::time_point last_frame_ = std::chrono::steady_clock::now();
};

} // namespace transom::present
