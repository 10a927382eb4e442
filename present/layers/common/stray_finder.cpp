#include "present/layers/common/stray_finder.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <numeric>

namespace transom::present {
namespace {

constexpr int most_tries = 2;
constexpr std::uint32_t octave = glsl::rings_per_octave;

using Rings = std::span<const std::uint32_t, glsl::ring_count>;

struct Middle {
    glm::dvec3 median;
    /// Round all but the outer sixteenth at each end, and so round no stray.
    Bounds box;
};

Middle middle_of(std::vector<glm::dvec3> sample) {
    Middle middle = {};
    const std::size_t outer = sample.size() / 16;
    for (int axis = 0; axis < 3; ++axis) {
        std::ranges::sort(sample, {}, [&](const glm::dvec3& point) { return point[axis]; });
        middle.median[axis] = sample[sample.size() / 2][axis];
        middle.box.low[axis] = sample[outer][axis];
        middle.box.high[axis] = sample[sample.size() - 1 - outer][axis];
    }
    return middle;
}

std::uint64_t past(Rings rings, std::uint32_t ring) {
    return std::reduce(rings.begin() + ring + 1, rings.end(), std::uint64_t{0});
}

bool leaves_out_few(Rings rings, std::uint32_t ring, std::uint64_t one_in) {
    return past(rings, ring) * one_in < past(rings, 0) + rings[0];
}

/// The innermost ring that leaves out few enough. But if the positions end, at a wide gap, within
/// four times that distance, it is a ring in that gap, so that a tail is not taken for strays.
std::uint32_t best_ring(Rings rings, std::uint64_t one_in) {
    constexpr std::uint32_t last = glsl::ring_count - 1;
    std::uint32_t tight = 0;
    while (tight < last && !leaves_out_few(rings, tight, one_in)) {
        ++tight;
    }
    for (std::uint32_t end = std::min(tight + 2 * octave, last - octave) + 1; end-- > tight;) {
        if (past(rings, end) == past(rings, end + octave)) {
            return end + octave / 2;
        }
    }
    return tight;
}

/// A first guess.
StrayFinder::Fence fence_about(const Middle& middle, const Bounds& all) {
    // Most positions may be the same one, which says nothing of the size of the rest.
    const bool has_size = half_size(middle.box) > 0;
    const int exponent = std::ilogb(std::max(half_size(has_size ? middle.box : all), DBL_MIN));
    return {middle.median, has_size ? exponent : exponent - 50,
            glsl::ring_count / 2 + octave * (has_size ? 4 : 40)};
}

} // namespace

double half_size(const Bounds& box) noexcept {
    const glm::dvec3 half = box.high / 2.0 - box.low / 2.0;
    return std::max({half.x, half.y, half.z});
}

bool dwarfs(const Bounds& all, const Bounds& rest) noexcept {
    return half_size(all) / 10 > half_size(rest);
}

glm::dvec3 median_of(std::vector<glm::dvec3> sample) {
    return middle_of(std::move(sample)).median;
}

void StrayFinder::update(const Measurement& measured) {
    const std::optional<Middle> middle =
        measured.elements > usual_stray_rarity && !measured.sample.empty()
            ? std::optional(middle_of(measured.sample))
            : std::nullopt;
    if (!middle || !dwarfs(measured.all, middle->box)) {
        *this = {};
        return;
    }
    const std::optional<Fence> used = fence_;
    fence_ = fence_about(*middle, measured.all);
    const bool is_centred =
        used && std::abs(used->exponent - fence_->exponent) <= 8 &&
        half_size({glm::min(used->centre, middle->median),
                   glm::max(used->centre, middle->median)}) <= half_size(middle->box) / 2;
    bool was_right = false;
    if (is_centred) {
        const std::uint32_t ring = best_ring(measured.rings, measured.one_in);
        fence_ = {middle->median, used->exponent, ring};
        // Where the positions thin out gradually, the best ring changes a little with each frame.
        was_right = past(measured.rings, ring) == past(measured.rings, used->ring) ||
                    used->ring == ring + 1;
    }
    tries_ = was_right || tries_ == most_tries ? 0 : tries_ + 1;
    // A rest that is one point has nothing to show.
    const bool has_strays = !is_searching() && used && measured.inside &&
                            leaves_out_few(measured.rings, used->ring, measured.one_in) &&
                            half_size(*measured.inside) > 0 &&
                            dwarfs(measured.all, *measured.inside);
    rest_ = has_strays ? measured.inside : std::nullopt;
}

} // namespace transom::present
