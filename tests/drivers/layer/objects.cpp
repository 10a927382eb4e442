// Objects that are only counted, and that a test can fail to create.
#include "drivers/layer/layer.hpp"

#include <utility>

namespace rig::layer {

#define RIG_DESTROYS(kind)                                                                         \
    RIG_HOOK(vkDestroy##kind, [](VkDevice device, auto object, auto allocator) {                   \
        core::untrack("Vk" #kind, object);                                                         \
        RIG_NEXT(device_of(device), vkDestroy##kind)(device, object, allocator);                   \
    })

#define RIG_COUNTS(kind)                                                                           \
    RIG_HOOK(vkCreate##kind, [](VkDevice device, auto info, auto allocator, auto out) {            \
        VkResult result = enter("vkCreate" #kind, core::Makes::object);                            \
        if (result == VK_SUCCESS) {                                                                \
            result = RIG_NEXT(device_of(device), vkCreate##kind)(device, info, allocator, out);    \
        }                                                                                          \
        if (result == VK_SUCCESS) {                                                                \
            core::track("Vk" #kind, *out);                                                         \
        }                                                                                          \
        return result;                                                                             \
    });                                                                                            \
    RIG_DESTROYS(kind)

#define RIG_COUNTS_PIPELINES(create)                                                               \
    RIG_HOOK(create, [](VkDevice device, auto cache, auto count, auto infos, auto allocator,       \
                        VkPipeline* out) {                                                         \
        std::fill_n(out, count, VK_NULL_HANDLE);                                                   \
        if (cache == VK_NULL_HANDLE) {                                                             \
            core::count(&Counters::uncached_pipelines);                                            \
        }                                                                                          \
        hold_if_blocked(#create);                                                                  \
        VkResult result = enter(#create, core::Makes::object);                                     \
        if (result == VK_SUCCESS) {                                                                \
            result =                                                                               \
                RIG_NEXT(device_of(device), create)(device, cache, count, infos, allocator, out);  \
        }                                                                                          \
        for (std::uint32_t index = 0; result == VK_SUCCESS && index < count; ++index) {            \
            core::track("VkPipeline", out[index]);                                                 \
        }                                                                                          \
        return result;                                                                             \
    })

namespace {

void begin_rendering(VkCommandBuffer commands, const VkRenderingInfo* info) {
    core::count(&Counters::render_passes);
    RIG_NEXT(device_of(commands), vkCmdBeginRendering)(commands, info);
}

VkResult name_object(VkDevice device, const VkDebugUtilsObjectNameInfoEXT* info) {
    core::note_label(info->pObjectName);
    return RIG_NEXT(device_of(device), vkSetDebugUtilsObjectNameEXT)(device, info);
}

/// The command buffer in which this thread has a label open. A thread records one at a time.
thread_local VkCommandBuffer labelled = VK_NULL_HANDLE;

void begin_label(VkCommandBuffer commands, const VkDebugUtilsLabelEXT* label) {
    core::note_label(label->pLabelName);
    labelled = commands;
    RIG_NEXT(device_of(commands), vkCmdBeginDebugUtilsLabelEXT)(commands, label);
}

void end_label(VkCommandBuffer commands) {
    if (std::exchange(labelled, VK_NULL_HANDLE) != commands) {
        core::breach("vkCmdEndDebugUtilsLabelEXT", "no label is open in this command buffer");
    }
    RIG_NEXT(device_of(commands), vkCmdEndDebugUtilsLabelEXT)(commands);
}

} // namespace

void hook_objects(Hooks& hooks) {
    RIG_HOOK(vkCmdBeginRendering, begin_rendering);
    RIG_HOOK(vkSetDebugUtilsObjectNameEXT, name_object);
    RIG_HOOK(vkCmdBeginDebugUtilsLabelEXT, begin_label);
    RIG_HOOK(vkCmdEndDebugUtilsLabelEXT, end_label);
    RIG_COUNTS(PipelineCache);
    RIG_COUNTS(QueryPool);
    RIG_COUNTS(CommandPool);
    RIG_COUNTS(DescriptorPool);
    RIG_COUNTS(DescriptorSetLayout);
    RIG_COUNTS(Fence);
    RIG_COUNTS(ImageView);
    RIG_COUNTS(PipelineLayout);
    RIG_COUNTS(Sampler);
    RIG_COUNTS(ShaderModule);
    RIG_COUNTS_PIPELINES(vkCreateComputePipelines);
    RIG_COUNTS_PIPELINES(vkCreateGraphicsPipelines);
    RIG_DESTROYS(Pipeline);
}

} // namespace rig::layer
