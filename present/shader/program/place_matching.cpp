#include "present/shader/program/place_matching.hpp"

#include "present/shader/program/view_block.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace transom::present {
namespace {

bool is_bindable(const ShaderResource& resource) {
    return resource.kind != ShaderResource::Kind::push &&
           resource.kind != ShaderResource::Kind::sampler && resource.set != ViewBlock::set;
}

bool has_glsl_stage(const Shader& shader) {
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

Place place_of(const ShaderResource& resource) {
    const Layout& layout = resource.layout;
    const std::string& name = !layout.name.empty()         ? layout.name
                              : layout.members.size() == 1 ? layout.members[0].name
                                                           : layout.type_name;
    return name.empty() ? Place(resource.set, resource.binding) : Place(name);
}

Place place_of(const Varying& input) {
    return input.layout.name.empty() ? location(input.location) : Place(input.layout.name);
}

bool matches(const Place& place, const ShaderResource& resource) {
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

bool matches(const Place& place, const Varying& input) {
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
            found = found || matches(place, part);
            const std::string name = describe(place_of(part));
            // glslang numbers each stage's blocks from zero where the source gives no binding, so
            // one number can mean different blocks in two stages.
            if (place.binding && matches(place, part) && !place_of(part).name.empty()) {
                if (!meant.empty() && meant != name && has_glsl_stage(spec.shader)) {
                    throw Error(fmt::format("{} is both {} and {}; give each a binding of its own, "
                                            "or bind by name",
                                            describe(place), meant, name));
                }
                meant = name;
            }
            all += all.find(name) != std::string::npos ? "" : (all.empty() ? "" : "; ") + name;
        };
        for (const std::optional<Module>& module : modules) {
            for (const ShaderResource& resource : module ? std::span(module->reflection.resources)
                                                         : std::span<const ShaderResource>()) {
                if (is_bindable(resource)) {
                    consider(resource);
                }
                // An array may be given only to fill in a "<name>_shape" member.
                found = found || std::ranges::count(resource.layout.members, place.name + "_shape",
                                                    &Layout::name) > 0;
            }
        }
        if (const std::optional<Module>& vertex = modules[Interface::vertex]) {
            std::ranges::for_each(vertex->reflection.inputs, consider);
        }
        if (!found && !place.name.starts_with(builtin_prefix)) {
            throw Error(fmt::format("its shaders have nothing at {}; they have {}", describe(place),
                                    all.empty() ? "no buffer, texture or vertex input" : all));
        }
    };
    std::ranges::for_each(spec.shader.arrays, check, &Binding::place);
    std::ranges::for_each(spec.shader.scratch, check, &Scratch::place);
}

} // namespace transom::present
