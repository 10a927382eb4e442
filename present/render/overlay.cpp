#include "present/render/overlay.hpp"

#include "base/round_up.hpp"
#include "present/render/commands.hpp"

#include <spirv/overlay_frag.hpp>
#include <spirv/overlay_vert.hpp>

#include <algorithm>
#include <cstring>

namespace transom::present {
namespace {

/// As in overlay.glsl.
struct OverlayConstants {
    VkDeviceAddress vertices;
    VkDeviceAddress atlas;
    std::uint32_t atlas_size[2];
    float target_size[2];
};

VkRect2D scissor_of(const UiMesh::Batch& batch, VkExtent2D extent) {
    const auto inside = [](float at, std::uint32_t low, std::uint32_t high) {
        return static_cast<std::uint32_t>(
            std::clamp(at, static_cast<float>(low), static_cast<float>(high)));
    };
    const std::uint32_t left = inside(batch.clip[0], 0, extent.width);
    const std::uint32_t top = inside(batch.clip[1], 0, extent.height);
    return {{static_cast<std::int32_t>(left), static_cast<std::int32_t>(top)},
            {inside(batch.clip[2], left, extent.width) - left,
             inside(batch.clip[3], top, extent.height) - top}};
}

} // namespace

void Overlay::draw(VkCommandBuffer commands, Pipelines& pipelines, const UiMesh& mesh,
                   VkExtent2D extent, bool is_transparent) {
    const std::vector<std::uint8_t>& coverage = mesh.atlas->coverage;
    const std::size_t start = base::round_up(coverage.size(), 16);
    const std::size_t bytes = sizeof(UiMesh::Vertex) * mesh.vertices.size();
    if (capacity_ < start + bytes) {
        buffer_ = interop::make_buffer(gpu_, start + 2 * bytes,
                                       VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                           VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT,
                                       interop::Placement::host);
        gpu_.labels().name(buffer_.handle.get(), "widgets");
        capacity_ = start + 2 * bytes;
        uploaded_.reset();
    }
    if (std::exchange(uploaded_, mesh.atlas) != mesh.atlas) {
        std::memcpy(buffer_.mapped, coverage.data(), coverage.size());
    }
    std::memcpy(static_cast<char*>(buffer_.mapped) + start, mesh.vertices.data(), bytes);

    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                      pipelines.graphics({.vertex = spirv::overlay_vert,
                                          .fragment = spirv::overlay_frag,
                                          .raster = {.topology = Topology::triangles,
                                                     .blend = Blend::alpha,
                                                     .is_transparent = is_transparent}}));
    draw_within(commands, {{}, extent}, {{}, extent});
    push(commands, pipelines.layout(),
         OverlayConstants{buffer_.address + start,
                          buffer_.address,
                          {mesh.atlas->width, mesh.atlas->height},
                          {static_cast<float>(extent.width), static_cast<float>(extent.height)}});
    std::uint32_t first = 0;
    for (const UiMesh::Batch& batch : mesh.batches) {
        const VkRect2D scissor = scissor_of(batch, extent);
        vkCmdSetScissor(commands, 0, 1, &scissor);
        vkCmdDraw(commands, batch.vertices, 1, std::exchange(first, first + batch.vertices), 0);
    }
}

} // namespace transom::present
