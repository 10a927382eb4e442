// Each kind of layer: the conversion of its C struct to its C++ struct, and its two C functions.
//
// An option is a member in <transom/c/layers.h> and a line in a `convert` here. A kind of layer is
// a `convert` and a TRANSOM_LAYER_KIND. tests/bindings/c/options_test.py fails if one of C++'s is
// missing.
#include "handles.hpp"

#include <cmath>
#include <span>
#include <utility>

namespace transom::c {
namespace {

constexpr std::array colormaps = {Colormap::automatic, Colormap::viridis, Colormap::magma,
                                  Colormap::inferno,   Colormap::turbo,   Colormap::coolwarm,
                                  Colormap::grey,      Colormap::cyclic,  Colormap::categorical};
constexpr std::array colormap_kinds = {ColormapKind::continuous, ColormapKind::cyclic,
                                       ColormapKind::categorical};
constexpr std::array scales = {Scale::linear, Scale::logarithmic, Scale::symmetric};
constexpr std::array channel_orders = {Channels::automatic, Channels::last, Channels::first,
                                       Channels::none};
constexpr std::array tone_maps = {ToneMap::none, ToneMap::reinhard, ToneMap::aces};
constexpr std::array point_styles = {PointStyle::automatic, PointStyle::flat, PointStyle::spheres,
                                     PointStyle::density};
constexpr std::array wireframes = {Wireframe::none, Wireframe::over, Wireframe::only};
constexpr std::array volume_modes = {VolumeMode::ray_march, VolumeMode::maximum,
                                     VolumeMode::isosurface, VolumeMode::slices};
constexpr std::array locations = {Location::automatic, Location::nodes, Location::cells,
                                  Location::instances};
constexpr std::array splat_styles = {SplatStyle::color, SplatStyle::depth, SplatStyle::ellipsoids};
constexpr std::array quaternion_orders = {QuaternionOrder::xyzw, QuaternionOrder::wxyz};

std::optional<std::vector<std::array<float, 3>>> table_of(const float* numbers,
                                                          std::uint64_t colors) {
    check_list(numbers, colors, "colormap_table");
    if (numbers == nullptr) {
        return std::nullopt;
    }
    std::vector<std::array<float, 3>> table(colors);
    for (std::size_t row = 0; row < table.size(); ++row) {
        std::copy_n(numbers + 3 * row, 3, table[row].begin());
    }
    return table;
}

/// A layer with the options that all built-in kinds have, and the defaults for the rest.
template <class Options, class Given>
Options layer_with_shared_options(const Given& given) {
    Options layer;
    layer.name = text_or_empty(given.name);
    layer.panel = given.panel;
    layer.colormap = from_constant(colormaps, given.colormap, "colormap");
    layer.colormap.table = table_of(given.colormap_table, given.colormap_count);
    layer.colormap.kind = from_constant(colormap_kinds, given.colormap_kind, "colormap_kind");
    layer.colormap.reversed = given.colormap_reversed != 0;
    layer.label = text_or_empty(given.label);
    layer.range = {.min = optional_from<double>(given.range_min),
                   .max = optional_from<double>(given.range_max),
                   .scale = from_constant(scales, given.range_scale, "range_scale"),
                   .min_percentile = optional_from<double>(given.range_min_percentile),
                   .max_percentile = optional_from<double>(given.range_max_percentile)};
    layer.range_group = text_or_empty(given.range_group);
    layer.transform = transform_of(given.transform, given.transform_matrix);
    return layer;
}

Paint paint_of(const float* all, const transom_array* each) {
    if (all != nullptr && each != nullptr) {
        throw_invalid("the layer", "has both color and colors; give one of them");
    }
    return all != nullptr ? Paint(vec3_from(all, "color")) : Paint(view_or_none(each));
}

std::optional<Box> box_of(const transom_box* box, const transom_box64* box64) {
    if (box != nullptr && box64 != nullptr) {
        throw_invalid("the layer", "has both box and box64; give one of them");
    }
    if (box64 != nullptr) {
        return Box{std::to_array(box64->min), std::to_array(box64->max)};
    }
    if (box != nullptr) {
        return Box{std::to_array(box->min), std::to_array(box->max)};
    }
    return std::nullopt;
}

std::optional<Plane> plane_of(const transom_plane* plane) {
    if (plane == nullptr) {
        return std::nullopt;
    }
    return Plane{std::to_array(plane->point), std::to_array(plane->normal)};
}

/// Ends at the last axis that has any, since a 2D grid of arrows has no third.
std::vector<View> coordinates_of(std::span<const transom_array* const> axes) {
    while (!axes.empty() && axes.back() == nullptr) {
        axes = axes.first(axes.size() - 1);
    }
    std::vector<View> views(axes.size());
    std::ranges::transform(axes, views.begin(), view_or_none);
    return views;
}

Contours contours_of(const double* levels, std::uint64_t count) {
    if (levels != nullptr) {
        return vector_from(levels, count, "contour_levels");
    }
    if (count > INT32_MAX) {
        throw_invalid("contour_count",
                      "is " + std::to_string(count) + "; give the number of lines");
    }
    return static_cast<int>(count);
}

Coloring coloring_of(const transom_coloring* coloring) {
    return coloring != nullptr ? convert(read_struct(coloring, "coloring")) : Coloring();
}

Image convert(const transom_image& image) {
    auto layer = layer_with_shared_options<Image>(image);
    layer.pixels = non_null(image.pixels, "pixels").view;
    layer.channels = from_constant(channel_orders, image.channels, "channels");
    if (const transom_region* region = image.region) {
        layer.region = Region{region->x, region->y, region->width, region->height};
    }
    layer.exposure = image.exposure;
    layer.tone_map = from_constant(tone_maps, image.tone_map, "tone_map");
    layer.gamma = nonzero_or(image.gamma, layer.gamma);
    layer.srgb = image.srgb != 0;
    layer.depth = view_or_none(image.depth);
    layer.box = box_of(image.box, image.box64);
    layer.coloring = coloring_of(image.coloring);
    layer.coordinates = coordinates_of(image.coordinates);
    layer.values_on = from_constant(locations, image.values_on, "values_on");
    layer.positions = view_or_none(image.positions);
    layer.contours = contours_of(image.contour_levels, image.contour_count);
    if (!std::in_range<int>(image.columns)) {
        throw_invalid("columns", "is " + std::to_string(image.columns) + "; give from 0 to 65536");
    }
    layer.columns = static_cast<int>(image.columns);
    return layer;
}

Surface convert(const transom_surface& surface) {
    auto layer = layer_with_shared_options<Surface>(surface);
    layer.height = non_null(surface.height, "height").view;
    layer.box = box_of(surface.box, surface.box64);
    layer.coloring = coloring_of(surface.coloring);
    layer.crease_angle = optional_from<float>(surface.crease_angle).value_or(layer.crease_angle);
    layer.opacity = optional_from<float>(surface.opacity).value_or(layer.opacity);
    layer.coordinates = coordinates_of(surface.coordinates);
    layer.values_on = from_constant(locations, surface.values_on, "values_on");
    layer.contours = contours_of(surface.contour_levels, surface.contour_count);
    layer.clip = plane_of(surface.clip);
    return layer;
}

Points convert(const transom_points& points) {
    if (points.radius != nullptr && points.radii != nullptr) {
        throw_invalid("the layer", "has both radius and radii; give one of them");
    }
    auto layer = layer_with_shared_options<Points>(points);
    layer.positions = non_null(points.positions, "positions").view;
    layer.color = paint_of(points.color, points.colors);
    layer.radius =
        points.radius != nullptr ? Length(*points.radius) : Length(view_or_none(points.radii));
    layer.style = from_constant(point_styles, points.style, "style");
    layer.pixels = optional_from<float>(points.pixels);
    layer.opacity = optional_from<float>(points.opacity).value_or(layer.opacity);
    layer.clip = plane_of(points.clip);
    return layer;
}

Lines convert(const transom_lines& lines) {
    auto layer = layer_with_shared_options<Lines>(lines);
    layer.positions = non_null(lines.positions, "positions").view;
    layer.color = paint_of(lines.color, lines.colors);
    layer.indices = view_or_none(lines.indices);
    layer.width = nonzero_or(lines.width, layer.width);
    layer.pairs = lines.pairs != 0;
    layer.opacity = optional_from<float>(lines.opacity).value_or(layer.opacity);
    layer.clip = plane_of(lines.clip);
    return layer;
}

Mesh convert(const transom_mesh& mesh) {
    auto layer = layer_with_shared_options<Mesh>(mesh);
    layer.positions = non_null(mesh.positions, "positions").view;
    layer.indices = view_or_none(mesh.indices);
    layer.color = paint_of(mesh.color, mesh.colors);
    layer.smooth = mesh.flat == 0;
    layer.wireframe = from_constant(wireframes, mesh.wireframe, "wireframe");
    layer.crease_angle = optional_from<float>(mesh.crease_angle).value_or(layer.crease_angle);
    layer.opacity = optional_from<float>(mesh.opacity).value_or(layer.opacity);
    layer.color_on = from_constant(locations, mesh.color_on, "color_on");
    layer.normals = view_or_none(mesh.normals);
    layer.texture = view_or_none(mesh.texture);
    layer.uvs = view_or_none(mesh.uvs);
    layer.instances = {
        .poses = view_or_none(mesh.instances),
        .quaternions = view_or_none(mesh.quaternions),
        .order = from_constant(quaternion_orders, mesh.quaternion_order, "quaternion_order")};
    layer.contours = contours_of(mesh.contour_levels, mesh.contour_count);
    layer.clip = plane_of(mesh.clip);
    return layer;
}

Cells convert(const transom_cells& cells) {
    auto layer = layer_with_shared_options<Cells>(cells);
    layer.positions = non_null(cells.positions, "positions").view;
    layer.indices = non_null(cells.indices, "indices").view;
    layer.color = paint_of(cells.color, cells.colors);
    layer.color_on = from_constant(locations, cells.color_on, "color_on");
    layer.edges = cells.edges != 0;
    layer.opacity = optional_from<float>(cells.opacity).value_or(layer.opacity);
    layer.clip = plane_of(cells.clip);
    return layer;
}

Arrows convert(const transom_arrows& arrows) {
    auto layer = layer_with_shared_options<Arrows>(arrows);
    layer.vectors = non_null(arrows.vectors, "vectors").view;
    layer.positions = view_or_none(arrows.positions);
    layer.color = paint_of(arrows.color, arrows.colors);
    layer.scale = optional_from<double>(arrows.scale);
    layer.spacing = optional_from<float>(arrows.spacing).value_or(layer.spacing);
    layer.box = box_of(arrows.box, arrows.box64);
    layer.opacity = optional_from<float>(arrows.opacity).value_or(layer.opacity);
    layer.coordinates = coordinates_of(arrows.coordinates);
    layer.values_on = from_constant(locations, arrows.values_on, "values_on");
    layer.clip = plane_of(arrows.clip);
    return layer;
}

Volume convert(const transom_volume& volume) {
    auto layer = layer_with_shared_options<Volume>(volume);
    layer.values = non_null(volume.values, "values").view;
    layer.mode = from_constant(volume_modes, volume.mode, "mode");
    if (volume.opacity_count > 0) {
        layer.opacity = vector_from(volume.opacities, volume.opacity_count, "opacities");
    }
    layer.density = optional_from<float>(volume.density).value_or(layer.density);
    layer.level = optional_from<double>(volume.level);
    for (std::size_t axis = 0; volume.slices != nullptr && axis < layer.slices.size(); ++axis) {
        const float position = volume.slices[axis];
        layer.slices[axis] = std::isnan(position) ? std::nullopt : std::optional(position);
    }
    layer.box = box_of(volume.box, volume.box64);
    layer.coordinates = coordinates_of(volume.coordinates);
    layer.values_on = from_constant(locations, volume.values_on, "values_on");
    layer.color = view_or_none(volume.colors);
    layer.clip = plane_of(volume.clip);
    return layer;
}

Splats convert(const transom_splats& splats) {
    auto layer = layer_with_shared_options<Splats>(splats);
    layer.means = non_null(splats.means, "means").view;
    layer.quats = non_null(splats.quats, "quats").view;
    layer.scales = non_null(splats.scales, "scales").view;
    layer.opacities = non_null(splats.opacities, "opacities").view;
    layer.colors = non_null(splats.colors, "colors").view;
    layer.colors_rest = view_or_none(splats.colors_rest);
    layer.log_scales = splats.log_scales != 0;
    layer.logit_opacities = splats.logit_opacities != 0;
    layer.antialiased = splats.antialiased != 0;
    layer.style = from_constant(splat_styles, splats.style, "style");
    layer.opacity = optional_from<float>(splats.opacity).value_or(layer.opacity);
    layer.clip = plane_of(splats.clip);
    return layer;
}

Cameras convert(const transom_cameras& cameras) {
    auto layer = layer_with_shared_options<Cameras>(cameras);
    layer.poses = non_null(cameras.poses, "poses").view;
    layer.intrinsics = non_null(cameras.intrinsics, "intrinsics").view;
    layer.width = cameras.width;
    layer.height = cameras.height;
    layer.convention = from_constant(conventions, cameras.convention, "convention");
    layer.world_to_camera = cameras.world_to_camera != 0;
    layer.thumbnails = view_or_none(cameras.thumbnails);
    layer.size = optional_from<double>(cameras.size);
    layer.color = paint_of(cameras.color, cameras.colors);
    layer.opacity = optional_from<float>(cameras.opacity).value_or(layer.opacity);
    layer.clip = plane_of(cameras.clip);
    return layer;
}

// The overloads above would otherwise hide the one for transom_shader, in handles.hpp.
using c::convert;

/// A Curve or a Histogram, with the options that both have.
template <class Options, class Given>
Options layer_with_chart_options(const Given& given) {
    Options layer;
    layer.values = non_null(given.values, "values").view;
    layer.name = text_or_empty(given.name);
    layer.panel = given.panel;
    layer.range = {.min = optional_from<double>(given.range_min),
                   .max = optional_from<double>(given.range_max),
                   .scale = from_constant(scales, given.range_scale, "range_scale"),
                   .min_percentile = optional_from<double>(given.range_min_percentile),
                   .max_percentile = optional_from<double>(given.range_max_percentile)};
    return layer;
}

Curve convert(const transom_curve& curve) {
    return layer_with_chart_options<Curve>(curve);
}

Histogram convert(const transom_histogram& histogram) {
    auto layer = layer_with_chart_options<Histogram>(histogram);
    if (!std::in_range<int>(histogram.bins)) {
        throw_invalid("bins", "is " + std::to_string(histogram.bins) + "; give at most 1024");
    }
    layer.bins = histogram.bins != 0 ? static_cast<int>(histogram.bins) : layer.bins;
    return layer;
}

template <class Given>
transom_status add_layer(const char* function, transom_viewer* viewer, const Given* given,
                         transom_layer** layer) {
    const auto add = [&] {
        return viewer_of(viewer).add(convert(read_struct(given, "the layer's struct")));
    };
    return layer != nullptr ? store_handle(function, layer, add) : guard(function, add);
}

template <class Given>
transom_status set_layer(const char* function, transom_layer* layer, const Given* given) {
    return guard(function, [&] {
        non_null(layer, "layer").layer.set(convert(read_struct(given, "the layer's struct")));
    });
}

} // namespace
} // namespace transom::c

/// Defines transom_viewer_add_KIND and transom_layer_set_KIND, which take a transom_KIND.
#define TRANSOM_LAYER_KIND(kind)                                                                   \
    transom_status transom_viewer_add_##kind(                                                      \
        transom_viewer* viewer, const transom_##kind* options, transom_layer** layer) {            \
        return transom::c::add_layer(__func__, viewer, options, layer);                            \
    }                                                                                              \
    transom_status transom_layer_set_##kind(transom_layer* layer, const transom_##kind* options) { \
        return transom::c::set_layer(__func__, layer, options);                                    \
    }

TRANSOM_LAYER_KIND(image)
TRANSOM_LAYER_KIND(surface)
TRANSOM_LAYER_KIND(points)
TRANSOM_LAYER_KIND(lines)
TRANSOM_LAYER_KIND(mesh)
TRANSOM_LAYER_KIND(cells)
TRANSOM_LAYER_KIND(arrows)
TRANSOM_LAYER_KIND(volume)
TRANSOM_LAYER_KIND(splats)
TRANSOM_LAYER_KIND(cameras)
TRANSOM_LAYER_KIND(curve)
TRANSOM_LAYER_KIND(histogram)
TRANSOM_LAYER_KIND(shader)
