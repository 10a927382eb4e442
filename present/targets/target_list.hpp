#pragma once

#include "present/targets/target.hpp"

#include <memory>

namespace transom::present {

/// A viewer's targets as one, and which of them have been given the picture as it is now.
class TargetList {
public:
    /// The first that has a size gives the viewer its own.
    void add(std::shared_ptr<Target> target) { entries_.push_back({std::move(target)}); }
    void clear() noexcept { entries_.clear(); }

    /// Polls each. A flag of the result is set if any of them sets it.
    Target::Status poll(VkExtent2D picture);
    /// Call when the picture has changed.
    void invalidate() noexcept;
    /// Whether one that wants a picture has an older one.
    [[nodiscard]] bool is_behind() const noexcept;

    /// These are for those that want a picture. The last two pass over any that is not behind.
    std::optional<VkExtent2D> acquire(VkExtent2D picture);
    void record(VkCommandBuffer commands, VkImage picture, VkExtent2D size);
    /// Presents what was last recorded.
    void present();

private:
    struct Entry {
        std::shared_ptr<Target> target;
        bool wants_picture = false;
        bool is_behind = true;
        bool is_recorded = false;
    };

    std::vector<Entry> entries_;
};

} // namespace transom::present
