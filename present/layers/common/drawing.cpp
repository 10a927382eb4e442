#include "present/layers/common/drawing.hpp"

#include <spirv/cover_vert.hpp>
#include <spirv/measure_comp.hpp>
#include <spirv/measure_texture_comp.hpp>
#include <spirv/resolve_frag.hpp>

#include <fmt/format.h>
#include <glm/matrix.hpp>

#include <algorithm>

namespace transom::present {
namespace {

constexpr VkBufferUsageFlags by_address =
    VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT |
    VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT;

/// What uses a layer's findings.
constexpr Access all_of_a_layer = accesses::copying | accesses::computing | accesses::drawing;

} // namespace

Drawing::Drawing(const Gpu& on, const Builtin& recipe, Program* coloring)
    : gpu(on), recipe_(recipe),
      shared_(interop::make_buffer(gpu, sizeof(Shared),
                                   by_address | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT,
                                   interop::Placement::host)),
      scale_(interop::make_buffer(gpu, sizeof(Findings) + sizeof(Palette),
                                  by_address | VK_BUFFER_USAGE_TRANSFER_SRC_BIT,
                                  interop::Placement::device)) {
    host().findings = {};
    if (coloring != nullptr) {
        coloring_.emplace(gpu, *coloring);
    }
}

bool Drawing::prepare(const Scene& scene) {
    fill_block(scene);
    const bool covers = arrange(scene);
    choose_views();
    for (std::size_t role = 0; role < feeds.size(); ++role) {
        block.sources[role] = feeds[role].block;
    }
    host().blocks[scene.picking ? 1 : 0].block = block;
    point_set(scene);
    if (!std::exchange(has_palette_, true)) {
        const Palette colours = recipe_.make_palette();
        vkCmdFillBuffer(scene.commands, scale(), 0, sizeof(Findings), 0);
        vkCmdUpdateBuffer(scene.commands, scale(), sizeof(Findings), sizeof colours,
                          colours.data());
        barrier(scene.commands, accesses::copying, all_of_a_layer);
    }
    if (scene.picking) {
        compute(scene);
        return false;
    }
    const bool has_measured = measure(scene);
    is_measuring_ = compute(scene) || has_measured;
    if (is_measuring_) {
        const VkBufferCopy all = {0, offsetof(Shared, findings), sizeof(Findings)};
        vkCmdCopyBuffer(scene.commands, scale(), shared_.handle.get(), 1, &all);
        barrier(scene.commands, accesses::copying, accesses::host);
    }
    if (coloring_) {
        coloring_->prepare(scene, constants(scene), {shared_.handle.get(), 0, sizeof(DrawBlock)});
    }
    return covers && !coloring_;
}

void Drawing::fill_block(const Scene& scene) {
    for (std::size_t role = 0; role < feeds.size(); ++role) {
        feeds[role] = recipe_.channels[role].feed(scene.lease);
    }
    const Channel& tint = recipe_.channels[Builtin::tints];
    reads_texture = tint && scene.lease.get(tint.view().array()).image != VK_NULL_HANDLE;
    const Sight& sight = scene.sight;
    const auto [corner, size] = scene.area;
    block = {.view = sight.view,
             .projection = sight.projection,
             .view_projection = sight.projection * sight.view,
             .clip_to_world = glm::inverse(sight.projection * sight.view),
             .viewport = {corner.x, corner.y, size.width, size.height},
             .window = {scene.window.offset.x - corner.x, scene.window.offset.y - corner.y,
                        scene.window.extent.width, scene.window.extent.height},
             .solid_colour = recipe_.solid_colour,
             .scale = scale_.address,
             .fixed_range = recipe_.fixed_range(),
             .focal = static_cast<float>(std::abs(sight.projection[1][1]) * size.height / 2),
             .pixel_scale = scene.pixel_scale};
    variant = 0;
}

void Drawing::choose_views() {
    viewed_ = {};
    viewed_[TexelViews::scale] = {scale(), sizeof(Findings) + sizeof(Palette)};
    // A coloring has a set of its own.
    if (coloring_) {
        return;
    }
    for (std::size_t role = 0; role < feeds.size(); ++role) {
        Feed& feed = feeds[role];
        if (feed.buffer != VK_NULL_HANDLE && TexelViews::suits(gpu, feed.bytes)) {
            viewed_[role] = {feed.buffer, feed.bytes};
            feed.read_through(role);
        }
    }
    if (TexelViews::suits(gpu, scratch_bytes_)) {
        viewed_[TexelViews::scratch] = {scratch(), scratch_bytes_};
    }
}

void Drawing::point_set(const Scene& scene) {
    const std::size_t which = scene.picking ? 1 : 0;
    const VkDescriptorBufferInfo buffer = {shared_.handle.get(), which * sizeof(Shared::Aligned),
                                           sizeof(DrawBlock)};
    VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .descriptorCount = 1,
                                  .descriptorType = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
                                  .pBufferInfo = &buffer};
    if (!sets_[which]) {
        const VkDescriptorPoolSize sizes[] = {
            {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1},
            {VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, 1},
            {VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER, Pipelines::texel_buffers}};
        write.dstSet = sets_[which].emplace(gpu.device(), scene.pipelines.layout(), sizes).get();
        vkUpdateDescriptorSets(gpu.device(), 1, &write, 0, nullptr);
    }
    views_[which].point(gpu, sets_[which]->get(), viewed_);
    if (reads_texture) {
        const vulkan::Leased texture =
            scene.lease.get(recipe_.channels[Builtin::tints].view().array());
        const VkDescriptorImageInfo image = {.imageView = texture.view,
                                             .imageLayout = texture.layout};
        write.dstSet = sets_[which]->get();
        write.dstBinding = 1;
        write.descriptorType = VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
        write.pImageInfo = &image;
        vkUpdateDescriptorSets(gpu.device(), 1, &write, 0, nullptr);
    }
}

bool Drawing::measure(const Scene& scene) {
    struct Part {
        Builtin::Role role;
        bool is_wanted;
        std::vector<std::pair<VkDeviceSize, VkDeviceSize>> stretches;
    };
    // In the order of measure.comp's bits.
    const Part parts[] = {
        {Builtin::tints,
         (recipe_.scale_flags() & 3U) != 0 || scene.wants_nans,
         {{0, offsetof(Findings, densest)}}},
        {Builtin::places,
         scene.wants_bounds || scene.wants_nans,
         {{offsetof(Findings, negated_corner), 24}, {offsetof(Findings, lost), 4}}},
        {Builtin::extras, recipe_.needs_longest, {{offsetof(Findings, longest), 4}}}};
    // Any channel's count can change how many items are live in the others.
    const std::uint64_t frame = std::ranges::max(feeds, {}, &Feed::frame).frame;
    std::uint32_t wanted = 0;
    std::size_t most = 0;
    for (std::size_t bit = 0; bit < std::size(parts); ++bit) {
        const auto& [role, is_wanted, stretches] = parts[bit];
        if (is_wanted && recipe_.channels[role] && std::exchange(measured_[bit], frame) != frame) {
            wanted |= 1U << bit;
            most = std::max<std::size_t>(most, feeds[role].block.count);
            for (const auto& [offset, bytes] : stretches) {
                vkCmdFillBuffer(scene.commands, scale(), offset, bytes, 0);
            }
        }
    }
    if (wanted != 0) {
        barrier(scene.commands, accesses::copying, accesses::computing);
        const std::uint32_t own = std::exchange(variant, wanted);
        // Each thread reads 32 items or more, so that the atomics at its end hardly count.
        dispatch(scene,
                 reads_texture ? Code(spirv::measure_texture_comp) : Code(spirv::measure_comp),
                 all_of_a_layer,
                 static_cast<std::uint32_t>(std::min<std::size_t>(most / 2048 + 1, 4096)));
        variant = own;
    }
    return wanted != 0;
}

std::optional<Bounds> Drawing::bounds(const vulkan::Lease*) {
    const Findings& found = findings();
    if (found.corner[0] == 0) {
        return std::nullopt;
    }
    Bounds box = {};
    for (int axis = 0; axis < 3; ++axis) {
        box.low[axis] = -value_of(found.negated_corner[static_cast<std::size_t>(axis)]);
        box.high[axis] = value_of(found.corner[static_cast<std::size_t>(axis)]);
    }
    return box;
}

Report Drawing::report() const {
    return {recipe_.legend(findings()), std::uint64_t{findings().nans} + findings().lost};
}

std::uint32_t Drawing::live_items() {
    std::uint32_t count = UINT32_MAX;
    for (const Builtin::Role role : {Builtin::places, Builtin::tints, Builtin::extras}) {
        count = recipe_.channels[role] ? std::min(count, feeds[role].block.count) : count;
    }
    for (const Builtin::Role role : {Builtin::places, Builtin::tints, Builtin::extras}) {
        if (recipe_.channels[role]) {
            feeds[role].block.count = count;
            feeds[role].skip(0);
        }
    }
    return count;
}

std::uint32_t Drawing::vertices(std::size_t items, std::size_t each) const {
    if (items > INT32_MAX / each) {
        throw recipe_.error(
            fmt::format("it would draw {} elements, and the limit is {}; split the array", items,
                        INT32_MAX / each));
    }
    return static_cast<std::uint32_t>(items * each);
}

bool Drawing::use_scratch(const Scene& scene, std::size_t bytes) {
    // Picking follows painting in one submission, and needs no more than that did.
    const bool is_new =
        scratch_bytes_ < bytes || (!scene.picking && scratch_bytes_ / 16 > bytes + 4096);
    if (is_new) {
        scratch_ = {};
        scratch_bytes_ = 0;
        scratch_ =
            interop::make_buffer(gpu, bytes + 16, by_address | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT,
                                 interop::Placement::device);
        scratch_bytes_ = bytes;
    }
    block.scratch = scratch_.address;
    return is_new;
}

Constants Drawing::constants(const Scene& scene) const noexcept {
    return {feeds[0].format,
            feeds[1].format,
            feeds[2].format,
            feeds[3].format,
            recipe_.scale_flags(),
            variant,
            scene.picking ? VK_TRUE : VK_FALSE,
            (gpu.is_cpu() && !coloring_ ? 1U : 0U) |
                (viewed_[TexelViews::scratch].bytes > 0 ? 2U : 0U)};
}

void Drawing::bind_set(const Scene& scene, VkPipelineBindPoint point) const {
    VkDescriptorSet set = sets_[scene.picking ? 1 : 0]->get();
    vkCmdBindDescriptorSets(scene.commands, point, scene.pipelines.layout().get(), 0, 1, &set, 0,
                            nullptr);
}

std::uint32_t Drawing::groups_for(std::size_t items) noexcept {
    return static_cast<std::uint32_t>(std::min<std::size_t>(items / 2048 + 1, 65535));
}

void Drawing::dispatch(const Scene& scene, Code code, const Access& after, std::uint32_t across,
                       std::uint32_t down) const {
    vkCmdBindPipeline(scene.commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                      scene.pipelines.compute(code, constants(scene)));
    bind_set(scene, VK_PIPELINE_BIND_POINT_COMPUTE);
    vkCmdDispatch(scene.commands, across, down, 1);
    barrier(scene.commands, accesses::computing, after);
}

void Drawing::bind(const Scene& scene, Code vertex, Code fragment, Raster raster) const {
    draw_within(scene.commands, scene.area, scene.window);
    if (coloring_ && !scene.picking) {
        coloring_->bind(scene, VK_PIPELINE_BIND_POINT_GRAPHICS);
        return;
    }
    raster.has_depth = scene.has_depth;
    raster.blend = scene.picking ? Blend::none : raster.blend;
    vkCmdBindPipeline(scene.commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                      scene.pipelines.graphics({vertex, fragment, constants(scene), raster}));
    bind_set(scene, VK_PIPELINE_BIND_POINT_GRAPHICS);
}

void Drawing::resolve(const Scene& scene, Blend blend) const {
    bind(scene, spirv::cover_vert, spirv::resolve_frag, {.blend = blend});
    vkCmdDraw(scene.commands, 3, 1, 0, 0);
}

} // namespace transom::present
