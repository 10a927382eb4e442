#include "present/render/sample_resolver.hpp"

#include "present/render/commands.hpp"

#include <spirv/cover_vert.hpp>
#include <spirv/samples_frag.hpp>

namespace transom::present {

void SampleResolver::build() {
    const VkDescriptorSetLayoutBinding binding = {
        0, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, sample_shifts.size(), VK_SHADER_STAGE_FRAGMENT_BIT};
    const VkDescriptorPoolSize size = {binding.descriptorType, binding.descriptorCount};
    const PipelineLayout& layout = layout_.emplace(gpu_.device(), std::span(&binding, 1), 0);
    set_.emplace(gpu_.device(), layout, std::span(&size, 1));
    pipeline_ = build_graphics(gpu_, layout.get(), {spirv::cover_vert}, {spirv::samples_frag}, {});
    gpu_.labels().name(pipeline_.get(), "antialiasing: graphics");
}

void SampleResolver::draw(VkCommandBuffer commands, const SampleImages& samples,
                          VkExtent2D extent) {
    if (!pipeline_ || !layout_ || !set_) {
        throw PipelineMissing{[this] { build(); }};
    }
    std::array<VkDescriptorImageInfo, sample_shifts.size()> images = {};
    for (std::size_t sample = 0; sample < images.size(); ++sample) {
        images[sample] = {.imageView = samples[sample].view.get(),
                          .imageLayout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
    }
    VkDescriptorSet set = set_->get();
    const VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                        .dstSet = set,
                                        .descriptorCount = sample_shifts.size(),
                                        .descriptorType = VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
                                        .pImageInfo = images.data()};
    vkUpdateDescriptorSets(gpu_.device(), 1, &write, 0, nullptr);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_.get());
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_->get(), 0, 1, &set,
                            0, nullptr);
    draw_within(commands, {{}, extent}, {{}, extent});
    vkCmdDraw(commands, 3, 1, 0, 0);
}

} // namespace transom::present
