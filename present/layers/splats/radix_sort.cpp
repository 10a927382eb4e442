#include "present/layers/splats/radix_sort.hpp"

#include "present/render/barriers.hpp"

#include <spirv/sort_count_comp.hpp>
#include <spirv/sort_move_comp.hpp>
#include <spirv/sort_scan_comp.hpp>

#include <utility>

namespace transom::present {
namespace {

/// As in sort.glsl.
struct SortPass {
    VkDeviceAddress table;
    VkDeviceAddress kept;
    VkDeviceAddress limit;
    std::uint32_t source;
    std::uint32_t target;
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

void RadixSort::record(const DrawContext& context, const ShaderInputs& inputs, bool is_cpu) const {
    // A CPU driver runs eight threads at once.
    const std::uint32_t threads = is_cpu ? 8 : 128;
    SortPass pass = {table, kept, limit, entries, spare, count, count_sorted_blocks(count), 0};
    const std::uint32_t groups = is_cpu ? (pass.pitch + threads - 1) / threads : pass.pitch;
    const auto dispatch = [&](Code code, std::uint32_t width) {
        inputs.bind_compute(context, code, 0, threads);
        vkCmdDispatch(context.commands, width, 1, 1);
        barrier(context.commands, accesses::computing, accesses::computing);
    };
    for (; pass.shift < 8 * key_bytes; pass.shift += 8) {
        context.commands.make_room(2.0 * count);
        push(context.commands, context.pipelines.layout(), pass);
        dispatch(spirv::sort_count_comp, groups);
        dispatch(spirv::sort_scan_comp, glsl::radix);
        dispatch(spirv::sort_move_comp, groups);
        std::swap(pass.source, pass.target);
    }
}

} // namespace transom::present
