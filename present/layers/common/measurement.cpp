#include "present/layers/common/measurement.hpp"

#include <cmath>

namespace transom::present {
namespace {

/// Values that span less of their scale are hard to tell apart.
constexpr double little_of_a_scale = 0.1;

} // namespace

std::optional<glm::dvec2> Measurement::extent(Scalar scalar, std::uint32_t least,
                                              std::uint32_t greatest) const {
    const Key inverted = key_from(stats_.extremes[least]);
    const Key most = key_from(stats_.extremes[greatest]);
    if (inverted == 0 && most == 0) {
        return std::nullopt;
    }
    return glm::dvec2(value_of(scalar, ~inverted), value_of(scalar, most));
}

std::optional<Ends> Measurement::ends() const {
    const ColorRange range = spec_.color_range();
    const Scalar scalar = spec_.value_scalar();
    const std::optional<glm::dvec2> values =
        extent(scalar, glsl::least_value, glsl::greatest_value);
    if (range.is_measured() &&
        (!values || (spec_.range.scale == Scale::logarithmic && values->y <= 0))) {
        return std::nullopt;
    }
    return range.ends(
        {value_of(scalar, key_from(stats_.ends[0])), value_of(scalar, key_from(stats_.ends[1]))});
}

std::optional<Histogram> Measurement::histogram() const {
    const bool is_logarithmic = spec_.range.scale == Scale::logarithmic;
    const std::optional<glm::dvec2> values =
        extent(spec_.value_scalar(), is_logarithmic ? glsl::least_positive : glsl::least_value,
               glsl::greatest_value);
    if (!values || (is_logarithmic && values->y <= 0)) {
        return std::nullopt;
    }
    return Histogram{values->x,
                     values->y,
                     is_logarithmic,
                     {std::begin(stats_.histogram), std::end(stats_.histogram)}};
}

double Measurement::longest(std::uint32_t which) const noexcept {
    const Key key = key_from(stats_.extremes[which]);
    return key == 0 || spec_.has_second_field ? 0 : static_cast<double>(value_of(Scalar::f64, key));
}

std::optional<Ends> Measurement::second_ends() const {
    const Attribute& second = spec_.attributes[auxiliary_attribute];
    return spec_.has_second_field
               ? extent(second.view().is_magnitude() ? Scalar::f64 : second.scalar(),
                        glsl::least_auxiliary, glsl::greatest_auxiliary)
               : std::nullopt;
}

std::optional<Bounds> Measurement::box(std::uint32_t which) const {
    Bounds found = {};
    for (std::uint32_t axis = 0; axis < 3; ++axis) {
        const std::optional<glm::dvec2> along =
            extent(spec_.attributes[position_attribute].scalar(), which + axis, which + 3 + axis);
        if (!along) {
            return std::nullopt;
        }
        found.low[static_cast<int>(axis)] = along->x;
        found.high[static_cast<int>(axis)] = along->y;
    }
    return found;
}

std::optional<glm::dvec3> Measurement::position(std::span<const glm::uvec2, 3> keys) const {
    const Scalar scalar = spec_.attributes[position_attribute].scalar();
    const glm::dvec3 at = {value_of(scalar, key_from(keys[0])), value_of(scalar, key_from(keys[1])),
                           value_of(scalar, key_from(keys[2]))};
    return std::isfinite(at.x) && std::isfinite(at.y) && std::isfinite(at.z) ? std::optional(at)
                                                                             : std::nullopt;
}

std::vector<glm::dvec3> Measurement::sample() const {
    std::vector<glm::dvec3> points;
    for (const auto& keys : stats_.samples) {
        if (const std::optional<glm::dvec3> point = position(keys)) {
            points.push_back(*point);
        }
    }
    return points;
}

Tally Measurement::tally(std::uint32_t which) const {
    if (stats_.counts[which] == 0) {
        return {};
    }
    Tally found = {stats_.counts[which], {~stats_.firsts[which]}};
    if (const std::optional<glm::dvec3> point =
            spec_.attributes[position_attribute] ? position(stats_.places[which]) : std::nullopt) {
        found.place = {*point, *point};
    }
    return found;
}

// Only a scale that the user has not chosen can surprise: a type's full scale, or one that was
// widened to put zero in the middle.
std::optional<double> Measurement::share_of_scale(glm::dvec2 values) const {
    const ColorRange range = spec_.color_range();
    if (!range.is_open() || spec_.shaders || spec_.gain() != 1 || !spec_.group.empty()) {
        return std::nullopt;
    }
    const glm::dvec2 scale = range.ends(Ends(values));
    const double share = range.is_intensity() ? values.y / scale.y
                         : spec_.range.scale == Scale::symmetric && scale.y > 0
                             ? (values.y / 2 - values.x / 2) / scale.y
                             : 1;
    return share > 0 && share < little_of_a_scale ? std::optional(share) : std::nullopt;
}

Findings Measurement::findings(std::uint64_t elements) const {
    const glm::dvec2 limits = spec_.limits();
    Findings found = {.elements = elements,
                      .nans = tally(glsl::nan_tally),
                      .positive_infinities = tally(glsl::positive_tally),
                      .negative_infinities = tally(glsl::negative_tally),
                      .below = tally(glsl::below_tally),
                      .above = tally(glsl::above_tally),
                      .floor = std::isfinite(limits.x) ? limits.x : 0,
                      .ceiling = std::isfinite(limits.y) ? limits.y : 0,
                      .outside = tally(glsl::stray_tally)};
    for (const auto& [count, first] :
         {std::to_array(stats_.left_out), std::to_array(stats_.instances_left_out)}) {
        if (count > 0) {
            found.left_out = {found.left_out.count + count, {~first}};
        }
    }
    if (const std::optional<glm::dvec2> values =
            extent(spec_.value_scalar(), glsl::least_value, glsl::greatest_value)) {
        found.min = values->x;
        found.max = values->y;
        found.share_of_scale = share_of_scale(*values);
    }
    return found;
}

} // namespace transom::present
