#include "bench/bare_read.hpp"

#include "present/layers/common/constants.h"

#include <spirv/bare_read_comp.hpp>

namespace bench {

BareRead::BareRead(const probe::Context& context, std::span<const float> floats)
    : context_(context), floats_(context.make_buffer(floats.size_bytes(), false)),
      commands_(context) {
    VkPhysicalDeviceProperties device = {};
    vkGetPhysicalDeviceProperties(context.physical, &device);
    const bool is_cpu = device.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    upload_to(context, floats_, floats.data());
    build_pipeline(is_cpu);
    point_view(is_cpu);
}

void BareRead::build_pipeline(bool is_cpu) {
    const VkDescriptorSetLayoutBinding texels = {0, VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER, 1,
                                                 VK_SHADER_STAGE_ALL};
    pipeline_ = lay_out_bare_pipeline(context_, {&texels, 1});
    const probe::Owned<VkShaderModule> module = load_module(context_, spirv::bare_read_comp);
    const std::uint32_t flags = is_cpu ? transom::present::glsl::on_cpu : 0;
    const VkSpecializationMapEntry entry = {0, 0, sizeof flags};
    const VkSpecializationInfo constants = {1, &entry, sizeof flags, &flags};
    const VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = module.get(),
                  .pName = "main",
                  .pSpecializationInfo = &constants},
        .layout = pipeline_.layout.get()};
    VkPipeline made = VK_NULL_HANDLE;
    probe::check(
        vkCreateComputePipelines(context_.device, VK_NULL_HANDLE, 1, &info, nullptr, &made),
        "building a pipeline");
    pipeline_.handle = context_.adopt(made, vkDestroyPipeline);
}

void BareRead::point_view(bool is_cpu) {
    // A GPU reads by address, and its view is only bound.
    view_ = context_.create(vkCreateBufferView, vkDestroyBufferView,
                            {.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                             .buffer = floats_.handle.get(),
                             .format = VK_FORMAT_R32G32B32A32_UINT,
                             .range = is_cpu ? floats_.bytes : 16});
    const VkDescriptorPoolSize size = {VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER, 1};
    pool_ =
        context_.create(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                        {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, 1, &size});
    set_ = allocate_set(context_, pool_.get(), pipeline_);
    VkBufferView view = view_.get();
    const VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                        .dstSet = set_,
                                        .descriptorCount = 1,
                                        .descriptorType = size.type,
                                        .pTexelBufferView = &view};
    vkUpdateDescriptorSets(context_.device, 1, &write, 0, nullptr);
}

void BareRead::run() {
    const struct {
        VkDeviceAddress address;
        std::uint32_t quads;
    } constants = {floats_.address, static_cast<std::uint32_t>(floats_.bytes / 16)};
    VkCommandBuffer commands = commands_.begin();
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_.handle.get());
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_.layout.get(), 0, 1,
                            &set_, 0, nullptr);
    vkCmdPushConstants(commands, pipeline_.layout.get(), VK_SHADER_STAGE_ALL, 0, sizeof constants,
                       &constants);
    vkCmdDispatch(commands, 2048, 1, 1);
    commands_.submit();
    commands_.wait();
}

} // namespace bench
