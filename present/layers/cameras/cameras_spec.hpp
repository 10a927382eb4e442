#pragma once

#include "present/layers/cameras/thumbnails.hpp"

#include <glm/mat4x4.hpp>

namespace transom::present {

/// One camera of the layer.
struct Pinhole {
    /// To the layer's coordinates, from a camera that looks along z with y down.
    glm::dmat4 pose;
    /// In pixels, with a pixel's centre at a half.
    glm::dvec2 focal;
    glm::dvec2 centre;
    glm::dvec2 size;
};

class CamerasLayerSpec final : public BuiltinSpec {
public:
    explicit CamerasLayerSpec(const Cameras& cameras);

    /// The live cameras. One is unset if its numbers are not finite, or make no camera. Throws for
    /// numbers that must have been given in the wrong way.
    [[nodiscard]] std::vector<std::optional<Pinhole>> pinholes(const Placement& placement) const;

    [[nodiscard]] std::shared_ptr<const LayerSpec> restyled(const Style& style) const override {
        return restyle(*this, style);
    }
    [[nodiscard]] std::unique_ptr<LayerRenderer> make_renderer(const VulkanDevice& gpu,
                                                               Program* program) const override;

    Cameras options;
    /// Null if there are none.
    std::unique_ptr<const ThumbnailsSpec> thumbnails;

private:
    void take_intrinsics(std::size_t cameras);
    /// `parts` are its rows, or its position and its quaternion.
    [[nodiscard]] glm::dmat4 pose_of(std::span<const std::vector<double>> parts,
                                     std::size_t camera) const;
    void set_lens(Pinhole& pinhole, std::span<const double> numbers, std::size_t camera) const;

    /// 4, 6 or 9.
    std::size_t lens_numbers_ = 0;
    bool shares_lens_ = false;
};

} // namespace transom::present
