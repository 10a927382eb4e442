// For each picture, `prepare` takes the program's current build and parameter values, uploads
// those, and rewrites every descriptor: an array to its leased buffer or image, a scratch buffer to
// one that is zeroed again, and a coloring's own block to its layer's. An array that no frame has
// written yet reads as zeros. Rewriting is safe because the last picture has finished.
#include "present/layers/common/descriptor_binder.hpp"

#include "interop/api/interpreter.hpp"
#include "present/shader/program/view_block.hpp"
#include "present/shader/spirv/layouts.hpp"

#include <fmt/format.h>
#include <glm/matrix.hpp>

#include <algorithm>
#include <cstring>

namespace transom::present {
namespace {

/// A user's vertex and fragment shaders may write scratch memory too.
constexpr Access users_shaders = accesses::computing | accesses::drawing;

bool is_buffer(VkDescriptorType type) {
    return type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER || type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
}

ViewBlock view_of(const DrawContext& context) {
    const ViewMatrices& matrices = context.matrices;
    const glm::dmat4 both = matrices.projection * matrices.view;
    return {matrices.view,
            matrices.projection,
            both,
            glm::inverse(both),
            matrices.eye,
            context.seconds,
            size_of(context.area.extent),
            context.cursor,
            context.buttons,
            static_cast<std::uint32_t>(context.lease.frame()),
            {context.area.offset.x, context.area.offset.y}};
}

} // namespace

DrawSizes DescriptorBinder::sizes(const DrawContext& context) const {
    return {&gpu_, program_.spec().shader, build().interface, context.area.extent,
            [&context](const AnyArray& array) {
                const vulkan::Leased leased = context.lease.get(array);
                return std::pair(leased.shape, leased.count);
            }};
}

void DescriptorBinder::prepare(const DrawContext& context, const Constants& layer_constants,
                               const VkDescriptorBufferInfo& layer_block) {
    const auto refuse_strided = [&](const AnyArray& array) {
        if (array && context.lease.get(array).strides) {
            throw Error("array \"" + array.name() +
                        "\": a shader needs its elements in order, and it was written by "
                        "copy_strided(); use copy()");
        }
    };
    refuse_strided(program_.spec().shader.indices);
    for (const Binding& binding : program_.spec().shader.arrays) {
        refuse_strided(binding.view.array());
    }
    Program::State state = program_.state(context.area.extent, layer_constants);
    const std::vector<Descriptor>& descriptors = state.build->interface.descriptors;
    if (state.build != state_.build) {
        set_.reset();
    }
    state_ = std::move(state);
    if (!set_ && !descriptors.empty()) {
        std::vector<VkDescriptorPoolSize> sizes;
        sizes.reserve(descriptors.size());
        for (const Descriptor& descriptor : descriptors) {
            sizes.push_back({descriptor.type, 1});
        }
        set_.emplace(gpu_.device(), *build().layout, sizes);
    }
    std::erase_if(zeros_, [&](const Zeros& zeros) { return bool(context.lease.get(zeros.array)); });
    upload_memory(context);
    for (std::uint32_t binding = 0; binding < descriptors.size(); ++binding) {
        const Descriptor& descriptor = descriptors[binding];
        const bool buffer = is_buffer(descriptor.type);
        const auto as_buffer = descriptor.source == Descriptor::Source::builtin ? layer_block
                               : buffer ? buffer_for(context, descriptor)
                                        : VkDescriptorBufferInfo{};
        const auto as_image = buffer ? VkDescriptorImageInfo{} : image_for(context, descriptor);
        const VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                            .dstSet = set_->get(),
                                            .dstBinding = binding,
                                            .descriptorCount = 1,
                                            .descriptorType = descriptor.type,
                                            .pImageInfo = &as_image,
                                            .pBufferInfo = &as_buffer};
        vkUpdateDescriptorSets(gpu_.device(), 1, &write, 0, nullptr);
    }
    clear_scratch(context);
}

bool DescriptorBinder::clear_scratch(const DrawContext& context) const {
    if (scratch_.empty()) {
        return false;
    }
    barrier(context.commands, users_shaders | accesses::copying, accesses::copying);
    for (const auto& [index, scratch] : scratch_) {
        vkCmdFillBuffer(context.commands, scratch.second.handle.get(), 0, VK_WHOLE_SIZE, 0);
    }
    barrier(context.commands, accesses::copying, users_shaders);
    return true;
}

void DescriptorBinder::upload_memory(const DrawContext& context) {
    const Interface& interface = build().interface;
    std::vector<std::byte>& memory = state_.memory;
    if (interface.view_at) {
        const ViewBlock view = view_of(context);
        std::memcpy(&memory[*interface.view_at], &view, sizeof view);
    }
    for (const auto& [index, member] : interface.shapes) {
        const AnyArray& array = program_.spec().shader.arrays[index].view.array();
        const vulkan::Leased leased = context.lease.get(array);
        const Shape& shape = leased.shape;
        std::vector<long double> extents(member.rows, 1);
        for (std::size_t axis = 0; axis < std::min(shape.rank(), member.rows); ++axis) {
            extents[axis] = static_cast<long double>(shape[axis]);
        }
        if (leased.count == 0 && interop::is_layers_copy(array)) {
            extents[0] = 0;
        }
        write_numbers(member, memory.data(), extents);
    }
    if (std::ranges::count(interface.descriptors, Descriptor::Source::memory, &Descriptor::source) >
        0) {
        // The last block's range is rounded up.
        if (const std::size_t bytes = memory.size() + 16; memory_bytes_ < bytes) {
            memory_ = interop::make_buffer(gpu_, bytes, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT,
                                           interop::Placement::host);
            gpu_.labels().name(memory_.handle.get(), "user's shader: parameters");
            memory_bytes_ = bytes;
        }
        std::memcpy(memory_.mapped, memory.data(), memory.size());
    }
}

VkBuffer DescriptorBinder::buffer_of(const DrawContext& context, const AnyArray& array) {
    const vulkan::Leased leased = context.lease.get(array);
    if (leased) {
        return leased.buffer;
    }
    const VkDeviceSize bytes = round_up(leased.shape.size() * array.element().size, 16);
    const auto known = std::ranges::find(zeros_, array, &Zeros::array);
    Zeros& zeros = known != zeros_.end() ? *known : zeros_.emplace_back(Zeros{array});
    if (zeros.bytes < bytes) {
        zeros.buffer = interop::make_buffer(gpu_, bytes,
                                            gpu_.buffer_usage() | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
                                            interop::Placement::device);
        gpu_.labels().name(zeros.buffer.handle.get(), "user's shader: zeros");
        zeros.bytes = bytes;
        vkCmdFillBuffer(context.commands, zeros.buffer.handle.get(), 0, VK_WHOLE_SIZE, 0);
        barrier(context.commands, accesses::copying, users_shaders);
    }
    return zeros.buffer.handle.get();
}

VkDescriptorBufferInfo DescriptorBinder::buffer_for(const DrawContext& context,
                                                    const Descriptor& descriptor) {
    const ProgramSpec& spec = program_.spec();
    if (descriptor.source == Descriptor::Source::memory) {
        // Drivers check a uniform block's bounds in steps of 16 bytes.
        return {memory_.handle.get(), descriptor.index, round_up(descriptor.bytes, 16)};
    }
    if (descriptor.source == Descriptor::Source::array) {
        const Binding& binding = spec.shader.arrays[descriptor.index];
        const vulkan::Leased leased = context.lease.get(binding.view.array());
        std::size_t range = 0;
        try {
            range = range_of(&gpu_, binding, descriptor, leased.shape, leased.count);
        } catch (const Error& error) {
            throw spec.error(
                fmt::format("array \"{}\": {}", binding.view.array().name(), error.what()));
        }
        return {buffer_of(context, binding.view.array()), 0, range};
    }
    const Count& elements = spec.shader.scratch[descriptor.index].elements;
    const VkDeviceSize range =
        in_layer(spec, [&] { return sizes(context).scratch_bytes(descriptor); });
    auto& [room, buffer] = scratch_[descriptor.index];
    // A count that grows a little in each frame should not allocate in each.
    if (room < range || room > 4 * range + 4096) {
        buffer = {};
        room = 0;
        const VkDeviceSize bytes = round_up(elements.array ? range + range / 2 : range, 16);
        buffer = interop::make_buffer(
            gpu_, bytes, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
            interop::Placement::device);
        gpu_.labels().name(buffer.handle.get(), "user's shader: scratch");
        room = bytes;
    }
    return {buffer.handle.get(), 0, range};
}

VkDescriptorImageInfo DescriptorBinder::image_for(const DrawContext& context,
                                                  const Descriptor& descriptor) {
    const std::vector<Binding>& arrays = program_.spec().shader.arrays;
    if (descriptor.source == Descriptor::Source::sampler) {
        const auto texture = std::ranges::find_if(
            arrays, [](const Binding& binding) { return binding.view.array().levels() > 0; });
        return {.sampler = sampler_for(context, texture != arrays.end() ? &*texture : nullptr)};
    }
    const Binding& binding = arrays[descriptor.index];
    const vulkan::Leased leased = context.lease.get(binding.view.array());
    return {descriptor.type == VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE ? VK_NULL_HANDLE
                                                                : sampler_for(context, &binding),
            leased ? leased.view : blank_texture(context, leased.format),
            leased ? leased.layout : VK_IMAGE_LAYOUT_GENERAL};
}

VkSampler DescriptorBinder::sampler_for(const DrawContext& context, const Binding* binding) {
    const BindingOptions options = binding != nullptr ? binding->options : BindingOptions{};
    const bool is_linear = options.filter == Filter::linear;
    if (binding != nullptr && is_linear) {
        VkFormatProperties support = {};
        vkGetPhysicalDeviceFormatProperties(
            gpu_.physical(), context.lease.get(binding->view.array()).format, &support);
        if ((support.optimalTilingFeatures & VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT) ==
            0) {
            throw program_.spec().error(fmt::format("this device cannot filter the texture \"{}\"; "
                                                    "bind it with Filter::nearest",
                                                    binding->view.array().name()));
        }
    }
    Sampler& sampler = samplers_[{options.filter, options.wrap}];
    if (!sampler) {
        const VkFilter filter = is_linear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
        const VkSamplerAddressMode wrap =
            options.wrap == Wrap::repeat   ? VK_SAMPLER_ADDRESS_MODE_REPEAT
            : options.wrap == Wrap::mirror ? VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT
                                           : VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
        const VkSamplerCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                          .magFilter = filter,
                                          .minFilter = filter,
                                          .mipmapMode = is_linear ? VK_SAMPLER_MIPMAP_MODE_LINEAR
                                                                  : VK_SAMPLER_MIPMAP_MODE_NEAREST,
                                          .addressModeU = wrap,
                                          .addressModeV = wrap,
                                          .maxLod = VK_LOD_CLAMP_NONE};
        sampler = {gpu_.device(), vkCreateSampler, info, "create a sampler"};
    }
    return sampler.get();
}

VkImageView DescriptorBinder::blank_texture(const DrawContext& context, VkFormat format) {
    interop::Image& image = blank_textures_[format];
    if (!image.handle) {
        image = interop::make_image(
            gpu_, {.format = format,
                   .extent = {1, 1},
                   .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT});
        transition(context.commands, image.handle.get(), VK_IMAGE_LAYOUT_UNDEFINED,
                   VK_IMAGE_LAYOUT_GENERAL);
        const VkClearColorValue zero = {};
        const VkImageSubresourceRange all = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
        vkCmdClearColorImage(context.commands, image.handle.get(), VK_IMAGE_LAYOUT_GENERAL, &zero,
                             1, &all);
        barrier(context.commands, accesses::copying, users_shaders);
    }
    return image.view.get();
}

void DescriptorBinder::bind(const DrawContext& context, VkPipelineBindPoint point) const {
    const bool computes = point == VK_PIPELINE_BIND_POINT_COMPUTE;
    vkCmdBindPipeline(context.commands, point,
                      (computes ? specialised().compute : specialised().graphics).get());
    if (set_) {
        VkDescriptorSet set = set_->get();
        vkCmdBindDescriptorSets(context.commands, point, build().layout->get(), 0, 1, &set, 0,
                                nullptr);
    }
    if (const std::uint32_t bytes = build().interface.push_bytes; bytes > 0) {
        vkCmdPushConstants(context.commands, build().layout->get(), VK_SHADER_STAGE_ALL, 0, bytes,
                           &state_.memory[computes ? bytes : 0]);
    }
}

} // namespace transom::present
