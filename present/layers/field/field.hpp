#pragma once

#include "interop/memory.hpp"
#include "present/layers/field/grid.hpp"
#include "present/layers/layer.hpp"
#include "present/program/feeder.hpp"

#include <optional>

namespace transom::present {

/// `Field` in field.glsl.
struct FieldConstants {
    VkDeviceAddress cells;
    VkDeviceAddress scale;
    std::uint32_t columns;
    std::uint32_t rows;
    std::uint32_t cell_step;
    std::uint32_t live_cells;
    float low;
    float high;
    float unused[2];
};

/// The part of a painter that reads a 2D field and maps its values to colours.
class Field {
public:
    /// With a program, it draws with that.
    Field(const Gpu& gpu, const FieldOptions& options, Program* coloring);

    /// Follows the leased shape and count, and finds the range where it is not fixed.
    void prepare(const Scene& scene);
    /// Binds the coloring's pipeline or else the usual one, and returns the layout to push to.
    [[nodiscard]] const PipelineLayout& bind(const Scene& scene, const Graphics& usual) const;

    // As of `prepare`.
    [[nodiscard]] const Grid& grid() const noexcept { return grid_; }
    [[nodiscard]] const Constants& variant() const noexcept { return variant_; }
    [[nodiscard]] const FieldConstants& constants() const noexcept { return constants_; }
    [[nodiscard]] bool reads_texture() const noexcept { return reads_texture_; }

private:
    void point_set_at(const Scene& scene, const vulkan::Leased& texture);
    void bind_texture(const Scene& scene, VkPipelineBindPoint point) const;
    void find_range(const Scene& scene);

    const Gpu& gpu_;
    const FieldOptions& options_;
    /// `Scale` in field.glsl: the range that was found, and the colormap.
    interop::Buffer scale_;
    bool uploaded_ = false;
    std::optional<std::uint64_t> ranged_frame_;
    std::optional<DescriptorSet> set_;
    std::optional<Feeder> coloring_;

    Grid grid_ = {};
    Constants variant_ = {};
    FieldConstants constants_ = {};
    bool reads_texture_ = false;
};

} // namespace transom::present
