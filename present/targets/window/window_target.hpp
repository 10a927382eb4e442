#pragma once

#include "present/targets/target.hpp"
#include "present/targets/window/window.hpp"

#include <type_traits>

namespace transom::present {

/// Once its window is lost, it is as a HeadlessTarget that nobody watches.
class WindowTarget final : public Target {
public:
    /// The window must outlive it. Throws if there is no way to present to it.
    WindowTarget(interop::VulkanDevice& gpu, Window& window, bool paced)
        : window_(window), presenter_(window.make_presenter(gpu, paced)) {}

    Status poll(VkExtent2D picture) override;
    std::optional<VkExtent2D> acquire(VkExtent2D picture) override;
    void record(VkCommandBuffer commands, VkImage picture, VkExtent2D size) override;
    void present() override;

private:
    /// What `call` returns, or an empty result if the window is lost in it.
    template <class Call>
    std::invoke_result_t<Call> or_lose_window(Call call);

    Window& window_;
    std::unique_ptr<Presenter> presenter_;
    VkExtent2D extent_ = {};
    float scale_ = 1;
    /// Set if the window system had no image last time: when to ask again.
    std::optional<Clock::time_point> retry_;
};

} // namespace transom::present
