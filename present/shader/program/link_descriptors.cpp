// Buffers and textures: which array goes where, and whether it fits.
#include "present/program/places.hpp"
#include "present/program/view_block.hpp"
#include "present/spirv/layout_check.hpp"
#include "present/spirv/layouts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace transom::present {
namespace {

using Source = Descriptor::Source;

Descriptor shape_of(const Resource& resource, VkShaderStageFlagBits stage) {
    static const std::map<Resource::Kind, VkDescriptorType> types = {
        {Resource::Kind::storage, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER},
        {Resource::Kind::uniform, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER},
        {Resource::Kind::sampled_texture, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER},
        {Resource::Kind::texture, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE},
        {Resource::Kind::sampler, VK_DESCRIPTOR_TYPE_SAMPLER}};
    Descriptor descriptor = {types.at(resource.kind), stage, Source::sampler};
    descriptor.bytes = resource.layout.size;
    for (const Layout& member : resource.layout.members) {
        if (member.kind == Layout::Kind::array && member.length == 0) {
            descriptor.stride = member.stride;
        }
    }
    return descriptor;
}

void check_array(const interop::Gpu& gpu, const Binding& binding, const Resource& resource,
                 const Descriptor& descriptor) {
    const AnyArray& array = binding.view.array();
    const bool is_block =
        resource.kind == Resource::Kind::storage || resource.kind == Resource::Kind::uniform;
    if (is_block == (array.levels() > 0)) {
        throw Error(is_block ? "it is a texture, and the shader has a block there; declare a "
                               "sampler2D"
                             : "it is an array, and the shader samples a texture there; make it "
                               "with bridge.texture(), or declare a buffer");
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
        check_sound(element);
        check_block(element, array.shape(), resource.layout);
    }
    range_of(gpu, binding, descriptor, array.shape(), array.count());
}

void link_view(const Resource& resource, Descriptor& descriptor, Interface& interface) {
    const Layout layout = transom::layout_of<ViewBlock>();
    const auto mismatch = resource.kind == Resource::Kind::uniform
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
    Needs& needs = interface.needs;
    for (const std::size_t offset : resource.used_offsets) {
        needs.camera = needs.camera || offset <= offsetof(ViewBlock, eye);
        needs.time = needs.time || offset == offsetof(ViewBlock, time);
        needs.mouse = needs.mouse || offset == offsetof(ViewBlock, mouse) ||
                      offset == offsetof(ViewBlock, buttons);
    }
}

/// Nothing for a resource that the shader declares and never uses.
std::optional<Descriptor> link_resource(const interop::Gpu& gpu, const ProgramSpec& spec,
                                        const Resource& resource, VkShaderStageFlagBits stage,
                                        Interface& interface) {
    const std::string name = describe(place_of(resource));
    if (!resource.obstacle.empty()) {
        return resource.is_used ? throw Error(fmt::format("{} is {}", name, resource.obstacle))
                                : std::nullopt;
    }
    Descriptor descriptor = shape_of(resource, stage);
    const auto array = find_placed(spec.shader.arrays, resource);
    const auto scratch = find_placed(spec.shader.scratch, resource);
    if (scratch && (array || resource.kind != Resource::Kind::storage)) {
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
    } else if (resource.kind == Resource::Kind::uniform) {
        if (descriptor.bytes > gpu.limits().maxUniformBufferRange) {
            throw Error(fmt::format("{} takes {} bytes, and this device's uniform blocks have {}; "
                                    "make it a storage buffer",
                                    name, descriptor.bytes, gpu.limits().maxUniformBufferRange));
        }
        descriptor.source = Source::memory;
        descriptor.index = interface.reserve(descriptor.bytes);
        add_knobs(spec, resource, descriptor.index, interface);
    } else if (resource.kind != Resource::Kind::sampler && resource.is_used) {
        throw Error(fmt::format("{} has no array; add it to `arrays`{}", name,
                                resource.is_written ? ", or as it is written, to `scratch`" : ""));
    }
    return resource.is_used ? std::optional(descriptor) : std::nullopt;
}

void renumber(Words& words, const std::map<std::uint32_t, std::uint32_t>& bindings) {
    // No descriptor will be there, since nothing uses these.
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

std::size_t range_of(const interop::Gpu& gpu, const Binding& binding, const Descriptor& descriptor,
                     const Shape& shape, std::size_t count) {
    const std::size_t element = binding.view.array().element().size;
    // Arrays are padded, so that a shader can read the last bytes as a whole word.
    const std::size_t word = descriptor.stride % 4 == 0 ? 4 : 1;
    if (round_up(shape.size() * element, word) < descriptor.bytes) {
        throw Error(fmt::format("the block takes {} bytes, and the array has only {}; make it "
                                "larger, or leave the block's length open",
                                descriptor.bytes, shape.size() * element));
    }
    const std::size_t live = descriptor.stride > 0 ? round_up(count * element, word) : 0;
    const std::size_t limit = descriptor.type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
                                  ? gpu.limits().maxUniformBufferRange
                                  : gpu.limits().maxStorageBufferRange;
    // No range can be empty, but one byte holds no element of a larger size.
    std::size_t range = std::max({descriptor.bytes, live, std::size_t{1}});
    range = descriptor.type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER ? round_up(range, 16) : range;
    if (range > limit) {
        throw Error(fmt::format("it has {} bytes, and this device's limit for one block is {}; "
                                "split the array",
                                range, limit));
    }
    return range;
}

void link_descriptors(const interop::Gpu& gpu, const ProgramSpec& spec, Interface& interface) {
    constexpr std::array flags = {VK_SHADER_STAGE_VERTEX_BIT, VK_SHADER_STAGE_FRAGMENT_BIT,
                                  VK_SHADER_STAGE_COMPUTE_BIT};
    std::map<std::size_t, const Layout*> scratch_layouts;
    // The layer's vertex shader is not renumbered, and has its block at binding 0.
    if (!spec.prologue.empty()) {
        interface.descriptors.push_back(
            {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, VK_SHADER_STAGE_ALL_GRAPHICS, Source::own});
    }
    for (std::size_t stage = 0; stage < interface.stages.size(); ++stage) {
        if (!interface.stages[stage]) {
            continue;
        }
        Module& module = interface.stages[stage]->module;
        std::map<std::uint32_t, std::uint32_t> bindings;
        for (const Resource& resource : module.reflection.resources) {
            if (!spec.prologue.empty() && resource.layout.type_name.starts_with(own_prefix)) {
                bindings[resource.id] = 0;
                continue;
            }
            const auto descriptor =
                resource.kind == Resource::Kind::push
                    ? std::nullopt
                    : link_resource(gpu, spec, resource, flags[stage], interface);
            if (!descriptor) {
                continue;
            }
            bindings[resource.id] = static_cast<std::uint32_t>(interface.descriptors.size());
            interface.descriptors.push_back(*descriptor);
            if (descriptor->source == Source::scratch &&
                !lie_alike(
                    *scratch_layouts.emplace(descriptor->index, &resource.layout).first->second,
                    resource.layout)) {
                throw Error(fmt::format("two stages lay out the scratch buffer {} differently; "
                                        "declare it in a file that both include",
                                        describe(place_of(resource))));
            }
        }
        check_counts(gpu.limits(), interface.descriptors, flags[stage]);
        renumber(module.words, bindings);
    }
}

} // namespace transom::present
