#pragma once

#include <transom/array.hpp>

#include <array>
#include <optional>
#include <utility>

namespace transom {

/// An affine map from a layer's own coordinates to the world's. A matrix acts on column vectors, so
/// its last column is the translation, and its last row is 0, 0, 0, 1.
struct Transform {
    /// Row by row.
    using Matrix = std::array<std::array<double, 4>, 4>;

    Transform() = default;
    /// Numbers that a kernel can write: `{4, 4}`, `{3, 4}`, one element that is such a matrix, or
    /// seven, which are a position and then a quaternion's x, y, z and w.
    Transform(View numbers) : view(std::move(numbers)) {}
    Transform(const AnyArray& numbers) : view(numbers) {}
    Transform(const Matrix& fixed) : matrix(fixed) {}

    View view = {};
    std::optional<Matrix> matrix = std::nullopt;
};

} // namespace transom
