#include "present/layers/common/builtin_spec.hpp"

#include "base/wording.hpp"
#include "present/layers/common/poses.hpp"
#include "present/shader/spirv/layouts.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <glm/trigonometric.hpp>

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace transom::present {

void BuiltinSpec::check_colors() const {
    check_choice("colormap", colormap.builtin, Colormap::categorical);
    check_choice("colormap's kind", colormap.kind, ColormapKind::categorical);
    if (const std::string fault = find_table_fault(colormap); !fault.empty()) {
        throw error(fault);
    }
    check_choice("scale", range.scale, Scale::symmetric);
    check_range(*this, range);
    if (const std::size_t bytes = std::max(label.size(), range_group_.size()); bytes > 256) {
        throw error(fmt::format("its {} has {} bytes; shorten it to 256",
                                bytes == label.size() ? "label" : "range_group", bytes));
    }
}

void BuiltinSpec::set_opacity(float opacity) {
    if (!(opacity >= 0 && opacity <= 1)) {
        throw error(
            fmt::format("its opacity is {}; give a number from 0, which is clear, to 1", opacity));
    }
    has_opacity_ = true;
    solid_color.a = opacity;
    alpha = opacity < 1 ? Alpha::certain : Alpha::none;
    sampling = Sampling::edges;
}

void BuiltinSpec::set_clip(const std::optional<Plane>& plane) {
    takes_clip_ = true;
    clip = plane;
    if (!plane) {
        return;
    }
    const double length = length_of(vector_of(plane->normal));
    if (!(length > 0) || !std::isfinite(length) ||
        !std::isfinite(length_of(vector_of(plane->point)))) {
        throw error(fmt::format(
            "its clip has the point ({}) and the normal ({}); both must be finite, "
            "and the normal not zero",
            fmt::join(plane->point.doubles(), ", "), fmt::join(plane->normal.doubles(), ", ")));
    }
}

void BuiltinSpec::set_contours(const Contours& lines) {
    contours = lines;
    if (lines.count != 0 && !lines.levels.empty()) {
        throw error("its contours have both a count and levels; leave one out");
    }
    if (const auto count = lines.count + std::ssize(lines.levels);
        count < 0 || count > glsl::most_contours) {
        throw error(
            fmt::format("it has {} contours; give from 0 to {}", count, glsl::most_contours));
    }
    for (const double level : lines.levels) {
        check_number("contour level", level, -DBL_MAX, false);
    }
    std::ranges::sort(contours.levels);
    takes_each_value = !has_contours();
}

void BuiltinSpec::check_contours() const {
    if (has_contours() && (attributes[color_attribute].channels() != 1 || has_own_colors())) {
        throw error("its contours need one scalar for each node or pixel; give it such values, or "
                    "leave the contours out");
    }
}

void BuiltinSpec::add_grid(const Attribute& values, std::size_t axes, const std::optional<Box>& box,
                           const std::vector<View>& coordinates, Location values_on) {
    if (values_on < Location::automatic || values_on > Location::cells) {
        throw error("its values_on must be automatic, nodes or cells");
    }
    if (coordinates.size() > axes) {
        throw error(fmt::format("it has coordinates for {} axes, and its values have {}; give them "
                                "along the columns first, and then the rows",
                                coordinates.size(), axes));
    }
    add_coordinates(*this, coordinates, values.view().array());
    const std::vector<std::size_t> shape = values.shape();
    for (std::size_t axis = 0; axis < coordinates.size(); ++axis) {
        if (coordinates[axis]) {
            check_coordinates(*this, axis, coordinates[axis].shape().size(), shape[axes - 1 - axis],
                              values_on);
        }
    }
    grid = {box ? std::optional(bounds_of(*box)) : std::nullopt, values_on};
    is_unplaced = !box && !placing;
}

LayerSpec::Percentiles BuiltinSpec::percentiles() const {
    const ColorRange ends = color_range();
    const auto share_if = [&](std::uint32_t flag, std::uint32_t share) {
        return (ends.flags() & flag) != 0 ? std::optional(share) : std::nullopt;
    };
    return {{share_if(glsl::low_is_percentile, ends.shares().x),
             share_if(glsl::high_is_percentile, ends.shares().y)},
            !ends.has_percentiles()        ? 0U
            : size_of(value_scalar()) == 8 ? 8U
                                           : 4U};
}

std::string BuiltinSpec::types() const {
    std::string text;
    for (const AttributeIndex which : {color_attribute, auxiliary_attribute}) {
        if (const Attribute& values = attributes[which];
            values && (which == color_attribute || has_second_field)) {
            text += fmt::format(
                "{}{} x {}", text.empty() ? "" : " and ", values.channels(),
                to_string(values.view().is_magnitude() ? Scalar::f64 : values.scalar()));
        }
    }
    return text;
}

Scalar BuiltinSpec::value_scalar() const noexcept {
    const Attribute& colors = attributes[color_attribute];
    return colors.view().is_magnitude() ? Scalar::f64 : colors.scalar();
}

bool BuiltinSpec::has_floats() const noexcept {
    const Attribute& colors = attributes[color_attribute];
    return (colors && is_floating(colors.scalar())) ||
           (needs_longest && is_floating(attributes[auxiliary_attribute].scalar()));
}

glm::dvec2 BuiltinSpec::limits() const {
    // A coloring gets the values themselves, and need not take them for intensities.
    const bool has_none = shaders && color_range().is_open() && color_range().is_intensity();
    return has_none ? glm::dvec2(-HUGE_VAL, HUGE_VAL) : color_range().limits(gain());
}

Palette BuiltinSpec::palette_or(Colormap usual) const {
    Colors chosen = colormap;
    chosen.builtin = has_automatic_colormap() ? usual : chosen.builtin;
    return palette(chosen);
}

Palette BuiltinSpec::make_palette() const {
    return attributes[color_attribute].channels() > 1
               ? palette(Colormap::grey)
               : palette_or(range.scale == Scale::symmetric ? Colormap::coolwarm
                            : color_range().is_intensity()  ? Colormap::grey
                                                            : Colormap::viridis);
}

std::string BuiltinSpec::bar_title() const {
    if (!label.empty() || !group.empty() || is_named_) {
        return !label.empty() ? label : !group.empty() ? group : name;
    }
    const View& view = attributes[color_attribute].view();
    std::vector<std::string> names = {view.array().name()};
    for (const View& part : view.parts()) {
        if (part.array().name() != names.back()) {
            names.push_back(part.array().name());
        }
    }
    const std::string joined =
        names.size() > 1 ? fmt::format("({})", fmt::join(names, ", ")) : names[0];
    return view.is_magnitude() ? "|" + joined + "|" : joined;
}

std::optional<LayerSpec::Bar> BuiltinSpec::bar() const {
    const ColorRange own = color_range();
    const std::optional<Legend> fixed = legend(own.ends({}));
    return fixed ? std::optional(Bar{own.is_measured() ? std::nullopt : fixed}) : std::nullopt;
}

Style BuiltinSpec::style() const {
    Style own = {.opacity = has_opacity_ ? std::optional(solid_color.a) : std::nullopt};
    if (const Attribute& colors = attributes[color_attribute]) {
        own.ends = range;
        own.scale = range.scale;
        own.label = label;
        own.colormap = colors.channels() == 1 ? std::optional(colormap) : std::nullopt;
    }
    if (takes_clip_ && space == Space::solid) {
        own.clip.emplace(clip);
    }
    return own;
}

std::optional<Legend> BuiltinSpec::legend(Ends ends) const {
    const Attribute& colors = attributes[color_attribute];
    // Colours explain themselves, unless their range is fitted.
    if (!colors || (colors.channels() > 1 && !color_range().is_measured())) {
        return std::nullopt;
    }
    return Legend{bar_title(), ends, range.scale == Scale::logarithmic, make_palette(),
                  color_range().has_labels()};
}

const Attribute& BuiltinSpec::add(AttributeIndex which, const char* option, const View& view,
                                  Attribute::Axis axis, bool takes_texture) {
    const Attribute& attribute = attributes[which] = Attribute(*this, option, view, axis);
    if (view.array().levels() > 0) {
        const Element whole = view.array().element();
        if (!takes_texture) {
            throw error(fmt::format("`{}` is a texture; use an array", option));
        }
        if (view.element().size != whole.size || view.element().scalar != whole.scalar) {
            throw error("a texture is read whole; pass it, or its magnitude()");
        }
    }
    if (which == color_attribute && attribute.channels() == 1) {
        group = range_group_;
        groups_integers = !is_floating(attribute.scalar()) && !view.is_magnitude();
    }
    std::ranges::copy(attribute.arrays(), std::back_inserter(arrays));
    return attribute;
}

const Attribute& BuiltinSpec::add_vectors(AttributeIndex which, const char* option,
                                          const View& view) {
    const Attribute& attribute = add(which, option, view, axis_of_vectors(view));
    if (attribute.channels() >= 2) {
        return attribute;
    }
    const char* remedy =
        view.is_magnitude() ? "Leave out the magnitude"
        : view.shape().rank() == 1 || attribute.shape().size() == 1
            ? base::worded("Give a flat buffer the shape {n, 3} or {n, 2}, or join separate arrays "
                           "with components(x, y)",
                           "Give a flat buffer the shape (n, 3) or (n, 2), as array.reshape(-1, 3) "
                           "does, or join separate arrays with transom.components(xs, ys)")
            : base::worded(
                  "If the components are on the first axis, pass components(array, 0). "
                  "If they are part of each row, make the rows structs and pass a member()",
                  "If the components are on the first axis, pass "
                  "transom.components(array, axis=0). If they are part of each row, pass "
                  "that part, such as array[..., :3] or a structured array's field");
    throw attribute.mismatch(fmt::format(
        "{} must be vectors of 2, 3 or 4{}. {}", which == position_attribute ? "positions" : "it",
        base::worded(", or scalars with such a last axis", ", along the last axis"), remedy));
}

void BuiltinSpec::add_positions(const View& positions) {
    const Attribute& attribute = add_vectors(position_attribute, "positions", positions);
    space = attribute.components() > 2 ? Space::solid : Space::flat;
    is_measured = true;
}

void BuiltinSpec::add_colors(const Paint& paint, std::size_t items, const char* option,
                             const char* noun) {
    if (paint.rgb) {
        for (int index = 0; index < 3; ++index) {
            solid_color[index] = (*paint.rgb)[static_cast<std::size_t>(index)];
            if (!(solid_color[index] >= 0 && solid_color[index] <= 1)) {
                throw error(fmt::format("its color has a channel of {}; each must be from 0 to 1",
                                        solid_color[index]));
            }
        }
    }
    if (!paint.view) {
        return;
    }
    const bool has_axis =
        Attribute::ends_in_vectors(paint.view) && paint.view.shape().size() != items;
    const Attribute& attribute = add(color_attribute, option, paint.view,
                                     has_axis ? Attribute::Axis::last : Attribute::Axis::none);
    if (attribute.items() != items || attribute.channels() == 2) {
        throw attribute.mismatch(fmt::format(
            "it must {} for each of the {} {}",
            std::string_view(option) == "color"
                ? base::worded(
                      "have a scalar, a magnitude(), or an RGB or RGBA colour",
                      "be one (red, green, blue), or have a scalar, or an RGB or RGBA colour,")
                : "have a scalar, or an RGB or RGBA colour,",
            items, noun));
    }
    if (attribute.channels() == 4 && alpha == Alpha::none) {
        alpha = Alpha::possible;
    }
    const AttributeIndex leader = !has_own_colors()                 ? position_attribute
                                  : color_on == Location::instances ? pose_attribute
                                                                    : index_attribute;
    if (attributes[leader]) {
        attributes[color_attribute].follow(attributes[leader]);
    }
}

void BuiltinSpec::add_scalars(AttributeIndex which, const char* option, const View& view,
                              std::size_t items) {
    const bool has_axis = Attribute::ends_in_vectors(view) && view.shape().size() != items;
    const Attribute& attribute =
        add(which, option, view, has_axis ? Attribute::Axis::last : Attribute::Axis::none);
    if (attribute.items() != items || attribute.channels() != 1) {
        throw attribute.mismatch(
            fmt::format("it must have a scalar for each of the {} elements", items));
    }
    if (attributes[position_attribute]) {
        attributes[which].follow(attributes[position_attribute]);
    }
}

void BuiltinSpec::add_indices(const View& view, std::uint32_t per_element, const char* otherwise) {
    if (!view) {
        return;
    }
    indices_per_element = per_element;
    // Read as an axis, the indices of one element cannot change their number in a resize.
    const Attribute& attribute = add(index_attribute, "indices", view, axis_of_vectors(view));
    const std::vector<std::size_t> shape = attribute.shape();
    const bool is_flat = attribute.components() == 1 && view.shape().rank() == 1;
    const bool fits = is_flat ? shape[0] % per_element == 0 : attribute.components() == per_element;
    if (!fits || is_floating(attribute.scalar()) || view.is_magnitude()) {
        const bool may_be_first = !fits && !is_flat && view.shape()[0] == per_element;
        throw attribute.mismatch(fmt::format(
            "it must be integers, {} for each element{}{}", per_element, otherwise,
            may_be_first
                ? base::worded(". If those are on the first axis, pass components(array, 0)",
                               ". If those are on the first axis, pass "
                               "transom.components(array, axis=0)")
                : ""));
    }
    if (is_flat) {
        attributes[index_attribute].require([](const std::vector<std::size_t>& items) {
            return std::string(items.size() == 1 ? ""
                                                 : "it was added with one axis, which must stay");
        });
    }
}

void BuiltinSpec::add_field(const char* option, const View& view, std::size_t rank,
                            const char* expected, AttributeIndex which) {
    const bool has_axis = Attribute::ends_in_vectors(view) && view.shape().rank() == rank + 1;
    const Attribute& attribute =
        add(which, option, view, has_axis ? Attribute::Axis::last : Attribute::Axis::none);
    if (attribute.channels() != 1) {
        throw attribute.mismatch(fmt::format(
            "{}, and each cell has {} values; {}", expected, attribute.channels(),
            base::worded("pick one with member(), or take the magnitude()",
                         "pick one, as in array[..., 0], or pass transom.magnitude(array)")));
    }
    if (attribute.shape().size() != rank) {
        throw attribute.mismatch(expected);
    }
}

float BuiltinSpec::check_crease_angle(float degrees) const {
    if (!(degrees >= 0 && degrees <= 180)) {
        throw error(fmt::format("its crease_angle is {}; give degrees from 0 to 180", degrees));
    }
    return std::cos(glm::radians(degrees));
}

void BuiltinSpec::check_box(const std::optional<Box>& box, std::size_t axes) const {
    for (std::size_t axis = 0; box && axis < 3; ++axis) {
        const double min = box->min.doubles()[axis];
        const double max = box->max.doubles()[axis];
        if (!std::isfinite(max - min) || (axis < axes && max <= min)) {
            throw error(fmt::format("its box runs from {} to {} along {}; {}", min, max,
                                    "xyz"[axis],
                                    std::isfinite(max - min) ? "its min must be less than its max"
                                                             : "give it a finite size"));
        }
    }
}

void BuiltinSpec::check_number(const char* option, double number, double least,
                               bool exclusive) const {
    if (!(exclusive ? number > least : number >= least) || !std::isfinite(number)) {
        const std::string bound = fmt::format(" {} {}", exclusive ? "above" : "of at least", least);
        throw error(fmt::format("its {} is {}; give a finite number{}", option, number,
                                least == -DBL_MAX ? "" : bound));
    }
}

std::size_t count_indices(const View& indices) {
    const Shape shape = indices.shape();
    return indices.component_axis() == 0                            ? shape[0]
           : indices.element().components == 1 && shape.rank() == 1 ? 1
                                                                    : last_extent(indices);
}

glm::dvec3 vector_of(const Coordinates& coordinates) {
    const std::array<double, 3> all = coordinates.doubles();
    return {all[0], all[1], all[2]};
}

Bounds bounds_of(const Box& box) {
    return {vector_of(box.min), vector_of(box.max)};
}

Bounds centred_box(glm::dvec3 cells) {
    const glm::dvec3 half = cells / std::max({cells.x, cells.y, cells.z});
    return {-half, half};
}

} // namespace transom::present
