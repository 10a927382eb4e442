// The step of linking that finds the source of each descriptor, checks that an array fits the block
// or texture that it is bound to, and renumbers the bindings.
#include "base/wording.hpp"
#include "present/shader/program/place_matching.hpp"
#include "present/shader/program/view_block.hpp"
#include "present/shader/spirv/layout_check.hpp"
#include "present/shader/spirv/layouts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace transom::present {
namespace {

using Source = Descriptor::Source;

/// Some devices allow uniform blocks of gigabytes, but parameters are copied for each picture.
constexpr std::size_t most_parameter_bytes = std::size_t{4} << 20U;

Descriptor descriptor_for(const ShaderResource& resource, VkShaderStageFlagBits stage) {
    static const std::map<ShaderResource::Kind, VkDescriptorType> types = {
        {ShaderResource::Kind::storage, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER},
        {ShaderResource::Kind::uniform, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER},
        {ShaderResource::Kind::sampled_texture, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER},
        {ShaderResource::Kind::texture, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE},
        {ShaderResource::Kind::sampler, VK_DESCRIPTOR_TYPE_SAMPLER}};
    Descriptor descriptor = {types.at(resource.kind), stage, Source::sampler};
    descriptor.bytes = resource.layout.size;
    for (const Layout& member : resource.layout.members) {
        if (member.kind == Layout::Kind::array && member.length == 0) {
            descriptor.stride = member.stride;
        }
    }
    return descriptor;
}

void check_array(const interop::VulkanDevice* gpu, const Binding& binding,
                 const ShaderResource& resource, const Descriptor& descriptor) {
    const AnyArray& array = binding.view.array();
    const bool is_block = resource.kind == ShaderResource::Kind::storage ||
                          resource.kind == ShaderResource::Kind::uniform;
    if (is_block == (array.levels() > 0)) {
        throw Error(
            is_block
                ? "it is a texture, and the shader has a block there; declare a "
                  "sampler2D"
                : base::worded("it is an array, and the shader samples a texture there; make it "
                               "with bridge.texture(), or declare a buffer",
                               "it is an array, and the shader samples a texture there; make it "
                               "with viewer.texture(), or declare a buffer"));
    }
    if (binding.view.is_magnitude() || binding.view.element().size != array.element().size) {
        throw Error("only a vertex input takes a member or a magnitude; bind the whole array");
    }
    if (resource.is_written) {
        throw Error("the shader writes it, which would change the simulation's own state; declare "
                    "it readonly, and write to a scratch buffer");
    }
    if (!is_block) {
        return;
    }
    if (binding.options.check_layout) {
        const Layout element = binding.layout.value_or(layout_of(array.element()));
        validate_layout(element);
        check_block(element, array.shape(), resource.layout);
    }
    range_of(gpu, binding, descriptor, array.shape(), array.count());
}

/// Checks the shader's declaration of the view block, and notes which of its members are read.
void link_view(const ShaderResource& resource, Descriptor& descriptor, Interface& interface) {
    const Layout layout = transom::layout_of<ViewBlock>();
    const auto mismatch = resource.kind == ShaderResource::Kind::uniform
                              ? find_mismatch(layout, resource.layout)
                              : "this is no uniform block";
    if (mismatch) {
        throw Error(fmt::format("set {} is kept for the block of <transom/view.glsl>, and {}; use "
                                "another set",
                                ViewBlock::set, *mismatch));
    }
    if (!interface.view_at) {
        interface.view_at = interface.reserve(sizeof(ViewBlock));
    }
    descriptor.index = *interface.view_at;
    ViewUsage& usage = interface.view_usage;
    for (const std::size_t offset : resource.used_offsets) {
        usage.camera = usage.camera || offset <= offsetof(ViewBlock, eye);
        usage.time = usage.time || offset == offsetof(ViewBlock, time);
        usage.mouse = usage.mouse || offset == offsetof(ViewBlock, mouse) ||
                      offset == offsetof(ViewBlock, buttons);
    }
}

/// Returns nothing for a resource that the shader declares but never uses.
std::optional<Descriptor> link_resource(const interop::VulkanDevice* gpu, const ProgramSpec& spec,
                                        const ShaderResource& resource, VkShaderStageFlagBits stage,
                                        Interface& interface) {
    const std::string name = describe(place_of(resource));
    if (!resource.unsupported.empty()) {
        return resource.is_used ? throw Error(fmt::format("{} is {}", name, resource.unsupported))
                                : std::nullopt;
    }
    Descriptor descriptor = descriptor_for(resource, stage);
    const auto array = find_match(spec.shader.arrays, resource);
    const auto scratch = find_match(spec.shader.scratch, resource);
    if (scratch && (array || resource.kind != ShaderResource::Kind::storage)) {
        throw Error(fmt::format("{} is a scratch buffer, so it must be a storage block, and have "
                                "no array",
                                name));
    }
    if (array) {
        const Binding& binding = spec.shader.arrays[*array];
        try {
            check_array(gpu, binding, resource, descriptor);
        } catch (const Error& error) {
            throw Error(fmt::format("array \"{}\" does not fit {}: {}", binding.view.array().name(),
                                    name, error.what()));
        }
    }
    if (array || scratch) {
        descriptor.source = array ? Source::array : Source::scratch;
        descriptor.index = array ? *array : *scratch;
    } else if (resource.set == ViewBlock::set) {
        descriptor.source = Source::memory;
        link_view(resource, descriptor, interface);
    } else if (resource.kind == ShaderResource::Kind::uniform) {
        if (descriptor.bytes > limits_of(gpu).maxUniformBufferRange) {
            throw Error(fmt::format("{} takes {} bytes, and this device's uniform blocks have {}; "
                                    "make it a storage buffer",
                                    name, descriptor.bytes, limits_of(gpu).maxUniformBufferRange));
        }
        if (interface.memory.size() + descriptor.bytes > most_parameter_bytes) {
            throw Error(
                fmt::format("{} takes {} bytes, and the limit for all parameters is {} MiB; "
                            "bind an array to it",
                            name, descriptor.bytes, most_parameter_bytes >> 20U));
        }
        descriptor.source = Source::memory;
        descriptor.index = interface.reserve(descriptor.bytes);
        add_parameters(spec, resource, descriptor.index, interface);
    } else if (resource.kind != ShaderResource::Kind::sampler && resource.is_used) {
        throw Error(fmt::format("{} has no array; add it to `arrays`{}", name,
                                resource.is_written ? ", or as it is written, to `scratch`" : ""));
    }
    return resource.is_used ? std::optional(descriptor) : std::nullopt;
}

/// Moves every resource to set 0, at the binding that `bindings` gives for its id.
void renumber(Words& words, const std::map<std::uint32_t, std::uint32_t>& bindings) {
    // Unused resources have no descriptor, and get distinct numbers past those that do.
    std::uint32_t spare = 1000;
    for_each_instruction(words, [&](spv::Op opcode, auto operands) {
        if (opcode == spv::OpDecorate && operands[1] == spv::DecorationDescriptorSet) {
            operands[2] = 0;
        } else if (opcode == spv::OpDecorate && operands[1] == spv::DecorationBinding) {
            operands[2] = bindings.contains(operands[0]) ? bindings.at(operands[0]) : spare++;
        }
    });
}

void check_counts(const VkPhysicalDeviceLimits& limits, const std::vector<Descriptor>& descriptors,
                  VkShaderStageFlagBits stage) {
    const auto check = [&](const char* what, std::uint32_t limit, VkDescriptorType type,
                           VkDescriptorType or_type) {
        const auto count = std::ranges::count_if(descriptors, [&](const Descriptor& each) {
            return each.stage == stage && (each.type == type || each.type == or_type);
        });
        if (count > std::min(limit, 256U)) {
            throw Error(fmt::format("one stage uses {} {}, and the limit here is {}; merge some",
                                    count, what, std::min(limit, 256U)));
        }
    };
    check("storage buffers", limits.maxPerStageDescriptorStorageBuffers,
          VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER);
    check("uniform blocks", limits.maxPerStageDescriptorUniformBuffers,
          VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER);
    check("textures", limits.maxPerStageDescriptorSampledImages, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
          VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER);
    check("samplers", limits.maxPerStageDescriptorSamplers, VK_DESCRIPTOR_TYPE_SAMPLER,
          VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER);
}

} // namespace

std::size_t range_of(const interop::VulkanDevice* gpu, const Binding& binding,
                     const Descriptor& descriptor, const Shape& shape, std::size_t count) {
    const std::size_t element = binding.view.array().element().size;
    // Allocations are padded, so that a shader can read an array's last bytes as a whole word.
    const std::size_t word = descriptor.stride % 4 == 0 ? 4 : 1;
    if (round_up(shape.size() * element, word) < descriptor.bytes) {
        throw Error(fmt::format("the block takes {} bytes, and the array has only {}; make it "
                                "larger, or leave the block's length open",
                                descriptor.bytes, shape.size() * element));
    }
    const std::size_t live = descriptor.stride > 0 ? round_up(count * element, word) : 0;
    const std::size_t limit = descriptor.type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
                                  ? limits_of(gpu).maxUniformBufferRange
                                  : limits_of(gpu).maxStorageBufferRange;
    // Vulkan forbids an empty range. With one byte, the shader still sees a length of zero, unless
    // its elements are bytes.
    std::size_t range = std::max({descriptor.bytes, live, std::size_t{1}});
    range = descriptor.type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER ? round_up(range, 16) : range;
    if (gpu != nullptr && range > limit) {
        throw Error(fmt::format("it has {} bytes, and this device's limit for one block is {}; "
                                "split the array",
                                range, limit));
    }
    return range;
}

void link_descriptors(const interop::VulkanDevice* gpu, const ProgramSpec& spec,
                      Interface& interface) {
    std::map<std::size_t, const Layout*> scratch_layouts;
    // A coloring runs with its layer's vertex shader, which is not renumbered, and expects the
    // layer's block at binding 0.
    if (!spec.prologue.empty()) {
        interface.descriptors.push_back(
            {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, VK_SHADER_STAGE_ALL_GRAPHICS, Source::builtin});
    }
    for (std::size_t stage = 0; stage < interface.stages.size(); ++stage) {
        if (!interface.stages[stage]) {
            continue;
        }
        Module& module = interface.stages[stage]->module;
        std::map<std::uint32_t, std::uint32_t> bindings;
        for (const ShaderResource& resource : module.reflection.resources) {
            if (!spec.prologue.empty() && resource.layout.type_name.starts_with(builtin_prefix)) {
                bindings[resource.id] = 0;
                continue;
            }
            const auto descriptor =
                resource.kind == ShaderResource::Kind::push
                    ? std::nullopt
                    : link_resource(gpu, spec, resource, Interface::stage_flags[stage], interface);
            if (!descriptor) {
                continue;
            }
            bindings[resource.id] = static_cast<std::uint32_t>(interface.descriptors.size());
            interface.descriptors.push_back(*descriptor);
            if (descriptor->source == Source::scratch &&
                !same_layout(
                    *scratch_layouts.emplace(descriptor->index, &resource.layout).first->second,
                    resource.layout)) {
                throw Error(fmt::format("two stages lay out the scratch buffer {} differently; "
                                        "declare it in a file that both include",
                                        describe(place_of(resource))));
            }
        }
        check_counts(limits_of(gpu), interface.descriptors, Interface::stage_flags[stage]);
        renumber(module.words, bindings);
    }
}

} // namespace transom::present
