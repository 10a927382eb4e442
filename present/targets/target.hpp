#pragma once

#include "interop/bridge/onlooker.hpp"
#include "present/camera/input.hpp"

#include <vulkan/vulkan.h>

#include <chrono>
#include <optional>
#include <utility>

namespace transom::present {

/// Where a viewer's pictures go: a window, a page, the control panel's recording, or nowhere. It is
/// used on the render loop's thread, and the loop closes it by destroying it.
///
/// A picture is `acquire`, `record`, a submission that the loop waits for, and `present`. The loop
/// may give up after either of the first two and start again.
class Target {
public:
    using Clock = std::chrono::steady_clock;

    struct Size {
        VkExtent2D extent;
        /// Pixels for each of the screen's own units.
        float scale;
    };

    struct Status {
        /// Whether anyone can see it now.
        bool is_watched = false;
        /// Whether it has a mouse and keys, and so a control panel.
        bool has_user = false;
        /// Whether `lockstep` waits for each frame to be drawn, even if it is not watched.
        bool paces_lockstep = false;
        /// Whether it could take a picture at once.
        bool wants_picture = false;
        /// When to poll again, if nothing else will wake the loop for a change.
        Clock::time_point next_poll = Clock::time_point::max();

        // Since the last poll.
        bool has_lost_picture = false;
        std::optional<Size> new_size = std::nullopt;
        /// In the picture's pixels.
        std::vector<Event> events = {};
    };

    Target() = default;
    Target(const Target&) = delete;
    Target& operator=(const Target&) = delete;
    virtual ~Target() = default;

    /// `picture` is the size at which the viewer draws. It never blocks.
    virtual Status poll(VkExtent2D picture) = 0;

    /// Gets ready for a picture of that size, and returns the size that it would rather have.
    /// Nothing if it cannot take one after all. It can block for as long as a window system likes.
    virtual std::optional<VkExtent2D> acquire(VkExtent2D picture) { return picture; }
    /// Records the copy of an image that is in the TRANSFER_SRC_OPTIMAL layout.
    virtual void record(VkCommandBuffer commands, VkImage picture, VkExtent2D size) = 0;
    /// Once the copy has finished. It can block as `acquire` can.
    virtual void present() = 0;
};

/// For a viewer with no window and no page.
class HeadlessTarget final : public Target {
public:
    explicit HeadlessTarget(interop::Onlooker onlooker) : onlooker_(onlooker) {}

    Status poll(VkExtent2D picture) override {
        const bool is_watched = onlooker_ != interop::Onlooker::nobody;
        Status status = {.is_watched = is_watched,
                         .has_user = onlooker_ >= interop::Onlooker::has_mouse,
                         .paces_lockstep = true,
                         .wants_picture = is_watched};
        if (onlooker_ == interop::Onlooker::hovers && !std::exchange(has_moved_, true)) {
            status.events = {{Event::Kind::move, picture.width / 2.0, picture.height / 2.0}};
        }
        return status;
    }
    void record(VkCommandBuffer, VkImage, VkExtent2D) override {}
    void present() override {}

private:
    interop::Onlooker onlooker_;
    bool has_moved_ = false;
};

} // namespace transom::present
