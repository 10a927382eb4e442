#pragma once

#include <transom/array.hpp>
#include <transom/layout.hpp>

#include <vector>

namespace transom::interop {

/// The elements that a view's slices and order of axes pick from an array of one shape.
struct Window {
    struct Axis {
        std::size_t extent;
        /// The array's axis that it runs along, and how many indices of that one step takes.
        std::size_t source;
        std::ptrdiff_t step;
    };

    /// The array's index of the first element.
    std::vector<std::size_t> first;
    /// Slowest first. There is at least one.
    std::vector<Axis> axes;

    [[nodiscard]] Shape shape() const {
        Shape extents;
        for (const Axis& axis : axes) {
            extents.append(axis.extent);
        }
        return extents;
    }
};

/// Throws if the view does not suit that shape of its array.
TRANSOM_API Window window_of(const View& view, const Shape& whole);

/// The same elements, but of each only the `element` that starts `offset` bytes into the view's.
TRANSOM_API View narrowed(const View& view, std::size_t offset, Element element);

/// What is known of the members of an array's elements.
TRANSOM_API const std::optional<Layout>& element_layout(const AnyArray& array);

} // namespace transom::interop
