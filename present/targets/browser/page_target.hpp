#pragma once

#include "present/targets/browser/browser.hpp"
#include "present/targets/target.hpp"

namespace transom::present {

class PageTarget final : public Target {
public:
    /// The browser must outlive it. Beside a window the page does not set the picture's size.
    PageTarget(Browser& browser, bool sets_size) : browser_(browser), sets_size_(sets_size) {}

    Status poll(VkExtent2D picture) override;
    void record(VkCommandBuffer commands, VkImage picture, VkExtent2D size) override {
        browser_.encoders().readback().record(commands, picture, size);
    }
    void present() override { browser_.encoders().encode(); }

private:
    Browser& browser_;
    const bool sets_size_;
    Size size_ = {};
};

} // namespace transom::present
