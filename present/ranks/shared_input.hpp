// The user's input as the program sees it, in a viewer that spans ranks. Rank 0 writes what has
// changed into the steps' messages, a piece in each, and all ranks take it from the verdicts. So
// they have the same mouse, keys, cameras and widgets in the same step.
#pragma once

#include "present/camera/viewports.hpp"
#include "present/ranks/shared_widgets.hpp"
#include "present/ranks/step_channel.hpp"

#include <deque>

namespace transom::present {

struct InputNews;

class SharedInput {
public:
    SharedInput(Viewports& viewports, std::shared_ptr<Controls> controls);

    // ---- For the thread that steps ----

    /// On rank 0. Unless it `looks`, it only goes on with what it has begun.
    void write_news(StepMessage& message, bool looks);
    void read_news(const StepMessage& verdict);

    // ---- On any thread. `Viewports` explains these. ----

    [[nodiscard]] SharedWidgets& widgets() noexcept { return widgets_; }
    [[nodiscard]] Camera camera(Convention convention, int panel);
    /// Call it after the same call of the viewports', which checks the arguments.
    void set_camera(const CameraOptions& options);
    void set_camera(const Camera& camera, int panel);
    [[nodiscard]] Mouse mouse() const;
    std::optional<Mouse> take_click();
    [[nodiscard]] bool key_down(const std::string& name) const;
    bool take_key_press(const std::string& name);

private:
    struct PanelCamera {
        Viewports::View view;
        std::uint64_t version = 1;
        /// For what the program sets, until rank 0 has told what came of that.
        CameraController controller = {};
    };

    [[nodiscard]] std::string gather_news();
    void apply(const InputNews& news);
    void change_camera(int panel, const std::function<void(CameraController&, glm::dvec2)>& change);

    Viewports& viewports_;
    SharedWidgets widgets_;

    /// Of the news that is being sent, and of that which is arriving.
    std::string unsent_;
    std::string arrived_;
    /// What has last been sent.
    std::string sent_mouse_;
    Viewports::Keys sent_keys_;
    std::vector<Viewports::View> sent_views_;
    std::uint64_t sent_camera_calls_ = 0;

    mutable std::mutex mutex_;
    Mouse mouse_;
    std::deque<Mouse> clicks_;
    Viewports::Keys keys_;
    std::vector<PanelCamera> cameras_;
    std::uint64_t camera_calls_ = 0;
};

} // namespace transom::present
