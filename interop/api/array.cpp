#include "interop/access.hpp"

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
    return Access::state(*this)->name;
}

Element AnyArray::element() const {
    return Access::state(*this)->element;
}

Shape AnyArray::shape() const {
    const std::scoped_lock lock(Access::state(*this)->core->mutex);
    return state_->last().shape;
}

std::size_t AnyArray::count() const {
    const std::scoped_lock lock(Access::state(*this)->core->mutex);
    return state_->last().count;
}

unsigned AnyArray::levels() const {
    return Access::state(*this)->texture ? state_->texture->image.levels : 0;
}

View::View(const AnyArray& array) : array_(array), element_(array ? array.element() : Element{}) {}

View::View(const AnyArray& array, std::size_t offset, Element element)
    : array_(array), offset_(offset), element_(element) {
    const interop::ArrayState& state = *Access::state(array);
    if (!interop::is_valid(element) || offset > state.element.size ||
        element.size > state.element.size - offset) {
        throw state.error(fmt::format("a view of {} bytes at offset {} does not fit in its "
                                      "{}-byte elements",
                                      element.size, offset, state.element.size));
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
        if (part.element_.components != 1 || part.magnitude_ || state.is_texture) {
            throw state.error("a component must be one scalar of an array; pick one with member()");
        }
        if (part.element_.scalar != first.element_.scalar ||
            part.array_.shape() != first.array_.shape() ||
            state.element.size != first.array_.element().size) {
            throw state.error(fmt::format(
                "it is {} of {} in {} bytes, and \"{}\" is {} of {} in {}; a vector's components "
                "must be alike",
                to_string(part.array_.shape()), to_string(part.element_.scalar), state.element.size,
                first.array_.name(), to_string(first.array_.shape()),
                to_string(first.element_.scalar), first.array_.element().size));
        }
    }
    *this = first;
    element_.components = components.size();
    parts_ = std::move(components);
}

View View::magnitude() const {
    if (const auto& state = Access::state(array_); element_.scalar == Scalar::none) {
        throw state->error("a struct has no magnitude; pick a vector with member() first");
    }
    View view = *this;
    view.magnitude_ = true;
    return view;
}

} // namespace transom
