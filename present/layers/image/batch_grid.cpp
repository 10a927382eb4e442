#include "present/layers/image/batch_grid.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <cmath>

namespace transom::present {

BatchGrid::BatchGrid(glm::uvec2 picture, std::uint32_t count, std::uint32_t columns)
    : picture_(picture), count_(count),
      columns_(columns > 0 ? std::min(columns, count)
                           : static_cast<std::uint32_t>(std::ceil(std::sqrt(count)))) {}

glm::dvec2 BatchGrid::pitch() const noexcept {
    return picture_ + std::min(picture_.x, picture_.y) / 16;
}

glm::dvec2 BatchGrid::size() const noexcept {
    const std::uint32_t last_row = (count_ - 1) / columns_;
    return glm::dvec2(columns_ - 1, last_row) * pitch() + picture_;
}

std::optional<glm::uvec3> BatchGrid::cell_at(glm::dvec2 place) const noexcept {
    const glm::dvec2 among = glm::floor(place / pitch());
    const glm::dvec2 within = place - among * pitch();
    const double picture = among.y * columns_ + among.x;
    const bool is_inside = among.x >= 0 && among.y >= 0 && among.x < columns_ && picture < count_ &&
                           within.x < picture_.x && within.y < picture_.y;
    return is_inside ? std::optional(glm::uvec3(within, picture)) : std::nullopt;
}

} // namespace transom::present
