// The step of linking that, on lavapipe, moves tables into the parameter memory (see tables.hpp).
#include "present/shader/program/interface.hpp"
#include "present/shader/spirv/deep_stack.hpp"
#include "present/shader/spirv/tables.hpp"

#include <algorithm>
#include <cstring>

namespace transom::present {

void link_tables(const interop::VulkanDevice* gpu, Interface& interface) {
    if (!is_lavapipe(gpu) || gpu->features().v12.uniformBufferStandardLayout == VK_FALSE) {
        return;
    }
    const VkPhysicalDeviceLimits& limits = gpu->limits();
    std::vector<Descriptor>& descriptors = interface.descriptors;
    const auto has_room = [&](VkShaderStageFlags stage) {
        return std::ranges::count_if(descriptors, [&](const Descriptor& each) {
                   return each.type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER &&
                          (each.stage & stage) != 0;
               }) < limits.maxPerStageDescriptorUniformBuffers;
    };
    for (std::size_t index = 0; index < interface.stages.size(); ++index) {
        std::optional<LinkedStage>& stage = interface.stages[index];
        const VkShaderStageFlags flag = Interface::stage_flags[index];
        // One block may not hold all of a stage's tables, so repeat until none are left.
        while (stage && has_room(flag)) {
            Words& words = stage->module.words;
            std::optional<MovedTables> moved;
            run_on_deep_stack([&] {
                moved = move_tables(words, static_cast<std::uint32_t>(descriptors.size()),
                                    limits.maxUniformBufferRange);
            });
            if (!moved) {
                break;
            }
            const std::size_t bytes = 4 * moved->data.size();
            const std::size_t start = interface.reserve(bytes);
            std::memcpy(&interface.memory[start], moved->data.data(), bytes);
            descriptors.push_back({VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, flag,
                                   Descriptor::Source::memory, start, bytes});
            words = std::move(moved->words);
            stage->table_blocks.push_back(moved->block);
        }
    }
}

} // namespace transom::present
