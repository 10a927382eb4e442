#include "present/layers/common/scratch_buffer.hpp"

#include "present/layers/common/shader_inputs.hpp"

namespace transom::present {

bool ScratchBuffer::reserve(const DrawContext& context, std::size_t bytes) {
    // A buffer that is far too large is given back, but never while picking: that follows the
    // drawing in one submission, which still uses the buffer, and needs no more than it did.
    const bool is_new = bytes_ < bytes || (!context.picking && bytes_ / 16 > bytes + 4096);
    if (is_new) {
        // The old one goes first, so that both never need memory at once.
        buffer_ = {};
        bytes_ = 0;
        buffer_ = interop::make_buffer(gpu_, bytes + 16,
                                       layer_buffer_usage | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT,
                                       interop::Placement::device);
        gpu_.labels().name(buffer_.handle.get(), "layer: scratch");
        bytes_ = bytes;
    }
    return is_new;
}

} // namespace transom::present
