#include "present/targets/window/x_presenter.hpp"

#include "present/render/barriers.hpp"
#include "present/render/image_readback.hpp"

#include <algorithm>
#include <cstring>

namespace transom::present {

std::optional<VkExtent2D> XPresenter::acquire(VkExtent2D window, std::chrono::nanoseconds) {
    if (window.width == 0 || window.height == 0) {
        return std::nullopt;
    }
    if (window.width != extent_.width || window.height != extent_.height) {
        constexpr VkBufferUsageFlags usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT;
        buffer_ = {};
        extent_ = window;
        offset_ = 0;
        const bool can_wrap = gpu_.wraps_host_memory();
        is_wrapped_ = sender_.share(can_wrap ? 2 * bytes() : bytes()) && can_wrap;
        if (is_wrapped_) {
            try {
                buffer_ = interop::wrap_host_memory(gpu_, sender_.shared().data(),
                                                    sender_.shared().size(), usage);
            } catch (const Error&) {
                is_wrapped_ = false; // A driver may refuse any import.
            }
        }
        if (!is_wrapped_) {
            buffer_ = interop::make_buffer(gpu_, bytes(), usage, interop::Placement::host);
            gpu_.labels().name(buffer_.handle.get(), "window: readback");
        }
    }
    stale = false;
    return extent_;
}

void XPresenter::record(VkCommandBuffer commands, VkImage picture, VkExtent2D size) {
    if (size.width < extent_.width || size.height < extent_.height) {
        vkCmdFillBuffer(commands, buffer_.handle.get(), offset_, bytes(), 0);
        barrier(commands, accesses::copying, accesses::copying);
    }
    copy_to_host(commands, picture,
                 {std::min(size.width, extent_.width), std::min(size.height, extent_.height)},
                 buffer_.handle.get(), offset_, extent_.width);
}

void XPresenter::present() {
    sender_.wait();
    if (sender_.shared().empty()) {
        sender_.send(static_cast<const std::uint8_t*>(buffer_.mapped), extent_.width,
                     extent_.height);
        return;
    }
    if (!is_wrapped_) {
        std::memcpy(sender_.shared().data(), buffer_.mapped, bytes());
    }
    sender_.put_shared(offset_, extent_.width, extent_.height);
    offset_ = is_wrapped_ ? bytes() - offset_ : 0;
}

} // namespace transom::present
