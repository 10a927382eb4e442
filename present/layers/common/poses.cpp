#include "present/layers/common/poses.hpp"

#include "interop/api/view_window.hpp"
#include "present/shader/spirv/layouts.hpp"

#include <algorithm>

namespace transom::present {
namespace {

View slice_from_end(const View& view, std::size_t later_axes, Slice slice) {
    std::vector<Slice> slices(view.shape().rank() - 1 - later_axes);
    slices.push_back(slice);
    return view.slice(std::move(slices));
}

/// For elements such as glm::mat4, `float[4][4]` and `float4[3]`, or a struct of one such.
std::vector<View> rows_in_elements(const View& view) {
    const std::optional<Layout>& whole = interop::element_layout(view.array());
    const Layout* layout = whole ? &*whole : nullptr;
    for (std::size_t at = view.offset();
         layout != nullptr && layout->kind == Layout::Kind::structure;) {
        const auto member = std::ranges::find_if(layout->members, [&](const Layout& each) {
            return each.offset <= at && at + view.element().size <= each.offset + each.size;
        });
        layout = member == layout->members.end() ? nullptr : &*member;
        at -= layout != nullptr ? layout->offset : 0;
    }
    if (layout == nullptr || layout->size != view.element().size) {
        return {};
    }
    Layout matrix = *layout;
    if (layout->kind == Layout::Kind::array) {
        const Layout& row = layout->members[0];
        const bool is_array = row.kind == Layout::Kind::array && row.members[0].rows == 1;
        matrix.scalar = is_array ? row.members[0].scalar : row.scalar;
        matrix.rows = layout->length;
        matrix.columns = is_array ? row.length : row.rows;
        matrix.row_major = true;
    }
    std::vector<View> rows;
    const std::size_t size = size_of(matrix.scalar);
    const bool fits = size > 0 && matrix.columns == 4 && (matrix.rows == 3 || matrix.rows == 4);
    for (std::size_t row = 0; fits && row < matrix.rows; ++row) {
        std::vector<View> numbers;
        numbers.reserve(4);
        for (std::size_t column = 0; column < 4; ++column) {
            numbers.push_back(interop::narrowed(view,
                                                matrix.row_major
                                                    ? row * matrix.stride + column * size
                                                    : column * matrix.stride + row * size,
                                                {size, matrix.scalar, 1}));
        }
        rows.emplace_back(std::move(numbers));
    }
    return rows;
}

} // namespace

std::size_t last_extent(const View& view) {
    const Shape shape = view.shape();
    return view.element().components > 1 ? view.element().components : shape[shape.rank() - 1];
}

View numbers_from(const View& view, std::size_t first, std::size_t count) {
    const Scalar scalar = view.element().scalar;
    if (view.element().components > 1) {
        return interop::narrowed(view, first * size_of(scalar),
                                 {count * size_of(scalar), scalar, count});
    }
    return slice_from_end(
        view, 0, {static_cast<std::ptrdiff_t>(first), static_cast<std::ptrdiff_t>(first + count)});
}

std::optional<PoseViews> poses_in(const View& view) {
    if (view.is_magnitude() || view.component_axis() || view.array().levels() > 0) {
        return std::nullopt;
    }
    const Shape shape = view.shape();
    if (view.element().scalar == Scalar::none) {
        PoseViews poses = {.rows = rows_in_elements(view), .count = shape.size()};
        return poses.rows.empty() ? std::nullopt : std::optional(poses);
    }
    const bool has_axis = view.element().components == 1;
    const std::size_t last = last_extent(view);
    PoseViews poses = {.has_axis = has_axis, .count = shape.size() / (has_axis ? last : 1)};
    const std::size_t outer_axes = shape.rank() - (has_axis ? 1 : 0);
    if (last == 7) {
        poses.positions = numbers_from(view, 0, 3);
        poses.quaternions = numbers_from(view, 3, 4);
    } else if (last == 12 || last == 16) {
        for (std::size_t first = 0; first < last; first += 4) {
            poses.rows.push_back(numbers_from(view, first, 4));
        }
    } else if (const std::size_t rows = outer_axes > 0 ? shape[outer_axes - 1] : 0;
               last == 4 && (rows == 3 || rows == 4)) {
        poses.count /= rows;
        for (std::size_t row = 0; row < rows; ++row) {
            poses.rows.push_back(
                slice_from_end(view, has_axis ? 1 : 0, static_cast<std::ptrdiff_t>(row)));
        }
    } else {
        return std::nullopt;
    }
    return poses;
}

} // namespace transom::present
