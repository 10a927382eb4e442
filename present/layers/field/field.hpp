#pragma once

#include "interop/memory.hpp"
#include "present/layers/field/grid.hpp"
#include "present/layers/layer.hpp"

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
    Field(const Gpu& gpu, const FieldOptions& options);

    /// Follows the leased shape and count, and finds the range where it is not fixed.
    void prepare(const Scene& scene);
    /// Binds the texture, if the field is one.
    void bind(const Scene& scene, VkPipelineBindPoint point) const;

    // As of `prepare`.
    [[nodiscard]] const Grid& grid() const noexcept { return grid_; }
    [[nodiscard]] const Constants& variant() const noexcept { return variant_; }
    [[nodiscard]] const FieldConstants& constants() const noexcept { return constants_; }
    [[nodiscard]] bool reads_texture() const noexcept { return reads_texture_; }

private:
    void point_set_at(const Scene& scene, const vulkan::Leased& texture);
    void find_range(const Scene& scene);

    const Gpu& gpu_;
    const FieldOptions& options_;
    /// `Scale` in field.glsl: the range that was found, and the colormap.
    interop::Buffer scale_;
    bool uploaded_ = false;
    std::optional<std::uint64_t> ranged_frame_;
    Owned<VkDescriptorPool, vkDestroyDescriptorPool> pool_;
    VkDescriptorSet set_ = VK_NULL_HANDLE;

    Grid grid_ = {};
    Constants variant_ = {};
    FieldConstants constants_ = {};
    bool reads_texture_ = false;
};

} // namespace transom::present
