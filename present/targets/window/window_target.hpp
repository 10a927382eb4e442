#pragma once

#include "present/targets/target.hpp"
#include "present/targets/window.hpp"

namespace transom::present {

class WindowTarget final : public Target {
public:
    /// The window must outlive it. Throws if there is no way to present to it.
    WindowTarget(interop::Gpu& gpu, Window& window, bool paced)
        : window_(window), presenter_(window.make_presenter(gpu, paced)) {}

    Status poll(VkExtent2D picture) override;
    std::optional<VkExtent2D> acquire(VkExtent2D picture) override;
    void record(VkCommandBuffer commands, VkImage picture, VkExtent2D size) override;
    void present() override;

private:
    Window& window_;
    std::unique_ptr<Presenter> presenter_;
    VkExtent2D extent_ = {};
    float scale_ = 1;
    /// Set if the window system had no image last time: when to ask again.
    std::optional<Clock::time_point> retry_;
};

} // namespace transom::present
