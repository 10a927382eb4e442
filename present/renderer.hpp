#pragma once

#include "interop/memory.hpp"
#include "interop/subscription.hpp"
#include "present/commands.hpp"
#include "present/layers/layer.hpp"

#include <transom/viewer.hpp>

#include <memory>
#include <vector>

namespace transom::present {

constexpr VkClearColorValue background = {{24 / 255.0F, 26 / 255.0F, 31 / 255.0F, 1}};

/// A layer in a viewer. Leases cover its arrays for as long as it exists.
class Placed {
public:
    Placed(interop::Subscription& subscription, std::shared_ptr<const Recipe> recipe);
    Placed(const Placed&) = delete;
    Placed& operator=(const Placed&) = delete;
    ~Placed();

    [[nodiscard]] const Recipe& recipe() const noexcept { return *recipe_; }

private:
    void unwatch(std::size_t count) noexcept;

    interop::Subscription& subscription_;
    std::shared_ptr<const Recipe> recipe_;
};

/// Draws layers onto a canvas, which keeps the last picture for windows and captures to copy.
class Renderer {
public:
    /// The canvas starts out blank.
    Renderer(Gpu& gpu, VkExtent2D extent);

    /// From back to front.
    void set_layers(const std::vector<std::shared_ptr<const Placed>>& layers);
    [[nodiscard]] bool uses_camera() const noexcept;

    /// Submits a picture and ends the lease. False, with the last picture kept, if an array is
    /// busy.
    bool draw(vulkan::Lease lease, VkExtent2D extent, const OrbitCamera& camera);
    void wait() { commands_.wait(); }

    /// In the TRANSFER_SRC_OPTIMAL layout.
    [[nodiscard]] VkImage canvas() const noexcept { return canvas_.handle.get(); }
    [[nodiscard]] VkExtent2D extent() const noexcept { return extent_; }
    [[nodiscard]] Picture read_back();

private:
    struct Entry {
        std::shared_ptr<const Placed> layer;
        std::unique_ptr<Painter> painter;
    };

    void fit_targets(VkExtent2D extent, bool with_depth);
    void begin_pass(VkCommandBuffer commands, bool clears) const;
    void end_pass(VkCommandBuffer commands) const;

    Gpu& gpu_;
    Pipelines pipelines_;
    std::vector<Entry> entries_;
    VkExtent2D extent_ = {};
    interop::Image canvas_;
    interop::Image depth_;
    interop::Buffer pixels_;
    Commands commands_;
};

} // namespace transom::present
