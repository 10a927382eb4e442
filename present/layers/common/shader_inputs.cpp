#include "present/layers/common/shader_inputs.hpp"

namespace transom::present {

void ShaderInputs::update(const DrawContext& context, const Uniforms& uniforms,
                          const Constants& constants, const TexelViews::Ranges& views,
                          const VkDescriptorImageInfo& texture) {
    const std::size_t pass = pass_of(context);
    (*blocks_.mapped)[pass].uniforms = uniforms;
    constants_ = constants;
    has_texture_ = texture.imageView != VK_NULL_HANDLE;

    const VkDescriptorBufferInfo buffer = block(context);
    VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .descriptorCount = 1,
                                  .descriptorType = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
                                  .pBufferInfo = &buffer};
    if (!sets_[pass]) {
        const VkDescriptorPoolSize sizes[] = {
            {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1},
            {VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, 1},
            {VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER, Pipelines::texel_buffers}};
        write.dstSet = sets_[pass].emplace(gpu_.device(), context.pipelines.layout(), sizes).get();
        vkUpdateDescriptorSets(gpu_.device(), 1, &write, 0, nullptr);
    }
    views_[pass].update(gpu_, sets_[pass]->get(), views);
    if (has_texture_) {
        write.dstSet = sets_[pass]->get();
        write.dstBinding = 1;
        write.descriptorType = VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
        write.pImageInfo = &texture;
        vkUpdateDescriptorSets(gpu_.device(), 1, &write, 0, nullptr);
    }
}

Constants ShaderInputs::constants(const DrawContext& context,
                                  std::optional<std::uint32_t> variant) const noexcept {
    Constants constants = constants_;
    constants[glsl::picking_id] = context.picking ? VK_TRUE : VK_FALSE;
    constants[glsl::variant_id] = variant.value_or(constants[glsl::variant_id]);
    return constants;
}

VkDescriptorBufferInfo ShaderInputs::block(const DrawContext& context) const noexcept {
    return {blocks_.buffer, blocks_.offset + pass_of(context) * sizeof(Block), sizeof(Uniforms)};
}

void ShaderInputs::dispatch(const DrawContext& context, Code code, const Access& after,
                            VkExtent2D groups, std::optional<std::uint32_t> variant) const {
    vkCmdBindPipeline(context.commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                      context.pipelines.compute(code, constants(context, variant)));
    bind_set(context, VK_PIPELINE_BIND_POINT_COMPUTE);
    vkCmdDispatch(context.commands, groups.width, groups.height, 1);
    barrier(context.commands, accesses::computing, after);
}

void ShaderInputs::bind_graphics(const DrawContext& context, Code vertex, Code fragment,
                                 Raster raster, std::optional<std::uint32_t> variant) const {
    raster.has_depth = context.has_depth;
    raster.blend = context.picking ? Blend::none : raster.blend;
    vkCmdBindPipeline(
        context.commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
        context.pipelines.graphics({vertex, fragment, constants(context, variant), raster}));
    bind_set(context, VK_PIPELINE_BIND_POINT_GRAPHICS);
}

void ShaderInputs::bind_set(const DrawContext& context, VkPipelineBindPoint point) const {
    VkDescriptorSet set = sets_[pass_of(context)]->get();
    vkCmdBindDescriptorSets(context.commands, point, context.pipelines.layout().get(), 0, 1, &set,
                            0, nullptr);
}

} // namespace transom::present
