// Where the pictures of a batch lie. It is plain logic, and all lengths are in cells.
//
// The grid's shape depends only on how many pictures there are, and its gaps are a share of their
// size. So two batches of different resolutions line up in linked panels.
#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <cstdint>
#include <optional>

namespace transom::present {

/// A single image is a batch of one.
class BatchGrid {
public:
    BatchGrid() = default;
    /// Zero columns make it about square.
    BatchGrid(glm::uvec2 picture, std::uint32_t count, std::uint32_t columns);

    [[nodiscard]] std::uint32_t count() const noexcept { return count_; }
    [[nodiscard]] std::uint32_t columns() const noexcept { return columns_; }
    /// From one picture to the next.
    [[nodiscard]] glm::dvec2 pitch() const noexcept;
    /// Of all pictures, with the gaps between them.
    [[nodiscard]] glm::dvec2 size() const noexcept;
    /// The column, the row and the picture. Nothing in a gap, or outside.
    [[nodiscard]] std::optional<glm::uvec3> cell_at(glm::dvec2 place) const noexcept;

private:
    glm::dvec2 picture_ = {1, 1};
    std::uint32_t count_ = 1;
    std::uint32_t columns_ = 1;
};

} // namespace transom::present
