#include "interop/api/view_wording.hpp"

#include "base/wording.hpp"
#include "interop/api/access.hpp"
#include "interop/api/view_window.hpp"

#include <fmt/format.h>

namespace transom::interop {

std::string worded(const View& view, const Shape& whole) {
    const Element element = view.element();
    Shape shape = window_of(view, whole).shape();
    if (base::language() == base::Language::cpp) {
        return fmt::format("{} of {}", base::worded(shape), base::worded(element));
    }
    // NumPy has no vector types: the components are one more axis.
    if (element.components > 1 && shape.rank() < Shape::max_rank) {
        shape.append(element.components);
    }
    const std::optional<Layout>& layout = detail::Access::state(view.array())->layout();
    const std::string_view dtype =
        layout && layout->type_name == "bool" ? "bool" : base::worded(element.scalar);
    return fmt::format("{}{} {} array of shape {}", view.is_magnitude() ? "the magnitude of " : "",
                       dtype.starts_with('i') ? "an" : "a", dtype, base::worded(shape));
}

} // namespace transom::interop
