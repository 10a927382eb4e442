#include "present/render/radix_sort.hpp"

#include "present/render/barriers.hpp"

#include <spirv/sort_count_comp.hpp>
#include <spirv/sort_move_comp.hpp>
#include <spirv/sort_scan_comp.hpp>

#include <utility>

namespace transom::present {
namespace {

/// As in sort.glsl.
struct SortPass {
    VkDeviceAddress source;
    VkDeviceAddress target;
    VkDeviceAddress table;
    VkDeviceAddress kept;
    std::uint32_t given;
    std::uint32_t pitch;
    std::uint32_t shift;
};

std::uint32_t count_sorted_blocks(std::uint32_t entries) noexcept {
    return entries / glsl::sorted_block + 1;
}

} // namespace

std::size_t RadixSort::table_bytes(std::uint32_t count) noexcept {
    return std::size_t{4} * glsl::radix * (count_sorted_blocks(count) + 1);
}

bool RadixSort::ends_in_spare() const noexcept {
    return (bits + glsl::radix_bits - 1) / glsl::radix_bits % 2 == 1;
}

void RadixSort::record(const VulkanDevice& gpu, Commands& commands, Pipelines& pipelines) const {
    // A CPU driver runs eight threads at once, and a barrier among those costs it little.
    const Constants threads = {gpu.is_cpu() ? 8U : 128U};
    SortPass pass = {entries, spare, table, kept, count, count_sorted_blocks(count), 0};
    const auto dispatch = [&](Code code, std::uint32_t groups) {
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                          pipelines.compute(code, threads));
        vkCmdDispatch(commands, groups, 1, 1);
        barrier(commands, accesses::computing, accesses::computing);
    };
    for (; pass.shift < bits; pass.shift += glsl::radix_bits) {
        commands.make_room(2.0 * count);
        push(commands, pipelines.layout(), pass);
        dispatch(spirv::sort_count_comp, pass.pitch);
        dispatch(spirv::sort_scan_comp, glsl::radix);
        dispatch(spirv::sort_move_comp, pass.pitch);
        std::swap(pass.source, pass.target);
    }
}

} // namespace transom::present
