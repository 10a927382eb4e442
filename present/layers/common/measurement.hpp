#pragma once

#include "present/layers/common/builtin_spec.hpp"
#include "present/layers/common/numbers.hpp"
#include "present/layers/common/stray_finder.hpp"

#include <optional>

namespace transom::present {

/// One finished measurement's `DataStats`, read as doubles. It owns nothing.
class Measurement {
public:
    Measurement(const BuiltinSpec& spec, const glsl::DataStats& stats) noexcept
        : spec_(spec), stats_(stats) {}

    /// The values at the colormap's ends. Unset if one is measured, and no value counts.
    [[nodiscard]] std::optional<Ends> ends() const;
    /// Unset if no value counts.
    [[nodiscard]] std::optional<Histogram> histogram() const;
    /// `longest_vector` or `longest_inside`, or zero.
    [[nodiscard]] double longest(std::uint32_t which) const noexcept;
    /// The least and the greatest of a second field, if it has any.
    [[nodiscard]] std::optional<Ends> second_ends() const;
    /// `all_box` or `inner_box`, if any position was in it.
    [[nodiscard]] std::optional<Bounds> box(std::uint32_t which) const;
    /// The finite positions in the sample.
    [[nodiscard]] std::vector<glm::dvec3> sample() const;
    /// Each tally's `first` has one number, the index that shaders use. Its `place` is set only in
    /// a layer with positions.
    [[nodiscard]] Findings findings(std::uint64_t elements) const;

private:
    /// The numbers of two extremes, if anything was found.
    [[nodiscard]] std::optional<glm::dvec2> extent(Scalar scalar, std::uint32_t least,
                                                   std::uint32_t greatest) const;
    [[nodiscard]] std::optional<glm::dvec3> position(std::span<const glm::uvec2, 3> keys) const;
    [[nodiscard]] Tally tally(std::uint32_t which) const;
    [[nodiscard]] std::optional<double> share_of_scale(glm::dvec2 values) const;

    const BuiltinSpec& spec_;
    const glsl::DataStats& stats_;
};

} // namespace transom::present
