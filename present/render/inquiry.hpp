#pragma once

#include "present/render/commands.hpp"

#include <transom/vulkan.hpp>

#include <optional>
#include <utility>

namespace transom::present {

/// Short submissions ahead of a picture, which find what the host must know of the leased frame to
/// record it: a transform, a grid's coordinates, or how many faces there are. All layers share each
/// one. The lease stays open meanwhile, so the answers are of the very frame that is drawn.
class Inquiry {
public:
    Inquiry(interop::VulkanDevice& gpu, bool is_timed) : gpu_(gpu), is_timed_(is_timed) {}

    /// Nothing may be recorded before `open`.
    [[nodiscard]] Commands& commands();
    /// Starts a submission that can read the lease's arrays, unless one has been started.
    Commands& open(const vulkan::Lease& lease);
    /// Submits that, and waits for it. False if none was open.
    bool run(const vulkan::Lease& lease);
    void abandon() noexcept { is_open_ = false; }

    /// For how long the device has worked since the last call.
    Seconds take_time() noexcept { return std::exchange(time_, {}); }

private:
    interop::VulkanDevice& gpu_;
    const bool is_timed_;
    std::optional<Commands> commands_;
    bool is_open_ = false;
    Seconds time_ = {};
};

} // namespace transom::present
