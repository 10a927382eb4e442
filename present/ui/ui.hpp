#pragma once

#include "present/ui/input.hpp"
#include "present/ui/mesh.hpp"

#include <chrono>
#include <functional>
#include <span>

struct ImGuiContext;

namespace transom::present {

/// One viewer's Dear ImGui context. It needs no device and no window.
class Ui {
public:
    struct Screen {
        /// In pixels.
        float width;
        float height;
        /// The window's content scale.
        float scale;
    };

    Ui() = default;
    Ui(const Ui&) = delete;
    Ui& operator=(const Ui&) = delete;
    ~Ui();

    /// Plays the events against the widgets that `contents` makes, and passes on those that none
    /// of them takes. Returns what to draw.
    UiMesh update(const Screen& screen, std::span<const Event> events,
                  const std::function<void()>& contents,
                  const std::function<void(const Event&)>& unclaimed);

    /// Without widgets the cursor still moves, and they must know where it is once there are some.
    void note(const Event& event) noexcept { pointer_.follow(event); }

    /// As of the last `update`.
    [[nodiscard]] bool has_cursor() const noexcept { return has_cursor_; }

private:
    void start(float scale);
    void run_frame(const std::function<void()>& contents, double scroll);
    [[nodiscard]] UiMesh take_mesh() const;

    ImGuiContext* context_ = nullptr;
    float scale_ = 0;
    Pointer pointer_;
    bool has_cursor_ = false;
    std::shared_ptr<const UiMesh::Atlas> atlas_;
    std::chrono::steady_clock::time_point last_frame_ = std::chrono::steady_clock::now();
};

} // namespace transom::present
