#pragma once

#include "present/layers/common/blocks.h"
#include "present/layers/common/grid.hpp"
#include "present/layers/common/scratch_buffer.hpp"

namespace transom::present {

/// A grid's knots on the device, as grid.glsl reads them.
class KnotTable {
public:
    explicit KnotTable(const VulkanDevice& gpu) : gpu_(gpu), table_(gpu) {}

    /// Each knot is stored less `shift`. Returns what the shaders are to be told.
    glsl::Knots plan(const Grid& grid, glm::dvec3 shift);
    /// Uploads what was planned, if it is new.
    void upload(const DrawContext& context);

    [[nodiscard]] const ScratchBuffer& buffer() const noexcept { return table_; }

private:
    const VulkanDevice& gpu_;
    ScratchBuffer table_;
    interop::Buffer staging_;
    std::size_t staging_bytes_ = 0;
    std::size_t pending_bytes_ = 0;
    std::optional<std::pair<Grid, glm::dvec3>> planned_;
    glsl::Knots knots_ = {};
};

} // namespace transom::present
