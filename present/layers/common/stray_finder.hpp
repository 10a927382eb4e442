// Strays are the few elements that lie far from the rest: usually under 1% of a layer, which make
// its bounds over ten times larger. This finds them from what measuring the positions gives. It is
// plain logic.
//
// Each measurement has the bounds and a small sample. If the bounds are not far larger than the
// middle of the sample, which is the usual case, there are none, and nothing more is spent.
// Otherwise the next measurement gets a fence: a cube about the sample's median. It finds the
// bounds of what is inside, and a histogram of all distances from the centre. That says where the
// fence should have been. If that is elsewhere, the layer is measured once more.
#pragma once

#include "present/camera/view_matrices.hpp"
#include "present/layers/common/constants.h"

#include <optional>
#include <span>
#include <vector>

namespace transom::present {

/// Half of the longest side, which unlike the whole is always finite.
double half_size(const Bounds& box) noexcept;
/// Whether `all` is so much larger than `rest` that framing it would make `rest` unreadable.
bool dwarfs(const Bounds& all, const Bounds& rest) noexcept;
/// Along each axis, of a sample that is not empty.
glm::dvec3 median_of(std::vector<glm::dvec3> sample);

constexpr std::uint64_t usual_stray_rarity = 100;

class StrayFinder {
public:
    /// As `Measuring` has it.
    struct Fence {
        glm::dvec3 centre;
        int exponent;
        std::uint32_t ring;
    };

    /// Of the finite positions.
    struct Measurement {
        Bounds all;
        std::uint64_t elements;
        std::vector<glm::dvec3> sample;
        /// These two are read if `fence()` was set.
        std::optional<Bounds> inside;
        std::span<const std::uint32_t, glsl::ring_count> rings;
        /// Strays are fewer than one element in so many.
        std::uint64_t one_in = usual_stray_rarity;
    };

    void update(const Measurement& measured);

    /// What the next measurement is to use.
    [[nodiscard]] const std::optional<Fence>& fence() const noexcept { return fence_; }
    /// Whether the same positions have to be measured again before `rest` is known. That is so at
    /// most twice in a row.
    [[nodiscard]] bool is_searching() const noexcept { return tries_ > 0; }
    /// The bounds of all but the strays, if there are any. They are what lay outside the fence.
    [[nodiscard]] const std::optional<Bounds>& rest() const noexcept { return rest_; }

private:
    std::optional<Fence> fence_;
    std::optional<Bounds> rest_;
    int tries_ = 0;
};

} // namespace transom::present
