// `link` itself, and the steps that find parameters: push constants and specialisation constants.
#include "present/shader/program/interface.hpp"

#include "present/shader/program/place_matching.hpp"
#include "present/shader/program/values.hpp"
#include "present/shader/program/view_block.hpp"
#include "present/shader/spirv/layouts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace transom::present {
namespace {

constexpr std::size_t most_parameters = 4096;

/// Whether `name` means this bound array: as its Place, as the array's name, or as any name of the
/// block that it is bound to.
bool is_called(const Interface& interface, const Binding& binding, const std::string& name) {
    bool found = name == binding.place.name || name == binding.view.array().name();
    for (const std::optional<LinkedStage>& stage : interface.stages) {
        found =
            found || (stage && std::ranges::any_of(stage->module.reflection.resources,
                                                   [&](const ShaderResource& resource) {
                                                       return matches(binding.place, resource) &&
                                                              matches(name, resource);
                                                   }));
    }
    return found;
}

/// Whether another block of the same stage has a member with the same name as one of this block's.
/// The parameters are then named "block.member".
bool shares_a_name(const Interface& interface, const ShaderResource& block) {
    for (const std::optional<LinkedStage>& stage : interface.stages) {
        const auto all = stage ? std::span(stage->module.reflection.resources)
                               : std::span<const ShaderResource>();
        if (std::ranges::none_of(all,
                                 [&](const ShaderResource& each) { return &each == &block; })) {
            continue;
        }
        return std::ranges::any_of(all, [&](const ShaderResource& other) {
            return &other != &block && other.kind != ShaderResource::Kind::storage &&
                   other.set != ViewBlock::set &&
                   std::ranges::find_first_of(block.layout.members, other.layout.members, {},
                                              &Layout::name,
                                              &Layout::name) != block.layout.members.end();
        });
    }
    return false;
}

/// A member called "<array>_shape" is no parameter: it receives that array's shape.
void add_parameter(const ProgramSpec& spec, const std::string& name, Layout member,
                   bool is_constant, Interface& interface) {
    const std::vector<Binding>& arrays = spec.shader.arrays;
    for (std::size_t index = 0; index < arrays.size() && !is_constant; ++index) {
        constexpr std::string_view suffix = "_shape";
        if (name.ends_with(suffix) &&
            is_called(interface, arrays[index], name.substr(0, name.size() - suffix.size()))) {
            if (!is_scalar_or_vector(member) || size_of(member.scalar) < 4) {
                throw Error(fmt::format("\"{}\" takes an array's shape, so it must be a uvec or "
                                        "the like, and not {}",
                                        name, with_article(member)));
            }
            interface.shapes.emplace_back(index, std::move(member));
            return;
        }
    }
    if (innermost(member).type_name == "pointer") {
        throw Error(fmt::format("the parameter \"{}\" is a pointer, which nothing can set; bind "
                                "the array as a storage buffer",
                                name));
    }
    const auto known = std::ranges::find(interface.parameters, name, &ShaderParameter::name);
    if (known == interface.parameters.end()) {
        if (interface.parameters.size() == most_parameters) {
            throw Error(fmt::format("it has more than {} parameters; bind an array to its largest "
                                    "block",
                                    most_parameters));
        }
        interface.parameters.push_back({name, {std::move(member)}, is_constant});
    } else if (to_string(known->copies[0]) == to_string(member)) {
        known->copies.push_back(std::move(member));
        known->is_constant = known->is_constant || is_constant;
    } else {
        throw Error(fmt::format("the parameter \"{}\" is {} in one place and {} in another; "
                                "rename one",
                                name, with_article(known->copies[0]), with_article(member)));
    }
}

/// Splits structs, and arrays of them, into parameters with names such as "lights[0].position".
void add_member(const ProgramSpec& spec, const std::string& name, Layout member, std::size_t start,
                Interface& interface) {
    member.offset += start;
    if (!is_struct(innermost(member))) {
        add_parameter(spec, name, std::move(member), false, interface);
        return;
    }
    for (std::size_t index = 0; index < member.length; ++index) {
        add_member(spec, fmt::format("{}[{}]", name, index), member.members[0],
                   member.offset + index * member.stride, interface);
    }
    for (std::size_t index = 0; is_struct(member) && index < member.members.size(); ++index) {
        const Layout& inner = member.members[index];
        if (!inner.name.starts_with(builtin_prefix) && !inner.name.starts_with("padding_at_")) {
            add_member(spec,
                       fmt::format("{}{}{}", name, name.empty() ? "" : ".",
                                   inner.name.empty() ? std::to_string(index) : inner.name),
                       inner, member.offset, interface);
        }
    }
}

/// The vertex and fragment stages share one range of push constants. Throws if they declare
/// different members in the same bytes.
void check_shared_push(const Interface& interface) {
    std::vector<std::tuple<std::size_t, std::size_t, std::string>> pushed;
    const auto note = [&](const Layout& member) {
        if (member.offset < interface.push_bytes) {
            pushed.emplace_back(member.offset, member.offset + member.size, member.name);
        }
    };
    for (const ShaderParameter& parameter : interface.parameters) {
        std::ranges::for_each(parameter.copies, note);
    }
    for (const auto& [array, member] : interface.shapes) {
        note(member);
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

void link_push_constants(const interop::VulkanDevice* gpu, const ProgramSpec& spec,
                         Interface& interface) {
    const std::uint32_t limit = limits_of(gpu).maxPushConstantsSize;
    std::vector<std::pair<const ShaderResource*, bool>> blocks;
    for (const std::optional<LinkedStage>& stage : interface.stages) {
        for (const ShaderResource& block : stage ? std::span(stage->module.reflection.resources)
                                                 : std::span<const ShaderResource>()) {
            if (block.kind != ShaderResource::Kind::push) {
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
        add_parameters(spec, *block, is_compute ? interface.push_bytes : 0, interface);
    }
    check_shared_push(interface);
}

void link_constants(const ProgramSpec& spec, LinkedStage& stage, Interface& interface) {
    const std::vector<SpecConstant>& constants = stage.module.reflection.constants;
    stage.constants_at = interface.reserve(8 * constants.size());
    for (std::size_t index = 0; index < constants.size(); ++index) {
        Layout member = constants[index].layout;
        member.offset = stage.constants_at + 8 * index;
        std::memcpy(&interface.memory[member.offset], &constants[index].bits, 8);
        const std::string name =
            member.name.empty() ? fmt::format("constant_{}", constants[index].number) : member.name;
        if (!name.starts_with(builtin_prefix)) {
            add_parameter(spec, name, std::move(member), true, interface);
        }
    }
}

} // namespace

const ShaderParameter* Interface::find_parameter(std::string_view name) const {
    const auto found = std::ranges::find(parameters, name, &ShaderParameter::name);
    return found == parameters.end() ? nullptr : &*found;
}

std::size_t Interface::reserve(std::size_t bytes) {
    // 256 is the largest minUniformBufferOffsetAlignment that Vulkan allows.
    const std::size_t start = round_up(memory.size(), 256);
    memory.resize(start + bytes);
    return start;
}

void add_parameters(const ProgramSpec& spec, const ShaderResource& block, std::size_t start,
                    Interface& interface) {
    const bool has_names =
        std::ranges::none_of(block.layout.members, &std::string::empty, &Layout::name);
    add_member(spec,
               has_names ? (shares_a_name(interface, block) ? block.layout.name : "")
               : block.kind == ShaderResource::Kind::push
                   ? "push"
                   : fmt::format("{}.{}", block.set, block.binding),
               block.layout, start, interface);
}

Interface link(const interop::VulkanDevice* gpu, const ProgramSpec& spec, const Modules& modules,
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
    link_tables(gpu, interface);
    return interface;
}

} // namespace transom::present
