#include "present/ui/layer_controls.hpp"

#include "present/layers/common/builtin_spec.hpp"
#include "present/ui/drawing.hpp"
#include "present/ui/fields.hpp"
#include "present/ui/parameters.hpp"
#include "present/ui/range_control.hpp"

#include <span>

namespace transom::present {
namespace {

// In the order of the enumerators.
constexpr const char* colormap_names[] = {"automatic", "viridis", "magma",  "inferno",    "turbo",
                                          "coolwarm",  "grey",    "cyclic", "categorical"};
constexpr const char* scale_names[] = {"linear", "logarithmic", "symmetric"};
constexpr const char* mode_names[] = {"ray march", "maximum", "isosurface", "slices"};
constexpr const char* splat_style_names[] = {"colour", "depth", "ellipsoids"};
constexpr const char* side_names[] = {"high x", "low x", "high y", "low y", "high z", "low z"};

/// A slider over a span of any size. A typed number may lie outside it.
std::optional<double> slide_over(const char* label, const ValueSpan& span, double now) {
    return typable(label, now, [&] {
        float fraction = span.fraction_of(now);
        return ImGui::SliderFloat(label, &fraction, 0, 1, span.label_of(now).c_str(), plain_slider)
                   ? std::optional(span.value_at(fraction))
                   : std::nullopt;
    });
}

/// `shown` stands in for the current choice's name, if it is set.
template <class Enum>
std::optional<Enum> choose(const char* label, Enum current, std::span<const char* const> names,
                           const char* shown = nullptr) {
    std::optional<Enum> chosen;
    if (ImGui::BeginCombo(label,
                          shown != nullptr ? shown : names[static_cast<std::size_t>(current)],
                          ImGuiComboFlags_HeightLarge)) {
        for (std::size_t index = 0; index < names.size(); ++index) {
            if (ImGui::Selectable(names[index],
                                  shown == nullptr && static_cast<Enum>(index) == current)) {
                chosen = static_cast<Enum>(index);
            }
        }
        ImGui::EndCombo();
    }
    return chosen;
}

void edit_colormap(const Colors& colors, Style& chosen) {
    if (const auto map = choose("Colours", colors.builtin, colormap_names,
                                colors.table ? "the program's" : nullptr)) {
        chosen.colormap = *map;
    }
    if (bool is_reversed = chosen.is_reversed.value_or(colors.reversed);
        ImGui::Checkbox("Reversed", &is_reversed)) {
        chosen.is_reversed = is_reversed;
    }
}

void edit_scale(Scale scale, const Report& report, Style& chosen) {
    if (const auto other = choose("Scale", scale, scale_names)) {
        chosen.scale = other;
    }
    if (!report.ends) {
        return;
    }
    const Range own = chosen.ends.value_or(Range());
    if (const auto range = edit_range(own.min && own.max ? Ends(*own.min, *own.max) : *report.ends,
                                      scale, report.histogram)) {
        chosen.ends = range;
    }
    if (ImGui::Button("Fit the range")) {
        chosen.ends = Range();
    }
}

void edit_level(std::optional<double> level, Scale scale, const Report& report, Style& chosen) {
    const std::optional<Ends>& ends = report.levels ? report.levels : report.ends;
    if (!ends) {
        return;
    }
    const ValueSpan range = {ends->x, ends->y,
                             !report.levels && scale == Scale::logarithmic && ends->x > 0};
    const double now = level.value_or(range.value_at(0.5F));
    if (const auto other = slide_over("Level", range, now)) {
        chosen.level = other;
    }
}

void edit_opacity_and_size(const Style& own, Style& chosen) {
    if (own.opacity) {
        if (const auto other =
                slide("Opacity", chosen.opacity.value_or(*own.opacity), 0, 1, "%.2f")) {
            chosen.opacity = other;
        }
    }
    if (own.point_size) {
        if (const auto other = slide("Size", chosen.point_size.value_or(1), 0.1F, 10, "× %.2f",
                                     ImGuiSliderFlags_Logarithmic)) {
            chosen.point_size = other;
        }
    }
}

void edit_slices(std::array<std::optional<float>, 3> slices, Style& chosen) {
    for (std::size_t axis = 0; axis < slices.size(); ++axis) {
        ImGui::PushID(static_cast<int>(axis));
        bool is_shown = slices[axis].has_value();
        const float place = slices[axis].value_or(0.5F);
        const std::optional<float> moved = slide("##slice", place, 0, 1, "%.2f");
        ImGui::SameLine();
        if (ImGui::Checkbox(std::string{"xyz"[axis]}.c_str(), &is_shown) || moved) {
            slices[axis] = is_shown || moved ? std::optional(moved.value_or(place)) : std::nullopt;
            chosen.slices = slices;
        }
        ImGui::PopID();
    }
}

/// The slider moves the plane along its normal, from one side of the layer's bounds to the other.
void edit_clip(const std::optional<Plane>& clip, const Bounds& bounds, Style& chosen) {
    const auto plane_of = [](glm::dvec3 point, glm::dvec3 normal) {
        return Plane{{point.x, point.y, point.z}, {normal.x, normal.y, normal.z}};
    };
    const auto along_side = [](std::size_t side) {
        glm::dvec3 normal = {};
        normal[static_cast<int>(side / 2)] = side % 2 == 0 ? 1 : -1;
        return normal;
    };
    const glm::dvec3 middle = bounds.low / 2.0 + bounds.high / 2.0;
    if (bool is_cut = clip.has_value(); ImGui::Checkbox("Clip", &is_cut)) {
        chosen.clip.emplace(is_cut ? std::optional(plane_of(middle, {0, 0, 1})) : std::nullopt);
    }
    if (!clip) {
        return;
    }
    const glm::dvec3 point = vector_of(clip->point);
    const glm::dvec3 normal = vector_of(clip->normal) / length_of(vector_of(clip->normal));
    std::size_t side = 0;
    while (side < std::size(side_names) && along_side(side) != normal) {
        ++side;
    }
    if (const auto other = choose("Remove", side, side_names,
                                  side == std::size(side_names) ? "the program's" : nullptr)) {
        chosen.clip.emplace(plane_of(middle, along_side(*other)));
    }
    // The slider runs up the axis, whichever side is removed.
    const glm::dvec3 axis = side < std::size(side_names) ? glm::abs(normal) : normal;
    const double reach = glm::dot(glm::abs(axis), bounds.high / 2.0 - bounds.low / 2.0);
    const double centre = glm::dot(axis, middle);
    const ValueSpan span = {centre - reach, centre + reach, false};
    const double now = glm::dot(axis, point);
    if (const auto other = slide_over("At", span, now)) {
        chosen.clip.emplace(plane_of(point + (*other - now) * axis, normal));
    }
}

} // namespace

// A choice shows at once, though the layer's spec follows it only after this update.
void show_layer_controls(ListedLayer& layer, const Report& report) {
    const Style own = layer.spec->style();
    Style& chosen = layer.choices.style;
    const Scale scale = chosen.scale.value_or(own.scale.value_or(Scale::linear));
    ImGui::PushItemWidth(control_width());
    if (layer.follows_group) {
        ImGui::TextWrapped("Its colours are those of the first layer in \"%s\".",
                           legible(layer.spec->group).c_str());
    }
    if (own.colormap && !layer.follows_group) {
        edit_colormap(chosen.colormap.value_or(*own.colormap), chosen);
    }
    if (own.scale && !layer.follows_group) {
        edit_scale(scale, report, chosen);
    }
    edit_opacity_and_size(own, chosen);
    if (own.mode) {
        const VolumeMode mode = chosen.mode.value_or(*own.mode);
        if (const auto other = choose("Mode", mode, mode_names)) {
            chosen.mode = other;
        }
        if (mode == VolumeMode::isosurface) {
            edit_level(chosen.level ? chosen.level : own.level, scale, report, chosen);
        } else if (mode == VolumeMode::slices && own.slices) {
            edit_slices(chosen.slices.value_or(*own.slices), chosen);
        }
    }
    if (own.splat_style) {
        if (const auto other =
                choose("Show", chosen.splat_style.value_or(*own.splat_style), splat_style_names)) {
            chosen.splat_style = other;
        }
    }
    if (own.clip && report.bounds) {
        edit_clip(chosen.clip.value_or(*own.clip), *report.bounds, chosen);
    }
    if (!layer.refusal.empty()) {
        ImGui::TextWrapped("%s", legible(layer.refusal).c_str());
    }
    ImGui::BeginDisabled(layer.choices == Choices{});
    if (ImGui::Button("Reset to the program's")) {
        layer.choices = {};
    }
    ImGui::EndDisabled();
    ImGui::PopItemWidth();
}

} // namespace transom::present
