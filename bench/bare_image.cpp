#include "bench/bare_image.hpp"

#include <spirv/image_frag.hpp>
#include <spirv/image_vert.hpp>

#include <array>
#include <cmath>

namespace bench {
namespace {

/// The shaders' `Draw`, with a name for each part that an image reads.
struct Block {
    float never_read[4];
    float matrices[64];
    float viewport[4];
    std::uint32_t before_tints[24];
    VkDeviceAddress tints[4];
    std::uint32_t stride;
    std::uint32_t count;
    std::uint32_t before_grid[54];
    std::uint32_t grid[4];
    VkDeviceAddress scale[2];
    float range[4];
    float cells[4];
    float filter[4];
    float rest[8];
};

/// The words before the colormap in the shaders' `Scale`.
constexpr std::size_t findings = 12;

} // namespace

BareImage::BareImage(const probe::Context& context, const Spec& spec)
    : context_(context), spec_(spec),
      cells_(context.make_buffer(sizeof(float) * spec.columns * spec.rows * spec.channels, false)),
      scale_(context.make_buffer(sizeof(std::uint32_t) * (findings + 256), false)),
      block_(context.make_buffer(sizeof(Block), false)), target_(context, spec.picture, false),
      commands_(context) {
    VkPhysicalDeviceProperties device = {};
    vkGetPhysicalDeviceProperties(context.physical, &device);
    const bool is_cpu = device.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    reads_views_ = is_cpu && cells_.bytes / 4 < device.limits.maxTexelBufferElements;
    // The tints are floats, and are filtered if there are more than pixels.
    const std::uint32_t values[] = {10 | spec.channels << 4U | (reads_views_ ? 2U << 16U : 0),
                                    spec.columns > spec.picture.width ? 1U : 0U, is_cpu ? 1U : 0U};
    const VkSpecializationMapEntry entries[] = {{1, 0, 4}, {5, 4, 4}, {7, 8, 4}};
    const VkSpecializationInfo constants = {3, entries, sizeof values, values};
    pipeline_ = build_bare_pipeline(context, spirv::image_vert, spirv::image_frag, spec.picture,
                                    &constants);
    std::array<std::uint32_t, findings + 256> scale = {};
    for (std::uint32_t level = 0; level < 256; ++level) {
        scale[findings + level] = level * 0x010101;
    }
    upload_to(context, scale_, scale.data());
    fill_block();
    point_views();
}

void BareImage::fill_block() {
    const float step = static_cast<float>(spec_.columns) / static_cast<float>(spec_.picture.width);
    const VkDeviceAddress first = reads_views_ ? 0 : cells_.address;
    const Block block = {.tints = {first, first + 4, first + 8, first + 12},
                         .stride = 4 * spec_.channels,
                         .count = spec_.columns * spec_.rows,
                         .grid = {spec_.columns, spec_.rows, 1, spec_.columns},
                         .scale = {scale_.address},
                         .range = {0, 1},
                         .cells = {0, 0, step, step},
                         .filter = {1, 1, std::ceil(step), 0}};
    upload_to(context_, block_, &block);

    const VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1},
                                          {VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER, bare_views}};
    pool_ =
        context_.create(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                        {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, 2, sizes});
    VkDescriptorSetLayout layout = pipeline_.set_layout.get();
    const VkDescriptorSetAllocateInfo wanted = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                                nullptr, pool_.get(), 1, &layout};
    probe::check(vkAllocateDescriptorSets(context_.device, &wanted, &set_), "allocating a set");
    const VkDescriptorBufferInfo whole = {block_.handle.get(), 0, sizeof(Block)};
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
                             .buffer = (which == 1 && reads_views_ ? cells_ : scale_).handle.get(),
                             .format = which == 2 ? VK_FORMAT_R8G8B8A8_UNORM : VK_FORMAT_R32_UINT,
                             .range = VK_WHOLE_SIZE});
    }
    // The second is the tints' and the fifth the colormap. The scale stands in for the others.
    for (std::uint32_t index = 0; index < bare_views; ++index) {
        VkBufferView view = views_[index == 1 ? 1 : index == 4 ? 2 : 0].get();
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
