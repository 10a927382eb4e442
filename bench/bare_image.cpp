#include "bench/bare_image.hpp"

#include "present/layers/common/blocks.h"
#include "present/layers/common/constants.h"
#include "present/layers/common/format.h"
#include "present/layers/image/parameters.h"

#include <spirv/image_frag.hpp>
#include <spirv/image_vert.hpp>

#include <array>
#include <cmath>

namespace bench {
namespace {

namespace glsl = transom::present::glsl;

/// The Image layer's uniform block.
struct ImageUniforms {
    glsl::DrawBlock draw;
    glsl::image::Parameters parameters;
};

/// The shaders' `StatsBuffer`.
struct StatsBuffer {
    std::uint32_t palette[glsl::palette_entries];
    glsl::DataStats stats;
};

} // namespace

BareImage::BareImage(const probe::Context& context, const Spec& spec)
    : context_(context), spec_(spec),
      cells_(context.make_buffer(sizeof(float) * spec.columns * spec.rows * spec.channels, false)),
      stats_(context.make_buffer(sizeof(StatsBuffer), false)),
      block_(context.make_buffer(sizeof(ImageUniforms), false)),
      target_(context, spec.picture, false), commands_(context) {
    VkPhysicalDeviceProperties device = {};
    vkGetPhysicalDeviceProperties(context.physical, &device);
    const bool is_cpu = device.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    reads_views_ = is_cpu && cells_.bytes / 4 < device.limits.maxTexelBufferElements;
    const glsl::Format format = {.scalar = glsl::f32,
                                 .components = spec.channels,
                                 .packed_words = spec.channels > 1 ? spec.channels : 0,
                                 .is_plain = true,
                                 .has_view = reads_views_};
    const std::uint32_t values[] = {
        glsl::pack_format(format), spec.columns > spec.picture.width ? glsl::image::is_filtered : 0,
        is_cpu ? glsl::palette_has_view : 0};
    const VkSpecializationMapEntry entries[] = {
        {glsl::color_attribute, 0, 4}, {glsl::variant_id, 4, 4}, {glsl::view_flags_id, 8, 4}};
    const VkSpecializationInfo constants = {3, entries, sizeof values, values};
    pipeline_ = build_bare_pipeline(context, spirv::image_vert, spirv::image_frag, spec.picture,
                                    &constants);
    // A scale from 0 to 1.
    StatsBuffer grey = {.stats = {.scale_span = 1}};
    for (std::uint32_t level = 0; level < glsl::palette_entries; ++level) {
        grey.palette[level] = level * 0x010101;
    }
    upload_to(context, stats_, &grey);
    fill_block();
    point_views();
}

void BareImage::fill_block() {
    const float step = static_cast<float>(spec_.columns) / static_cast<float>(spec_.picture.width);
    const VkDeviceAddress first = reads_views_ ? 0 : cells_.address;
    using glsl::split_address;
    const ImageUniforms block = {
        .draw = {.colors = {.first_two = {split_address(first), split_address(first + 4)},
                            .last_two = {split_address(first + 8), split_address(first + 12)},
                            .stride = reads_views_ && spec_.channels > 1 ? 1 : 4 * spec_.channels,
                            .count = spec_.columns * spec_.rows},
                 .grid = {spec_.columns, spec_.rows, 1},
                 .row_pitch = spec_.columns,
                 .stats_address = split_address(stats_.address)},
        .parameters = {.samples_per_pixel = {step, step},
                       .sample_size = {1, 1},
                       .samples = {spec_.columns, spec_.rows},
                       .exposure_factor = 1,
                       .inverse_gamma = 1}};
    upload_to(context_, block_, &block);

    const VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1},
                                          {VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER, bare_views}};
    pool_ =
        context_.create(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                        {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, 2, sizes});
    set_ = allocate_set(context_, pool_.get(), pipeline_);
    const VkDescriptorBufferInfo whole = {block_.handle.get(), 0, sizeof(ImageUniforms)};
    const VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                        .dstSet = set_,
                                        .descriptorCount = 1,
                                        .descriptorType = sizes[0].type,
                                        .pBufferInfo = &whole};
    vkUpdateDescriptorSets(context_.device, 1, &write, 0, nullptr);
}

void BareImage::point_views() {
    for (std::size_t which = 0; which < views_.size(); ++which) {
        views_[which] =
            context_.create(vkCreateBufferView, vkDestroyBufferView,
                            {.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                             .buffer = (which == 1 && reads_views_ ? cells_ : stats_).handle.get(),
                             .format = which == 2 ? VK_FORMAT_R8G8B8A8_UNORM
                                       : which == 1 && reads_views_ && spec_.channels == 4
                                           ? VK_FORMAT_R32G32B32A32_UINT
                                           : VK_FORMAT_R32_UINT,
                             .range = VK_WHOLE_SIZE});
    }
    // Only the colours and the palette are read. The first view stands in for the other slots.
    for (std::uint32_t index = 0; index < bare_views; ++index) {
        VkBufferView view = views_[index == glsl::color_attribute ? 1
                                   : index == glsl::palette_view  ? 2
                                                                  : 0]
                                .get();
        const VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                            .dstSet = set_,
                                            .dstBinding = first_bare_view + index,
                                            .descriptorCount = 1,
                                            .descriptorType =
                                                VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER,
                                            .pTexelBufferView = &view};
        vkUpdateDescriptorSets(context_.device, 1, &write, 0, nullptr);
    }
}

void BareImage::upload(const void* floats) {
    upload_to(context_, cells_, floats);
}

void BareImage::record(VkCommandBuffer commands) const {
    probe::barrier(commands);
    target_.begin(commands);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_.handle.get());
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_.layout.get(), 0, 1,
                            &set_, 0, nullptr);
    vkCmdDraw(commands, 3, 1, 0, 0);
    vkCmdEndRendering(commands);
    probe::barrier(commands);
}

void BareImage::draw() {
    record(commands_.begin());
    commands_.submit();
    commands_.wait();
}

void BareImage::expect(const transom::Picture& picture) {
    draw();
    const std::vector<std::uint8_t> bgra = read_back(context_, target_.colours(), spec_.picture);
    for (std::size_t at = 0; at < picture.rgba.size(); at += 4) {
        if (bgra[at + 2] != picture.rgba[at] || bgra[at] != picture.rgba[at + 2]) {
            throw transom::Error(
                "the baseline and the viewer draw different pictures; run `transom selftest`");
        }
    }
}

} // namespace bench
