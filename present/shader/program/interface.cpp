// Linking as a whole, and the parameters.
#include "present/program/interface.hpp"

#include "present/program/places.hpp"
#include "present/program/values.hpp"
#include "present/program/view_block.hpp"
#include "present/spirv/layouts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace transom::present {
namespace {

constexpr std::size_t most_knobs = 4096;

/// The array's own name, and all that its block answers to.
bool is_called(const Interface& interface, const Binding& binding, const std::string& name) {
    bool found = name == binding.place.name || name == binding.view.array().name();
    for (const std::optional<LinkedStage>& stage : interface.stages) {
        found = found || (stage && std::ranges::any_of(stage->module.reflection.resources,
                                                       [&](const Resource& resource) {
                                                           return means(binding.place, resource) &&
                                                                  means(name, resource);
                                                       }));
    }
    return found;
}

/// Whether another block of the same stage has a member of the same name as one of this one's.
bool shares_a_name(const Interface& interface, const Resource& block) {
    for (const std::optional<LinkedStage>& stage : interface.stages) {
        const auto all =
            stage ? std::span(stage->module.reflection.resources) : std::span<const Resource>();
        if (std::ranges::none_of(all, [&](const Resource& each) { return &each == &block; })) {
            continue;
        }
        return std::ranges::any_of(all, [&](const Resource& other) {
            return &other != &block && other.kind != Resource::Kind::storage &&
                   other.set != ViewBlock::set &&
                   std::ranges::find_first_of(block.layout.members, other.layout.members, {},
                                              &Layout::name,
                                              &Layout::name) != block.layout.members.end();
        });
    }
    return false;
}

void add_knob(const ProgramSpec& spec, const std::string& name, Layout place, bool is_constant,
              Interface& interface) {
    const std::vector<Binding>& arrays = spec.shader.arrays;
    for (std::size_t index = 0; index < arrays.size() && !is_constant; ++index) {
        constexpr std::string_view suffix = "_shape";
        if (name.ends_with(suffix) &&
            is_called(interface, arrays[index], name.substr(0, name.size() - suffix.size()))) {
            if (!is_plain(place) || size_of(place.scalar) < 4) {
                throw Error(fmt::format("\"{}\" takes an array's shape, so it must be a uvec or "
                                        "the like, and not {}",
                                        name, with_article(place)));
            }
            interface.shapes.emplace_back(index, std::move(place));
            return;
        }
    }
    if (innermost(place).type_name == "pointer") {
        throw Error(fmt::format("the parameter \"{}\" is a pointer, which nothing can set; bind "
                                "the array as a storage buffer",
                                name));
    }
    const auto known = std::ranges::find(interface.knobs, name, &Knob::name);
    if (known == interface.knobs.end()) {
        if (interface.knobs.size() == most_knobs) {
            throw Error(fmt::format("it has more than {} parameters; bind an array to its largest "
                                    "block",
                                    most_knobs));
        }
        interface.knobs.push_back({name, {std::move(place)}, is_constant});
    } else if (to_string(known->places[0]) == to_string(place)) {
        known->places.push_back(std::move(place));
        known->is_constant = known->is_constant || is_constant;
    } else {
        throw Error(fmt::format("the parameter \"{}\" is {} in one place and {} in another; "
                                "rename one",
                                name, with_article(known->places[0]), with_article(place)));
    }
}

void add_member(const ProgramSpec& spec, const std::string& name, Layout member, std::size_t start,
                Interface& interface) {
    member.offset += start;
    if (!is_struct(innermost(member))) {
        add_knob(spec, name, std::move(member), false, interface);
        return;
    }
    for (std::size_t index = 0; index < member.length; ++index) {
        add_member(spec, fmt::format("{}[{}]", name, index), member.members[0],
                   member.offset + index * member.stride, interface);
    }
    for (std::size_t index = 0; is_struct(member) && index < member.members.size(); ++index) {
        const Layout& inner = member.members[index];
        if (!inner.name.starts_with(own_prefix) && !inner.name.starts_with("padding_at_")) {
            add_member(spec,
                       fmt::format("{}{}{}", name, name.empty() ? "" : ".",
                                   inner.name.empty() ? std::to_string(index) : inner.name),
                       inner, member.offset, interface);
        }
    }
}

/// The vertex and the fragment shader get the same push constants.
void check_shared_push(const Interface& interface) {
    std::vector<std::tuple<std::size_t, std::size_t, std::string>> pushed;
    const auto note = [&](const Layout& place) {
        if (place.offset < interface.push_bytes) {
            pushed.emplace_back(place.offset, place.offset + place.size, place.name);
        }
    };
    for (const Knob& knob : interface.knobs) {
        std::ranges::for_each(knob.places, note);
    }
    for (const auto& [array, place] : interface.shapes) {
        note(place);
    }
    std::ranges::sort(pushed);
    for (std::size_t index = 1; index < pushed.size(); ++index) {
        const auto& [start, end, name] = pushed[index - 1];
        const auto& [next_start, next_end, next_name] = pushed[index];
        if (next_start < end && pushed[index - 1] != pushed[index]) {
            throw Error(fmt::format("the push constants \"{}\" and \"{}\" overlap at byte {}; "
                                    "declare one block for both stages, or use uniform blocks",
                                    name, next_name, next_start));
        }
    }
}

void link_push_constants(const interop::Gpu& gpu, const ProgramSpec& spec, Interface& interface) {
    const std::uint32_t limit = gpu.limits().maxPushConstantsSize;
    std::vector<std::pair<const Resource*, bool>> blocks;
    for (const std::optional<LinkedStage>& stage : interface.stages) {
        for (const Resource& block :
             stage ? std::span(stage->module.reflection.resources) : std::span<const Resource>()) {
            if (block.kind != Resource::Kind::push) {
                continue;
            }
            if (block.layout.size > limit) {
                throw Error(fmt::format("its push constants take {} bytes, and this device has "
                                        "{}; make them a uniform block",
                                        block.layout.size, limit));
            }
            interface.push_bytes = std::max(
                interface.push_bytes, static_cast<std::uint32_t>(round_up(block.layout.size, 4)));
            blocks.emplace_back(&block, &stage == &interface.stages[Interface::compute]);
        }
    }
    interface.reserve(std::size_t{2} * interface.push_bytes);
    for (const auto& [block, is_compute] : blocks) {
        add_knobs(spec, *block, is_compute ? interface.push_bytes : 0, interface);
    }
    check_shared_push(interface);
}

void link_constants(const ProgramSpec& spec, LinkedStage& stage, Interface& interface) {
    const std::vector<Constant>& constants = stage.module.reflection.constants;
    stage.constants_at = interface.reserve(8 * constants.size());
    for (std::size_t index = 0; index < constants.size(); ++index) {
        Layout place = constants[index].layout;
        place.offset = stage.constants_at + 8 * index;
        std::memcpy(&interface.memory[place.offset], &constants[index].bits, 8);
        const std::string name =
            place.name.empty() ? fmt::format("constant_{}", constants[index].number) : place.name;
        if (!name.starts_with(own_prefix)) {
            add_knob(spec, name, std::move(place), true, interface);
        }
    }
}

} // namespace

const Knob* Interface::find_knob(std::string_view name) const {
    const auto found = std::ranges::find(knobs, name, &Knob::name);
    return found == knobs.end() ? nullptr : &*found;
}

std::size_t Interface::reserve(std::size_t bytes) {
    // No device needs its uniform blocks further apart.
    const std::size_t start = round_up(memory.size(), 256);
    memory.resize(start + bytes);
    return start;
}

void add_knobs(const ProgramSpec& spec, const Resource& block, std::size_t start,
               Interface& interface) {
    const bool has_names =
        std::ranges::none_of(block.layout.members, &std::string::empty, &Layout::name);
    add_member(spec,
               has_names ? (shares_a_name(interface, block) ? block.layout.name : "")
               : block.kind == Resource::Kind::push
                   ? "push"
                   : fmt::format("{}.{}", block.set, block.binding),
               block.layout, start, interface);
}

Interface link(const interop::Gpu& gpu, const ProgramSpec& spec, const Modules& modules,
               bool strict) {
    Interface interface;
    for (std::size_t stage = 0; stage < modules.size(); ++stage) {
        if (modules[stage]) {
            interface.stages[stage] = {*modules[stage]};
        }
    }
    if (strict) {
        check_places(spec, modules);
    }
    link_push_constants(gpu, spec, interface);
    link_descriptors(gpu, spec, interface);
    link_stages(gpu, spec, interface);
    for (std::optional<LinkedStage>& stage : interface.stages) {
        if (stage) {
            link_constants(spec, *stage, interface);
        }
    }
    return interface;
}

} // namespace transom::present
