#include "present/layers/common/shader_inputs.hpp"

namespace transom::present {

void ShaderInputs::update(const DrawContext& context, const Uniforms& uniforms,
                          const Constants& constants, const TexelViews::Ranges& views,
                          const VkDescriptorImageInfo& texture) {
    *block_.mapped = uniforms;
    constants_ = constants;
    has_texture_ = texture.imageView != VK_NULL_HANDLE;

    const VkDescriptorBufferInfo buffer = block();
    VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .descriptorCount = 1,
                                  .descriptorType = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
                                  .pBufferInfo = &buffer};
    if (!set_) {
        const VkDescriptorPoolSize sizes[] = {
            {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1},
            {VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, 1},
            {VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER, Pipelines::texel_buffers}};
        write.dstSet = set_.emplace(gpu_.device(), context.pipelines.layout(), sizes).get();
        vkUpdateDescriptorSets(gpu_.device(), 1, &write, 0, nullptr);
    }
    views_.update(gpu_, set_->get(), views);
    if (has_texture_) {
        write.dstSet = set_->get();
        write.dstBinding = 1;
        write.descriptorType = VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
        write.pImageInfo = &texture;
        vkUpdateDescriptorSets(gpu_.device(), 1, &write, 0, nullptr);
    }
}

void ShaderInputs::patch(const DrawContext& context, const glsl::DrawBlock& draw) const {
    constexpr Access any = accesses::shading | accesses::copying;
    barrier(context.commands, any, any);
    vkCmdUpdateBuffer(context.commands, block_.buffer, block_.offset, sizeof draw, &draw);
    barrier(context.commands, accesses::copying, any);
}

Constants ShaderInputs::with_variant(std::optional<std::uint32_t> variant) const noexcept {
    Constants constants = constants_;
    constants[glsl::variant_id] = variant.value_or(constants[glsl::variant_id]);
    return constants;
}

void ShaderInputs::bind_compute(const DrawContext& context, Code code,
                                std::optional<std::uint32_t> variant, std::uint32_t threads) const {
    // No compute shader writes the image of ids or blends, so those must not make it a new
    // pipeline.
    Constants constants = with_variant(variant);
    constants[glsl::pass_flags_id] &= ~(glsl::pass_has_ids | glsl::pass_is_transparent);
    constants[glsl::threads_id] = threads;
    vkCmdBindPipeline(context.commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                      context.pipelines.compute(code, constants));
    bind_set(context, VK_PIPELINE_BIND_POINT_COMPUTE);
}

void ShaderInputs::dispatch(const DrawContext& context, Code code, const Access& after,
                            VkExtent2D groups, std::optional<std::uint32_t> variant) const {
    bind_compute(context, code, variant);
    vkCmdDispatch(context.commands, groups.width, groups.height, 1);
    barrier(context.commands, accesses::computing, after);
}

void ShaderInputs::bind_graphics(const DrawContext& context, Code vertex, Code fragment,
                                 Raster raster, std::optional<std::uint32_t> variant) const {
    raster.has_depth = context.has_depth;
    raster.has_ids = context.has_ids;
    raster.is_transparent = context.is_transparent;
    raster.is_precise = context.is_precise;
    vkCmdBindPipeline(
        context.commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
        context.pipelines.graphics({vertex, fragment, with_variant(variant), raster}));
    bind_set(context, VK_PIPELINE_BIND_POINT_GRAPHICS);
}

void ShaderInputs::bind_set(const DrawContext& context, VkPipelineBindPoint point) const {
    VkDescriptorSet set = set_->get();
    vkCmdBindDescriptorSets(context.commands, point, context.pipelines.layout().get(), 0, 1, &set,
                            0, nullptr);
}

VkExtent2D in_rows(std::size_t groups) noexcept {
    const std::size_t rows = (std::max<std::size_t>(groups, 1) - 1) / 65535 + 1;
    return {static_cast<std::uint32_t>((groups + rows - 1) / rows),
            static_cast<std::uint32_t>(rows)};
}

} // namespace transom::present
