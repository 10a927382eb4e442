#include "present/layers/splats/tile_rasteriser.hpp"

#include <spirv/blend_tiles_comp.hpp>
#include <spirv/count_tiles_comp.hpp>
#include <spirv/find_lists_comp.hpp>
#include <spirv/list_tiles_comp.hpp>

#include <algorithm>
#include <bit>
#include <cstring>

namespace transom::present {
namespace {

using glsl::splats::Census;

/// The most pairs in a part, which take 16 bytes each. A CPU's stay in its cache.
constexpr std::uint32_t most_pairs_on_gpu = 1U << 22U;
constexpr std::uint32_t most_pairs_on_cpu = 1U << 19U;
/// Lavapipe ends an invocation's loops after 65,535 turns in all, and a splat takes up to two.
constexpr std::uint32_t round_splats_on_cpu = 30000;

/// Twice what ends a pixel, which is 1e-4 of its light, so that no rounding can matter.
constexpr std::uint64_t opaque_shade = std::uint64_t{27} * glsl::splats::shade_of_a_half;

constexpr Access splat_work = accesses::shading | accesses::copying;

/// A little more, so that a model which grows in each frame does not allocate in each.
std::size_t with_headroom(std::size_t items) noexcept {
    const std::size_t step = std::max<std::size_t>(std::bit_floor(items) / 8, 1024);
    return (items / step + 1) * step;
}

std::size_t count_runs(std::size_t splats) noexcept {
    return (splats + glsl::splats::run_splats - 1) / glsl::splats::run_splats;
}

/// Behind so many runs, nothing can change a pixel.
std::size_t count_visible_runs(std::span<const std::uint32_t> shades) noexcept {
    std::size_t runs = 0;
    for (std::uint64_t shade = 0; runs < shades.size() && shade < opaque_shade; ++runs) {
        shade += shades[runs];
    }
    return runs;
}

} // namespace

TileRasteriser::TileRasteriser(const VulkanDevice& gpu)
    : gpu_(gpu), footprints_(gpu), records_(gpu), sort_table_(gpu), runs_(gpu), rounds_(gpu),
      pixels_(gpu), owners_(gpu) {}

std::uint32_t TileRasteriser::count_tiles() const noexcept {
    return part_.tiles.x * part_.tiles.y;
}

std::uint32_t TileRasteriser::count_rounds() const noexcept {
    return (std::clamp(census_.splats, 1U, part_pairs_) - 1) / part_.round_splats + 1;
}

void TileRasteriser::reserve(std::uint32_t splats, std::uint32_t footprint_records,
                             glm::uvec2 panel) {
    census_ = {};
    splats_ = splats;
    const std::size_t room = with_headroom(splats);
    footprints_.reserve(16 * room * footprint_records, 4);
    part_ = {.tiles = (panel + glsl::splats::tile_side - 1U) / glsl::splats::tile_side,
             .round_splats = gpu_.is_cpu() ? round_splats_on_cpu : most_pairs_on_gpu};
    // With more tiles than that, a key has no room for the blocks.
    part_.tile_bits = count_tiles() < 0xffff ? 0xffffU : ~0U;
    part_pairs_ = static_cast<std::uint32_t>(std::min<std::size_t>(
        room * count_tiles(), gpu_.is_cpu() ? most_pairs_on_cpu : most_pairs_on_gpu));
    part_.first_unsorted = 3 * splats;
    part_.first_tile = part_.first_unsorted + 2 * part_pairs_ + 1;
    records_.reserve(8 * (3 * room + 2 * std::size_t{part_pairs_} + count_tiles() + 2), 2);
    sort_table_.reserve(
        RadixSort::table_bytes(std::max(static_cast<std::uint32_t>(room), part_pairs_)));
    const std::size_t bytes = sizeof(Census) + 8 * count_runs(room);
    runs_.reserve(bytes);
    part_.census_address = glsl::split_address(runs_.address());
    part_.run_starts_address = glsl::split_address(runs_.address() + sizeof(Census));
    if (bytes > copy_bytes_) {
        runs_copy_ = interop::make_buffer(
            gpu_, bytes, VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
            interop::Placement::host);
        gpu_.labels().name(runs_copy_.handle.get(), "layer: census");
        copy_bytes_ = bytes;
    }
}

void TileRasteriser::sort(const DrawContext& context, const ShaderInputs& inputs,
                          std::uint32_t variant, glm::vec2 shares) {
    part_.shares = shares;
    part_.runs = static_cast<std::uint32_t>(count_runs(splats_));
    RadixSort{.entries = 0,
              .spare = splats_,
              .table = sort_table_.address(),
              .kept = runs_.address() + offsetof(Census, splats),
              .count = splats_,
              .key_bytes = 4}
        .record(context, inputs, gpu_.is_cpu());
    push(context.commands, context.pipelines.layout(), part_);
    inputs.dispatch(context, spirv::count_tiles_comp, accesses::copying,
                    in_rows(count_runs(splats_ + 1)), variant);
    const VkBufferCopy all = {.size = sizeof(Census) + 8 * count_runs(splats_)};
    vkCmdCopyBuffer(context.commands, runs_.handle(), runs_copy_.handle.get(), 1, &all);
}

const Census& TileRasteriser::take_census() {
    auto* const copy = static_cast<std::byte*>(runs_copy_.mapped);
    Census found = {};
    std::memcpy(&found, copy, sizeof found);
    // Memory that the device writes can be slow to read, so it is read once.
    const auto* const words = reinterpret_cast<const std::uint32_t*>(copy + sizeof found);
    const std::vector<std::uint32_t> shades(words + part_.runs,
                                            words + part_.runs + count_runs(found.splats));
    std::vector<std::uint32_t> runs(words, words + count_visible_runs(shades));
    run_starts_.assign(1, 0);
    for (std::uint32_t& pairs : runs) {
        const std::uint64_t start = run_starts_.back();
        run_starts_.push_back(start + std::exchange(pairs, static_cast<std::uint32_t>(start)));
    }
    std::ranges::copy(runs, reinterpret_cast<std::uint32_t*>(copy + sizeof found));
    has_lists_ = false;
    return census_ = found;
}

void TileRasteriser::reserve_pixels(std::uint32_t variant, std::size_t layers) {
    const std::size_t pixels = std::size_t{count_tiles()} * glsl::splats::tile_pixels;
    const std::size_t light_bytes =
        (variant & glsl::splats::shows_ellipsoids) != 0 ? 0 : 16 * pixels;
    pixels_.reserve(light_bytes + ((variant & glsl::splats::picks) != 0 ? 8 * pixels : 0));
    rounds_.reserve(16 * std::size_t{count_rounds()});
    owners_.reserve(8 * layers);
    part_.rounds_address = glsl::split_address(rounds_.address());
    part_.pixels_address = glsl::split_address(pixels_.address());
    part_.picks_address = glsl::split_address(pixels_.address() + light_bytes);
    part_.owners_address = glsl::split_address(owners_.address());
}

void TileRasteriser::blend(const DrawContext& context, const ShaderInputs& inputs,
                           std::uint32_t variant, std::span<const glm::uvec2> owners) {
    barrier(context.commands, splat_work, splat_work);
    part_.owners = static_cast<std::uint32_t>(owners.size());
    vkCmdUpdateBuffer(context.commands, owners_.handle(), 0, owners.size_bytes(), owners.data());
    // This clears the tiles' states and their lists' starts, and keeps the number of pairs.
    vkCmdFillBuffer(context.commands, records_.handle(), VkDeviceSize{8} * part_.first_tile,
                    VkDeviceSize{8} * (count_tiles() + 1), 0);
    const VkBufferCopy starts = {sizeof(Census), sizeof(Census),
                                 4 * std::max<std::size_t>(run_starts_.size() - 1, 1)};
    vkCmdCopyBuffer(context.commands, runs_copy_.handle.get(), runs_.handle(), 1, &starts);
    barrier(context.commands, accesses::copying, splat_work);
    // With nothing in view it still takes every step, so that no pipeline is built later.
    for (std::uint64_t first = 0; first == 0 || first < run_starts_.back(); first += part_pairs_) {
        if (!has_lists_) {
            list_part(context, inputs, variant, first);
        }
        blend_part(context, inputs, variant);
    }
    has_lists_ = part_pairs_ >= run_starts_.back();
}

void TileRasteriser::list_part(const DrawContext& context, const ShaderInputs& inputs,
                               std::uint32_t variant, std::uint64_t first_pair) {
    const std::uint64_t end = std::min(first_pair + part_pairs_, run_starts_.back());
    const auto first_run = std::ranges::upper_bound(run_starts_, first_pair) - 1;
    part_.first_run = static_cast<std::uint32_t>(first_run - run_starts_.begin());
    part_.runs = static_cast<std::uint32_t>(std::ranges::lower_bound(run_starts_, end) - first_run);
    part_.first_pair = static_cast<std::uint32_t>(first_pair);
    part_.pairs = static_cast<std::uint32_t>(end - first_pair);
    const VkDeviceAddress counts = records_.address() + VkDeviceAddress{8} * (part_.first_tile - 1);
    const RadixSort by_tile = {
        .entries = part_.first_unsorted,
        .spare = part_.first_unsorted + part_pairs_,
        .table = sort_table_.address(),
        .kept = counts,
        .count = part_.pairs,
        .key_bytes = static_cast<std::uint32_t>(std::bit_width(count_tiles()) + 7) / 8,
        .limit = counts + 4};
    part_.first_sorted = by_tile.sorted();

    context.commands.make_room(4.0 * part_.pairs);
    push(context.commands, context.pipelines.layout(), part_);
    inputs.dispatch(
        context, spirv::list_tiles_comp, accesses::computing,
        in_rows(part_.pairs / (glsl::splats::splat_threads * glsl::splats::pairs_of_a_thread) + 1),
        variant & glsl::splats::shows_ellipsoids);
    by_tile.record(context, inputs, gpu_.is_cpu());
}

void TileRasteriser::blend_part(const DrawContext& context, const ShaderInputs& inputs,
                                std::uint32_t variant) {
    context.commands.make_room(32.0 * part_.pairs);
    vkCmdFillBuffer(context.commands, rounds_.handle(), 0, rounds_.bytes(), 0);
    barrier(context.commands, accesses::copying, splat_work);
    push(context.commands, context.pipelines.layout(), part_);
    inputs.dispatch(context, spirv::find_lists_comp, splat_work,
                    in_rows(count_tiles() / glsl::splats::splat_threads + 1), 0);

    const bool is_solid = (variant & glsl::splats::shows_ellipsoids) != 0;
    const std::uint32_t pixels_of_a_thread = context.is_translucent && !is_solid ? 1
                                             : gpu_.is_cpu()                     ? 16
                                                                                 : 4;
    const std::uint32_t used = glsl::splats::shows_depth | glsl::splats::shows_ellipsoids |
                               glsl::splats::picks | glsl::splats::meets_depths;
    inputs.bind_compute(context, spirv::blend_tiles_comp, variant & used,
                        glsl::splats::tile_pixels / pixels_of_a_thread);
    for (part_.earlier_rounds = 0; part_.earlier_rounds < count_rounds(); ++part_.earlier_rounds) {
        push(context.commands, context.pipelines.layout(), part_);
        vkCmdDispatchIndirect(context.commands, rounds_.handle(),
                              VkDeviceSize{16} * part_.earlier_rounds);
        barrier(context.commands, splat_work, splat_work);
    }
}

} // namespace transom::present
