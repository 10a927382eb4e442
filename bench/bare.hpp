#pragma once

#include "bench/probe/device.hpp"

#include <transom/viewer.hpp>

namespace bench {

struct BarePipeline {
    probe::Owned<VkPipelineLayout> layout;
    probe::Owned<VkPipeline> handle;
};

/// Opaque triangles, with push constants and nothing else.
BarePipeline build_bare_pipeline(const probe::Context& context,
                                 std::span<const std::uint32_t> vertex,
                                 std::span<const std::uint32_t> fragment, VkExtent2D picture,
                                 const VkSpecializationInfo* constants = nullptr);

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
    void upload_to(const probe::Buffer& buffer, const void* data);

    probe::Context context_;
    Spec spec_;
    probe::Buffer cells_;
    probe::Buffer scale_;
    probe::Owned<VkDeviceMemory> memory_;
    probe::Owned<VkImage> image_;
    probe::Owned<VkImageView> view_;
    BarePipeline pipeline_;
    probe::Commands commands_;
};

} // namespace bench
