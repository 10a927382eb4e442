// From dictionaries to the built-in layers' options.
#include "native.hpp"

namespace transom::python {
namespace {

void take_view(const nb::dict& from, const char* key, View& view) {
    if (from.contains(key) && !from[key].is_none()) {
        view = *nb::cast<Own<View>&>(from[key]);
    }
}

/// A view, or one value for all.
template <class All>
void take_either(const nb::dict& from, const char* key, View& view, All& all) {
    if (from.contains(key) && nb::isinstance<Own<View>>(from[key])) {
        take_view(from, key, view);
    } else {
        take(from, key, all);
    }
}

/// Reads the options that several layers have.
template <class Options>
Options common(const nb::dict& from) {
    Options layer;
    take(from, "name", layer.name);
    take(from, "panel", layer.panel);
    take(from, "colormap", layer.colormap);
    take(from, "min", layer.range.min);
    take(from, "max", layer.range.max);
    take(from, "scale", layer.range.scale);
    if constexpr (requires { layer.positions; }) {
        take_view(from, "positions", layer.positions);
        take_either(from, "color", layer.color.view, layer.color.rgb);
    }
    if constexpr (requires { layer.indices; }) {
        take_view(from, "indices", layer.indices);
    }
    if constexpr (requires { layer.box; }) {
        std::optional<std::array<std::array<float, 3>, 2>> box;
        take(from, "box", box);
        layer.box = box ? std::optional(Box{(*box)[0], (*box)[1]}) : std::nullopt;
    }
    if constexpr (requires { layer.coloring; }) {
        layer.coloring = coloring_from(from);
    }
    return layer;
}

Image image_from(const nb::dict& from) {
    auto image = common<Image>(from);
    take_view(from, "pixels", image.pixels);
    take_view(from, "depth", image.depth);
    take(from, "channels", image.channels);
    take(from, "exposure", image.exposure);
    take(from, "tone_map", image.tone_map);
    take(from, "gamma", image.gamma);
    std::optional<std::array<int, 4>> region;
    take(from, "region", region);
    if (region) {
        image.region = {(*region)[0], (*region)[1], (*region)[2], (*region)[3]};
    }
    return image;
}

Surface surface_from(const nb::dict& from) {
    auto surface = common<Surface>(from);
    take_view(from, "height", surface.height);
    return surface;
}

Points points_from(const nb::dict& from) {
    auto points = common<Points>(from);
    take_either(from, "radius", points.radius.view, points.radius.number);
    take(from, "style", points.style);
    take(from, "pixels", points.pixels);
    return points;
}

Lines lines_from(const nb::dict& from) {
    auto lines = common<Lines>(from);
    take(from, "width", lines.width);
    take(from, "pairs", lines.pairs);
    return lines;
}

Mesh mesh_from(const nb::dict& from) {
    auto mesh = common<Mesh>(from);
    take(from, "smooth", mesh.smooth);
    take(from, "wireframe", mesh.wireframe);
    return mesh;
}

Arrows arrows_from(const nb::dict& from) {
    auto arrows = common<Arrows>(from);
    take_view(from, "vectors", arrows.vectors);
    take(from, "length", arrows.scale);
    take(from, "spacing", arrows.spacing);
    return arrows;
}

Volume volume_from(const nb::dict& from) {
    auto volume = common<Volume>(from);
    take_view(from, "values", volume.values);
    take(from, "mode", volume.mode);
    take(from, "opacity", volume.opacity);
    take(from, "density", volume.density);
    take(from, "level", volume.level);
    take(from, "slices", volume.slices);
    return volume;
}

} // namespace

AnyLayer layer_from(const std::string& kind, const nb::dict& options) {
    return kind == "image"     ? AnyLayer(image_from(options))
           : kind == "surface" ? AnyLayer(surface_from(options))
           : kind == "points"  ? AnyLayer(points_from(options))
           : kind == "lines"   ? AnyLayer(lines_from(options))
           : kind == "mesh"    ? AnyLayer(mesh_from(options))
           : kind == "arrows"  ? AnyLayer(arrows_from(options))
           : kind == "volume"  ? AnyLayer(volume_from(options))
                               : AnyLayer(shader_from(options));
}

} // namespace transom::python
