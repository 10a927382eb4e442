#pragma once

#include "interop/vulkan/memory.hpp"
#include "present/layers/draw_context.hpp"
#include "present/shader/program/draw_sizes.hpp"
#include "present/shader/program/program.hpp"

namespace transom::present {

/// Gives a user's program one picture's arrays and parameters, for the layer's renderer that owns
/// it.
class DescriptorBinder {
public:
    DescriptorBinder(const VulkanDevice& gpu, Program& program) : gpu_(gpu), program_(program) {}

    /// Takes the program as it is now, and points its descriptors at the leased frame.
    /// A coloring also gets its layer's specialisation constants and uniform block.
    void prepare(const DrawContext& context, const Constants& layer_constants = {},
                 const VkDescriptorBufferInfo& layer_block = {});
    /// `prepare` ends with this. False if there is no scratch memory.
    bool clear_scratch(const DrawContext& context) const; // NOLINT(modernize-use-nodiscard)
    /// Binds a pipeline, the descriptors and the push constants.
    void bind(const DrawContext& context, VkPipelineBindPoint point) const;

    /// An array's buffer, or zeros where no frame has written it. Outside a render pass.
    VkBuffer buffer_of(const DrawContext& context, const AnyArray& array);

    // As of `prepare`.
    [[nodiscard]] DrawSizes sizes(const DrawContext& context) const;
    [[nodiscard]] const ProgramBuild& build() const noexcept { return *state_.build; }
    [[nodiscard]] const SpecialisedPipelines& specialised() const noexcept {
        return *state_.specialised;
    }

private:
    using Sampler = Owned<VkSampler, vkDestroySampler>;

    struct Zeros {
        AnyArray array;
        VkDeviceSize bytes = 0;
        interop::Buffer buffer = {};
    };

    void upload_memory(const DrawContext& context);
    VkDescriptorBufferInfo buffer_for(const DrawContext& context, const Descriptor& descriptor);
    VkDescriptorImageInfo image_for(const DrawContext& context, const Descriptor& descriptor);
    VkSampler sampler_for(const DrawContext& context, const Binding* binding);
    VkImageView blank_texture(const DrawContext& context, VkFormat format);

    const VulkanDevice& gpu_;
    Program& program_;
    Program::State state_;
    std::optional<DescriptorSet> set_;
    interop::Buffer memory_;
    std::size_t memory_bytes_ = 0;
    std::map<std::size_t, std::pair<VkDeviceSize, interop::Buffer>> scratch_;
    std::vector<Zeros> zeros_;
    std::map<VkFormat, interop::Image> blank_textures_;
    std::map<std::pair<Filter, Wrap>, Sampler> samplers_;
};

} // namespace transom::present
