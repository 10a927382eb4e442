#pragma once

#include "bench/bare.hpp"

namespace bench {

/// A compute pass that reads a buffer of floats once, and does nothing with them.
class BareRead {
public:
    /// There must be a multiple of four.
    BareRead(const probe::Context& context, std::span<const float> floats);

    /// Submits the pass, and waits for it.
    void run();

private:
    void build_pipeline(bool is_cpu);
    void point_view(bool is_cpu);

    const probe::Context& context_;
    probe::Buffer floats_;
    probe::Owned<VkBufferView> view_;
    BarePipeline pipeline_;
    probe::Owned<VkDescriptorPool> pool_;
    VkDescriptorSet set_ = VK_NULL_HANDLE;
    probe::Commands commands_;
};

} // namespace bench
