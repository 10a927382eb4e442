#pragma once

#include "present/layers/border.hpp"
#include "present/layers/common/scratch_buffer.hpp"
#include "present/render/host_buffer.hpp"

#include <glm/mat4x4.hpp>

namespace transom::present {

/// Brings one rank's outer faces to the host, and takes those that no other rank shares back to the
/// device.
class CellsBorder {
public:
    explicit CellsBorder(const VulkanDevice& gpu) : host_(gpu, "layer: border"), unshared_(gpu) {}

    /// Where corners.comp is to put so many triangles.
    void reserve(std::uint32_t triangles);
    [[nodiscard]] VkDeviceAddress address() const noexcept { return host_.address(); }
    /// Once it has. `to_world` is for the positions as shaders read them.
    void take_triangles(const glm::dmat4& to_world);

    /// Records a copy of the unshared triangles.
    void upload(VkCommandBuffer commands);
    [[nodiscard]] const ScratchBuffer& unshared() const noexcept { return unshared_; }
    [[nodiscard]] std::uint32_t unshared_count() const noexcept { return unshared_count_; }

    Border border;

private:
    HostBuffer host_;
    /// Of all outer triangles. A quad's two follow each other.
    std::vector<glm::uvec4> records_;
    ScratchBuffer unshared_;
    std::uint32_t unshared_count_ = 0;
};

} // namespace transom::present
