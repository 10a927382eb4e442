#include "layer_options.hpp"

#include <cmath>

namespace transom::c {
namespace {

constexpr std::array colormaps = {Colormap::automatic, Colormap::viridis, Colormap::magma,
                                  Colormap::inferno,   Colormap::turbo,   Colormap::coolwarm,
                                  Colormap::grey};
constexpr std::array scales = {Scale::linear, Scale::logarithmic, Scale::symmetric};
constexpr std::array channel_orders = {Channels::automatic, Channels::last, Channels::first};
constexpr std::array tone_maps = {ToneMap::none, ToneMap::reinhard, ToneMap::aces};
constexpr std::array point_styles = {PointStyle::automatic, PointStyle::flat, PointStyle::spheres,
                                     PointStyle::density};
constexpr std::array wireframes = {Wireframe::none, Wireframe::over, Wireframe::only};
constexpr std::array volume_modes = {VolumeMode::ray_march, VolumeMode::maximum,
                                     VolumeMode::isosurface, VolumeMode::slices};

/// A layer with the members that all kinds have, and the defaults for the rest.
template <class Options, class Given>
Options start_layer(const Given& given) {
    Options layer;
    layer.name = text_or_empty(given.name);
    layer.panel = given.panel;
    layer.colormap = choose(colormaps, given.colormap, "colormap");
    layer.range = {maybe<double>(given.range_min), maybe<double>(given.range_max),
                   choose(scales, given.range_scale, "range_scale")};
    return layer;
}

Paint paint_of(const float* all, const transom_array* each) {
    if (all != nullptr && each != nullptr) {
        refuse("the layer", "has both color and colors; give one of them");
    }
    return all != nullptr ? Paint(three(all, "color")) : Paint(view_or_none(each));
}

std::optional<Box> box_of(const transom_box* box) {
    if (box == nullptr) {
        return std::nullopt;
    }
    return Box{std::to_array(box->min), std::to_array(box->max)};
}

Coloring coloring_of(const transom_coloring* coloring) {
    return coloring != nullptr ? convert(read(coloring, "coloring")) : Coloring();
}

} // namespace

Image convert(const transom_image& image) {
    auto layer = start_layer<Image>(image);
    layer.pixels = need(image.pixels, "pixels").view;
    layer.channels = choose(channel_orders, image.channels, "channels");
    if (const transom_region* region = image.region) {
        layer.region = Region{region->x, region->y, region->width, region->height};
    }
    layer.exposure = image.exposure;
    layer.tone_map = choose(tone_maps, image.tone_map, "tone_map");
    layer.gamma = nonzero_or(image.gamma, layer.gamma);
    layer.depth = view_or_none(image.depth);
    layer.box = box_of(image.box);
    layer.coloring = coloring_of(image.coloring);
    return layer;
}

Surface convert(const transom_surface& surface) {
    auto layer = start_layer<Surface>(surface);
    layer.height = need(surface.height, "height").view;
    layer.box = box_of(surface.box);
    layer.coloring = coloring_of(surface.coloring);
    return layer;
}

Points convert(const transom_points& points) {
    if (points.radius != nullptr && points.radii != nullptr) {
        refuse("the layer", "has both radius and radii; give one of them");
    }
    auto layer = start_layer<Points>(points);
    layer.positions = need(points.positions, "positions").view;
    layer.color = paint_of(points.color, points.colors);
    layer.radius =
        points.radius != nullptr ? Length(*points.radius) : Length(view_or_none(points.radii));
    layer.style = choose(point_styles, points.style, "style");
    layer.pixels = maybe<float>(points.pixels);
    return layer;
}

Lines convert(const transom_lines& lines) {
    auto layer = start_layer<Lines>(lines);
    layer.positions = need(lines.positions, "positions").view;
    layer.color = paint_of(lines.color, lines.colors);
    layer.indices = view_or_none(lines.indices);
    layer.width = nonzero_or(lines.width, layer.width);
    layer.pairs = lines.pairs != 0;
    return layer;
}

Mesh convert(const transom_mesh& mesh) {
    auto layer = start_layer<Mesh>(mesh);
    layer.positions = need(mesh.positions, "positions").view;
    layer.indices = view_or_none(mesh.indices);
    layer.color = paint_of(mesh.color, mesh.colors);
    layer.smooth = mesh.flat == 0;
    layer.wireframe = choose(wireframes, mesh.wireframe, "wireframe");
    return layer;
}

Arrows convert(const transom_arrows& arrows) {
    auto layer = start_layer<Arrows>(arrows);
    layer.vectors = need(arrows.vectors, "vectors").view;
    layer.positions = view_or_none(arrows.positions);
    layer.color = paint_of(arrows.color, arrows.colors);
    layer.scale = maybe<float>(arrows.scale);
    layer.spacing = maybe<float>(arrows.spacing).value_or(layer.spacing);
    layer.box = box_of(arrows.box);
    return layer;
}

Volume convert(const transom_volume& volume) {
    auto layer = start_layer<Volume>(volume);
    layer.values = need(volume.values, "values").view;
    layer.mode = choose(volume_modes, volume.mode, "mode");
    if (volume.opacity_count > 0) {
        layer.opacity = list(volume.opacities, volume.opacity_count, "opacities");
    }
    layer.density = maybe<float>(volume.density).value_or(layer.density);
    layer.level = maybe<double>(volume.level);
    for (std::size_t axis = 0; volume.slices != nullptr && axis < layer.slices.size(); ++axis) {
        const float place = volume.slices[axis];
        layer.slices[axis] = std::isnan(place) ? std::nullopt : std::optional(place);
    }
    layer.box = box_of(volume.box);
    return layer;
}

} // namespace transom::c
