#include "base/wording.hpp"
#include "interop/api/access.hpp"
#include "interop/api/view_wording.hpp"

#include <fmt/format.h>

namespace transom {

using detail::Access;

const std::shared_ptr<interop::ArrayState>& Access::state(const AnyArray& array) {
    if (!array.state_) {
        throw Error("the array handle is empty; get one from bridge.array() or bridge.texture()");
    }
    return array.state_;
}

const std::string& AnyArray::name() const {
    return Access::state(*this)->name();
}

Element AnyArray::element() const {
    return Access::state(*this)->element();
}

Shape AnyArray::shape() const {
    return Access::state(*this)->shape();
}

std::size_t AnyArray::count() const {
    return Access::state(*this)->count();
}

unsigned AnyArray::levels() const {
    return Access::state(*this)->is_texture() ? state_->texture()->image.levels : 0;
}

View::View(const AnyArray& array) : array_(array), element_(array ? array.element() : Element{}) {}

View::View(const AnyArray& array, std::size_t offset, Element element)
    : array_(array), offset_(offset), element_(element) {
    const interop::ArrayState& state = *Access::state(array);
    if (!interop::is_valid(element) || offset > state.element().size ||
        element.size > state.element().size - offset) {
        throw state.error(fmt::format("a view of {} bytes at offset {} does not fit in its "
                                      "{}-byte elements",
                                      element.size, offset, state.element().size));
    }
}

View::View(std::vector<View> components) {
    if (components.size() < 2 || components.size() > 4) {
        throw Error(
            fmt::format("a vector has 2 to 4 components, and {} were given", components.size()));
    }
    const View first = components[0];
    for (const View& part : components) {
        const interop::ArrayState& state = *Access::state(part.array_);
        if (part.element_.components != 1 || part.magnitude_ || part.component_axis_ ||
            state.is_texture()) {
            throw state.error(fmt::format(
                "a component must be one scalar of an array; {}",
                base::worded("pick one with member()",
                             "give an array of numbers, or a field that is one number")));
        }
        if (part.element_.scalar != first.element_.scalar || part.shape() != first.shape() ||
            state.element().size != first.array_.element().size) {
            throw state.error(fmt::format(
                "one component is {}, with {}-byte elements, and the first, of \"{}\", is {}, with "
                "{}-byte ones; a vector's components must be alike",
                interop::worded(part, part.array_.shape()), state.element().size,
                first.array_.name(), interop::worded(first, first.array_.shape()),
                first.array_.element().size));
        }
    }
    *this = first;
    element_.components = components.size();
    parts_ = std::move(components);
}

View::View(View scalars, int axis) : View(std::move(scalars)) {
    const interop::ArrayState& state = *Access::state(array_);
    const Shape shape = this->shape();
    const auto refuse = [&](std::string_view why) {
        return state.error(fmt::format("it is {}; {}", interop::worded(*this, state.shape()), why));
    };
    if (element_.components != 1 || magnitude_ || component_axis_ || state.is_texture()) {
        throw refuse("only an array of scalars has its components along an axis");
    }
    const auto last = static_cast<int>(shape.rank()) - 1;
    if (last == 0) {
        throw refuse(fmt::format("it needs an axis besides that of the components, as in {}",
                                 base::worded_axes("3, n")));
    }
    if (axis != 0 && axis != -1 && axis != last) {
        throw refuse(fmt::format(
            "its components cannot lie along axis {}; give 0 for the first or -1 for the last",
            axis));
    }
    if (const std::size_t count = shape[axis == 0 ? 0 : shape.rank() - 1]; count < 2 || count > 4) {
        throw refuse(
            fmt::format("a vector has 2 to 4 components, and axis {} has {}", axis, count));
    }
    component_axis_ = axis == 0 ? 0 : -1;
}

View View::magnitude() const {
    if (const auto& state = Access::state(array_); element_.scalar == Scalar::none) {
        throw state->error(fmt::format(
            "a struct has no magnitude; pick a vector first, {}",
            base::worded("with member()", "as in transom.magnitude(array['velocity'])")));
    }
    View view = *this;
    view.magnitude_ = true;
    return view;
}

} // namespace transom
