#pragma once

#include "bench/bare.hpp"

#include <transom/viewer.hpp>

namespace bench {

/// Draws floats with the Image layer's own shaders, in as few Vulkan calls as that takes: one
/// channel in grey or four as they are, from 0 to 1, over the whole picture.
class BareImage {
public:
    struct Spec {
        std::uint32_t columns;
        std::uint32_t rows;
        std::uint32_t channels;
        VkExtent2D picture;
    };

    BareImage(const probe::Context& context, const Spec& spec);

    /// Where the floats go, on the device.
    [[nodiscard]] const probe::Buffer& cells() const noexcept { return cells_; }
    void upload(const void* floats);

    void record(VkCommandBuffer commands) const;
    /// Records, submits and waits.
    void draw();

    /// Throws unless it draws this picture, as a baseline that did less would be no baseline.
    void expect(const transom::Picture& picture);

private:
    void fill_block();
    void point_views();

    probe::Context context_;
    Spec spec_;
    probe::Buffer cells_;
    probe::Buffer stats_;
    probe::Buffer block_;
    /// On a CPU the layer reads through these, so the baseline does too.
    bool reads_views_ = false;
    std::array<probe::Owned<VkBufferView>, 3> views_;
    BareTarget target_;
    probe::Owned<VkDescriptorPool> pool_;
    VkDescriptorSet set_ = VK_NULL_HANDLE;
    BarePipeline pipeline_;
    probe::Commands commands_;
};

} // namespace bench
