#include "present/render/pipelines.hpp"

namespace transom::present {
namespace {

constexpr auto shared_bindings = [] {
    std::array<VkDescriptorSetLayoutBinding,
               Pipelines::first_texel_buffer + Pipelines::texel_buffers>
        all = {};
    for (std::uint32_t binding = 0; binding < all.size(); ++binding) {
        all[binding] = {binding, VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER, 1, VK_SHADER_STAGE_ALL};
    }
    all[0].descriptorType = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    all[1].descriptorType = VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
    return all;
}();

} // namespace

Pipelines::Pipelines(const VulkanDevice& gpu)
    : gpu_(gpu), layout_(gpu.device(), shared_bindings, push_bytes) {
    const VkPhysicalDeviceFeatures& has = gpu.features().v10;
    if (has.independentBlend == VK_FALSE || has.fragmentStoresAndAtomics == VK_FALSE) {
        throw Error(
            std::string("the Vulkan device lacks ") +
            (has.independentBlend == VK_FALSE ? "independentBlend" : "fragmentStoresAndAtomics") +
            ", which a viewer needs; update its driver, or set vulkan_device to another");
    }
}

VkPipeline Pipelines::graphics(const Graphics& spec) {
    Pipeline& pipeline =
        built_[{spec.vertex.data(), spec.fragment.data(), spec.constants, spec.raster}];
    if (!pipeline) {
        throw PipelineMissing{[this, spec, &pipeline, label = std::string(label_)] {
            pipeline = build_graphics(gpu_, layout_.get(), {spec.vertex, "main", &spec.constants},
                                      {spec.fragment, "main", &spec.constants}, spec.raster);
            gpu_.labels().name(pipeline.get(), label + ": graphics");
        }};
    }
    return pipeline.get();
}

VkPipeline Pipelines::compute(Code code, const Constants& constants) {
    Pipeline& pipeline = built_[{code.data(), nullptr, constants, Raster{}}];
    if (!pipeline) {
        throw PipelineMissing{[this, code, constants, &pipeline, label = std::string(label_)] {
            pipeline = build_compute(gpu_, layout_.get(), {code, "main", &constants});
            gpu_.labels().name(pipeline.get(), label + ": compute");
        }};
    }
    return pipeline.get();
}

} // namespace transom::present
