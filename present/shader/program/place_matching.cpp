#include "present/program/places.hpp"

#include "present/program/view_block.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace transom::present {
namespace {

bool is_bindable(const Resource& resource) {
    return resource.kind != Resource::Kind::push && resource.kind != Resource::Kind::sampler &&
           resource.set != ViewBlock::set;
}

bool numbers_by_itself(const Shader& shader) {
    return std::ranges::any_of(std::array{&shader.vertex, &shader.fragment, &shader.compute},
                               [](const ShaderSource* source) {
                                   return *source && source->kind() != ShaderSource::Kind::spirv &&
                                          !source->text().ends_with(".spv");
                               });
}

} // namespace

std::string describe(const Place& place) {
    return place.location ? fmt::format("location {}", *place.location)
           : place.binding
               ? fmt::format("set {}, binding {}", place.set.value_or(0), *place.binding)
               : fmt::format("\"{}\"", place.name);
}

Place place_of(const Resource& resource) {
    const Layout& layout = resource.layout;
    const std::string& name = !layout.name.empty()         ? layout.name
                              : layout.members.size() == 1 ? layout.members[0].name
                                                           : layout.type_name;
    return name.empty() ? Place(resource.set, resource.binding) : Place(name);
}

Place place_of(const Varying& input) {
    return input.layout.name.empty() ? location(input.location) : Place(input.layout.name);
}

bool means(const Place& place, const Resource& resource) {
    const Layout& layout = resource.layout;
    if (!is_bindable(resource) || place.location) {
        return false;
    }
    if (place.binding) {
        return place.set.value_or(0) == resource.set && place.binding == resource.binding;
    }
    return !place.name.empty() &&
           (place.name == layout.name || place.name == layout.type_name ||
            (layout.members.size() == 1 && place.name == layout.members[0].name));
}

bool means(const Place& place, const Varying& input) {
    // DXC and Slang qualify an input's name: "in.var.POSITION", "input.position".
    return place.location ? place.location == input.location
                          : !place.name.empty() && (input.layout.name == place.name ||
                                                    input.layout.name.ends_with("." + place.name));
}

void check_places(const ProgramSpec& spec, const Modules& modules) {
    const auto check = [&](const Place& place) {
        std::string all;
        bool found = false;
        std::string meant;
        const auto consider = [&](const auto& part) {
            found = found || means(place, part);
            const std::string name = describe(place_of(part));
            // Each stage's blocks that have no number are numbered from zero.
            if (place.binding && means(place, part) && !place_of(part).name.empty()) {
                if (!meant.empty() && meant != name && numbers_by_itself(spec.shader)) {
                    throw Error(fmt::format("{} is both {} and {}; give each a binding of its own, "
                                            "or bind by name",
                                            describe(place), meant, name));
                }
                meant = name;
            }
            all += all.find(name) != std::string::npos ? "" : (all.empty() ? "" : "; ") + name;
        };
        for (const std::optional<Module>& module : modules) {
            for (const Resource& resource :
                 module ? std::span(module->reflection.resources) : std::span<const Resource>()) {
                if (is_bindable(resource)) {
                    consider(resource);
                }
                // An array may be there for its shape alone.
                found = found || std::ranges::count(resource.layout.members, place.name + "_shape",
                                                    &Layout::name) > 0;
            }
        }
        if (const std::optional<Module>& vertex = modules[Interface::vertex]) {
            std::ranges::for_each(vertex->reflection.inputs, consider);
        }
        if (!found && !place.name.starts_with(own_prefix)) {
            throw Error(fmt::format("its shaders have nothing at {}; they have {}", describe(place),
                                    all.empty() ? "no buffer, texture or vertex input" : all));
        }
    };
    std::ranges::for_each(spec.shader.arrays, check, &Binding::place);
    std::ranges::for_each(spec.shader.scratch, check, &Scratch::place);
}

} // namespace transom::present
