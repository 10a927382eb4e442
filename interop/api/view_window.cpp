#include "interop/api/view_window.hpp"

#include "base/wording.hpp"
#include "interop/api/access.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

namespace transom {
namespace {

using interop::Window;

/// Each of the next two returns what is wrong, or nothing.
std::string apply_slices(Window& window, std::vector<Slice> slices) {
    if (slices.size() > window.axes.size()) {
        return fmt::format("it has no {} axes to slice", slices.size());
    }
    slices.resize(window.axes.size());
    std::vector<Window::Axis> kept;
    for (std::size_t which = 0; which < window.axes.size(); ++which) {
        const Window::Axis axis = window.axes[which];
        const Slice& slice = slices[which];
        const auto extent = static_cast<std::ptrdiff_t>(axis.extent);
        const std::ptrdiff_t step = std::clamp(slice.step, -extent - 1, extent + 1);
        if (step == 0) {
            return fmt::format("the slice of axis {} has a step of 0; give any other", which);
        }
        const auto from_start = [&](std::ptrdiff_t at) { return at < 0 ? at + extent : at; };
        const std::ptrdiff_t least = step > 0 ? 0 : -1;
        const auto bound = [&](const std::optional<std::ptrdiff_t>& at, bool is_low) {
            return at ? std::clamp(from_start(*at), least, least + extent)
                      : least + (is_low ? 0 : extent);
        };
        std::ptrdiff_t start = bound(slice.start, step > 0);
        if (slice.is_index) {
            start = from_start(slice.start.value_or(0));
            if (start < 0 || start >= extent) {
                return fmt::format("axis {} has no index {}", which, slice.start.value_or(0));
            }
        } else {
            const std::ptrdiff_t count =
                (bound(slice.stop, step < 0) - start + step + (step > 0 ? -1 : 1)) / step;
            if (count <= 0) {
                return fmt::format("the slice of axis {} leaves none of it; widen it", which);
            }
            kept.push_back({static_cast<std::size_t>(count), axis.source,
                            count > 1 ? axis.step * step : axis.step});
        }
        window.first[axis.source] += static_cast<std::size_t>(start * axis.step);
    }
    window.axes = kept.empty() ? std::vector<Window::Axis>{{1, 0, 1}} : kept;
    return {};
}

std::string apply_order(Window& window, const std::vector<int>& order) {
    std::vector<int> all(window.axes.size());
    std::iota(all.begin(), all.end(), 0);
    if (!std::ranges::is_permutation(order, all)) {
        return fmt::format("its axes cannot have the order {}; name each of {} once",
                           fmt::join(order, ", "), fmt::join(all, ", "));
    }
    const std::vector<Window::Axis> before = window.axes;
    std::ranges::transform(order, window.axes.begin(),
                           [&](int axis) { return before[static_cast<std::size_t>(axis)]; });
    return {};
}

} // namespace

Window interop::window_of(const View& view, const Shape& whole) {
    Window window = {.first = std::vector<std::size_t>(whole.rank())};
    for (std::size_t axis = 0; axis < whole.rank(); ++axis) {
        window.axes.push_back({whole[axis], axis, 1});
    }
    for (const auto& step : detail::Access::steps(view)) {
        const std::string fault = step.order.empty() ? apply_slices(window, step.slices)
                                                     : apply_order(window, step.order);
        if (!fault.empty()) {
            throw detail::Access::state(view.array())
                ->error(fmt::format("a view of it has the shape {}; {}",
                                    base::worded(window.shape()), fault));
        }
    }
    return window;
}

View interop::narrowed(const View& view, std::size_t offset, Element element) {
    View part(view.array(), view.offset() + offset, element);
    detail::Access::steps(part) = detail::Access::steps(view);
    return part;
}

const std::optional<Layout>& interop::element_layout(const AnyArray& array) {
    return detail::Access::state(array)->layout();
}

Shape View::shape() const {
    return steps_.empty() ? array_.shape() : interop::window_of(*this, array_.shape()).shape();
}

View View::with(const Step& step) const {
    if (const auto& state = detail::Access::state(array_); state->is_texture()) {
        throw state->error("a texture is read whole; use an array, or an image's region");
    }
    View view = *this;
    view.steps_.push_back(step);
    for (View& part : view.parts_) {
        part.steps_.push_back(step);
    }
    std::ignore = view.shape();
    return view;
}

View View::slice(std::vector<Slice> slices) const {
    if (component_axis_ && slices.size() >= shape().rank()) {
        throw detail::Access::state(array_)->error(fmt::format(
            "a view of it has no {} axes to slice, besides that of its components", slices.size()));
    }
    if (component_axis_ == 0) {
        slices.emplace(slices.begin());
    }
    return with({.slices = std::move(slices)});
}

View View::interior(std::size_t ghosts) const {
    const Shape all = shape();
    const bool has_components =
        component_axis_ || (element_.components == 1 && all.rank() > 1 && all[all.rank() - 1] <= 4);
    const auto layers = static_cast<std::ptrdiff_t>(std::min<std::size_t>(ghosts, PTRDIFF_MAX));
    return slice(std::vector<Slice>(all.rank() - (has_components ? 1 : 0),
                                    ghosts > 0 ? Slice(layers, -layers) : Slice()));
}

View View::transposed(std::vector<int> order) const {
    const int axes = static_cast<int>(shape().rank()) - (component_axis_ ? 1 : 0);
    if (order.empty()) {
        order.resize(static_cast<std::size_t>(axes));
        std::iota(order.rbegin(), order.rend(), 0);
    }
    if (component_axis_ == 0) {
        for (int& axis : order) {
            axis = std::min(axis, axes) + 1;
        }
        order.insert(order.begin(), 0);
    } else if (component_axis_) {
        order.push_back(axes);
    }
    return with({.order = std::move(order)});
}

} // namespace transom
