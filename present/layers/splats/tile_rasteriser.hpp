// Sorts splats that have been projected, and blends them tile by tile:
//
// 1. In an inquiry, the splats are sorted by depth, and count_tiles.comp counts the pairs of a
//    splat and a tile that it may touch. Splats that cover the whole panel can prove that every
//    pixel has ended at some depth. The pairs behind that are left out.
// 2. Those can be any number, so the host cuts them into parts that fit one buffer. The parts
//    follow each other in depth, and may begin and end inside a splat.
// 3. For each part, list_tiles.comp writes the pairs, and a stable sort by tile turns them into a
//    list for each tile. blend_tiles.comp adds those to the pixels. A tile that has become opaque
//    gets no pairs in later parts, and once all have, those list and sort nothing.
#pragma once

#include "present/layers/common/scratch_buffer.hpp"
#include "present/layers/common/shader_inputs.hpp"
#include "present/layers/splats/parameters.h"
#include "present/layers/splats/radix_sort.hpp"

#include <span>

namespace transom::present {

class TileRasteriser {
public:
    explicit TileRasteriser(const VulkanDevice& gpu);

    // For each new view, in this order.
    /// Makes room for what project.comp writes.
    void reserve(std::uint32_t splats, std::uint32_t footprint_records, glm::uvec2 panel);
    /// Step 1. The census gets the depths at those shares of the splats.
    void sort(const DrawContext& context, const ShaderInputs& inputs, std::uint32_t variant,
              glm::vec2 shares);
    /// Step 2, once the inquiry has run.
    const glsl::splats::Census& take_census();

    /// Before a picture's first command.
    void reserve_pixels(std::uint32_t variant, std::size_t layers);
    /// Step 3, for each pass. `owners` has each layer's first splat and its `layer_bits`.
    void blend(const DrawContext& context, const ShaderInputs& inputs, std::uint32_t variant,
               std::span<const glm::uvec2> owners);

    [[nodiscard]] bool is_empty() const noexcept { return census_.splats == 0; }
    /// The push constants of blended.frag.
    [[nodiscard]] const glsl::splats::Part& constants() const noexcept { return part_; }

    [[nodiscard]] const ScratchBuffer& footprints() const noexcept { return footprints_; }
    [[nodiscard]] const ScratchBuffer& records() const noexcept { return records_; }
    [[nodiscard]] std::uint32_t first_rectangle() const noexcept { return 2 * splats_; }

private:
    [[nodiscard]] std::uint32_t count_tiles() const noexcept;
    [[nodiscard]] std::uint32_t count_rounds() const noexcept;
    void list_part(const DrawContext& context, const ShaderInputs& inputs, std::uint32_t variant,
                   std::uint64_t first_pair);
    void blend_part(const DrawContext& context, const ShaderInputs& inputs, std::uint32_t variant);

    const VulkanDevice& gpu_;
    ScratchBuffer footprints_;
    /// The entries and the sort's spare ones, the rectangles, a part's pairs and their spare ones,
    /// and the tiles.
    ScratchBuffer records_;
    ScratchBuffer sort_table_;
    /// The census with the runs' pairs, which the runs' starts later replace, and their shades.
    ScratchBuffer runs_;
    interop::Buffer runs_copy_;
    std::size_t copy_bytes_ = 0;
    /// Indirect dispatches.
    ScratchBuffer rounds_;
    ScratchBuffer pixels_;
    ScratchBuffer owners_;

    std::uint32_t splats_ = 0;
    glsl::splats::Census census_ = {};
    /// The first pair of each run, and then the number of all.
    std::vector<std::uint64_t> run_starts_;
    std::uint32_t part_pairs_ = 0;
    /// Whether there is one part, whose lists an earlier pass has made.
    bool has_lists_ = false;
    glsl::splats::Part part_ = {};
};

} // namespace transom::present
