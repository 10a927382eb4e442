#include "present/layers/field/field.hpp"

#include "present/commands.hpp"
#include "present/layers/field/colormaps.hpp"

#include <spirv/range_comp.hpp>
#include <spirv/range_texture_comp.hpp>

#include <algorithm>

namespace transom::present {
namespace {

// These follow field.glsl and range.comp.
enum Source : std::uint32_t { zeros, floats, bytes, packed_bytes };
constexpr VkDeviceSize range_bytes = 8;
constexpr std::uint32_t range_group = 64;

/// What a colour's brightest value is, and a texture's 1.0 stands for.
std::uint32_t full_scale(Scalar scalar) {
    return scalar == Scalar::u8 ? 255 : scalar == Scalar::u16 ? 65535 : 1;
}

} // namespace

Field::Field(const Gpu& gpu, const FieldOptions& options, Program* coloring)
    : gpu_(gpu), options_(options),
      scale_(interop::make_buffer(gpu, range_bytes + sizeof(Palette),
                                  VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                      VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                      VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT,
                                  interop::Placement::device)) {
    if (coloring != nullptr) {
        coloring_.emplace(gpu, *coloring);
    }
}

void Field::prepare(const Scene& scene) {
    const View& view = options_.view;
    const Scalar scalar = view.element().scalar;
    const vulkan::Leased leased = scene.lease.get(view.array());
    grid_ = grid_of(options_, leased.shape);
    reads_texture_ = leased.image != VK_NULL_HANDLE;
    if (reads_texture_) {
        point_set_at(scene, leased);
    }
    if (!std::exchange(uploaded_, true)) {
        const Colormap usual = scalar == Scalar::u8 ? Colormap::grey : Colormap::viridis;
        const Palette colours =
            palette(options_.colormap == Colormap::automatic ? usual : options_.colormap);
        vkCmdUpdateBuffer(scene.commands, scale_.handle.get(), range_bytes, sizeof colours,
                          colours.data());
        barrier(scene.commands);
    }

    const bool one_word = grid_.component_step == 1 && grid_.cell_step % 4 == 0 &&
                          view.offset() % 4 + grid_.components <= 4;
    const Source source = !leased                ? zeros
                          : scalar != Scalar::u8 ? floats
                          : one_word             ? packed_bytes
                                                 : bytes;
    const bool has_own_scale =
        view.is_magnitude() || (grid_.channels == 1 && full_scale(scalar) == 1);
    const bool finds_low = has_own_scale && !options_.range.min;
    const bool finds_high = has_own_scale && !options_.range.max;
    variant_ = {source,
                grid_.components,
                grid_.component_step,
                grid_.channels,
                full_scale(scalar),
                finds_low ? VK_TRUE : VK_FALSE,
                finds_high ? VK_TRUE : VK_FALSE,
                view.is_magnitude() ? VK_TRUE : VK_FALSE};
    constants_ = {.cells = leased.address + view.offset(),
                  .scale = scale_.address,
                  .columns = grid_.columns,
                  .rows = grid_.rows,
                  .cell_step = grid_.cell_step,
                  .live_cells = static_cast<std::uint32_t>(leased.count / grid_.elements_per_cell),
                  .low = static_cast<float>(options_.range.min.value_or(0)),
                  .high = static_cast<float>(options_.range.max.value_or(full_scale(scalar)))};
    if ((finds_low || finds_high) && std::exchange(ranged_frame_, leased.frame) != leased.frame) {
        find_range(scene);
    }
    if (coloring_) {
        coloring_->prepare(scene, variant_);
    }
}

void Field::find_range(const Scene& scene) {
    vkCmdFillBuffer(scene.commands, scale_.handle.get(), 0, range_bytes, 0);
    barrier(scene.commands);
    const Code code = reads_texture_ ? Code(spirv::range_texture_comp) : Code(spirv::range_comp);
    vkCmdBindPipeline(scene.commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                      scene.pipelines.compute(code, variant_));
    bind_texture(scene, VK_PIPELINE_BIND_POINT_COMPUTE);
    push(scene.commands, scene.pipelines.layout(), constants_);
    // Each thread reads 32 cells or more, so that the atomics at its end hardly count.
    const std::uint32_t groups = std::min(constants_.live_cells / (range_group * 32) + 1, 4096U);
    vkCmdDispatch(scene.commands, groups, 1, 1);
    barrier(scene.commands);
}

const PipelineLayout& Field::bind(const Scene& scene, const Graphics& usual) const {
    if (coloring_) {
        coloring_->bind(scene, VK_PIPELINE_BIND_POINT_GRAPHICS);
        return coloring_->build().layout;
    }
    vkCmdBindPipeline(scene.commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                      scene.pipelines.graphics(usual));
    bind_texture(scene, VK_PIPELINE_BIND_POINT_GRAPHICS);
    return scene.pipelines.layout();
}

void Field::bind_texture(const Scene& scene, VkPipelineBindPoint point) const {
    if (reads_texture_) {
        VkDescriptorSet set = set_->get();
        vkCmdBindDescriptorSets(scene.commands, point, scene.pipelines.layout().get(), 0, 1, &set,
                                0, nullptr);
    }
}

void Field::point_set_at(const Scene& scene, const vulkan::Leased& texture) {
    if (!set_) {
        const VkDescriptorPoolSize size = {VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, 1};
        set_.emplace(gpu_.device(), scene.pipelines.layout(), std::span(&size, 1));
    }
    const VkDescriptorImageInfo image = {.imageView = texture.view, .imageLayout = texture.layout};
    const VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                        .dstSet = set_->get(),
                                        .descriptorCount = 1,
                                        .descriptorType = VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
                                        .pImageInfo = &image};
    vkUpdateDescriptorSets(gpu_.device(), 1, &write, 0, nullptr);
}

} // namespace transom::present
