#include "present/layers/common/scratch_buffer.hpp"

#include "interop/vulkan/adapter.hpp"
#include "present/layers/common/shader_inputs.hpp"

#include <transom/error.hpp>

#include <fmt/format.h>

namespace transom::present {

void ScratchBuffer::release() noexcept {
    buffer_ = {};
    bytes_ = 0;
}

bool ScratchBuffer::reserve(std::size_t bytes, std::uint32_t record_words) {
    record_words_ = record_words;
    // A buffer that is far too large is given back.
    const bool is_new = bytes_ < bytes || bytes_ / 16 > bytes + 4096;
    if (is_new) {
        if (const VkDeviceSize limit = gpu_.adapter().max_allocation; bytes + 16 > limit) {
            throw Error(fmt::format("drawing it takes a buffer of {} MiB, and the Vulkan driver's "
                                    "limit is {} MiB; split it among several layers",
                                    bytes >> 20U, limit >> 20U));
        }
        // The old one goes first, so that both never need memory at once.
        release();
        buffer_ = interop::make_buffer(gpu_, bytes + 16,
                                       layer_buffer_usage | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT |
                                           VK_BUFFER_USAGE_TRANSFER_SRC_BIT,
                                       interop::Placement::device);
        gpu_.labels().name(buffer_.handle.get(), "layer: scratch");
        bytes_ = bytes;
    }
    return is_new;
}

} // namespace transom::present
