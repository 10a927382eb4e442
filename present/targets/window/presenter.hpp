#pragma once

#include "interop/vulkan/device.hpp"

#include <chrono>
#include <optional>

namespace transom::present {

/// Copies pictures to a window. Any call can block for as long as the window system likes.
class Presenter {
public:
    Presenter() = default;
    Presenter(const Presenter&) = delete;
    Presenter& operator=(const Presenter&) = delete;
    virtual ~Presenter() = default;

    void invalidate() noexcept { stale = true; }
    /// Whether what is on the screen does not fit it.
    [[nodiscard]] bool is_stale() const noexcept { return stale; }

    /// Gets an image to present, and returns its size. Nothing if there is none for now. One that
    /// has not been presented is kept.
    /// `window` is the size to use where the window system gives none.
    virtual std::optional<VkExtent2D> acquire(VkExtent2D window,
                                              std::chrono::nanoseconds timeout) = 0;

    /// After `acquire`. `picture` is in the TRANSFER_SRC_OPTIMAL layout. It
    /// has another size only while `lockstep` keeps it from being drawn again, and is then cut, or
    /// padded with black.
    virtual void record(VkCommandBuffer commands, VkImage picture, VkExtent2D size) = 0;
    /// Once those commands have finished.
    virtual void present() = 0;

protected:
    bool stale = true;
};

} // namespace transom::present
