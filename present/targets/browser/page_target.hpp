#pragma once

#include "present/targets/browser/audience.hpp"
#include "present/targets/target.hpp"

namespace transom::present {

class PageTarget final : public Target {
public:
    /// The audience is null until a page or a cell needs one, and must outlive it. Beside a window
    /// a page does not set the picture's size.
    PageTarget(const std::atomic<Audience*>& audience, bool sets_size)
        : audience_(audience), sets_size_(sets_size) {}

    Status poll(VkExtent2D picture) override;
    void record(VkCommandBuffer commands, VkImage picture, VkExtent2D size) override {
        audience_.load()->encoders().readback().record(commands, picture, size);
    }
    void present() override { audience_.load()->encoders().encode(); }

private:
    const std::atomic<Audience*>& audience_;
    const bool sets_size_;
    Size size_ = {};
};

} // namespace transom::present
