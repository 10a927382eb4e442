// The kinds of layer: each built-in one's option table, and the list of all kinds.
//
// A key is a keyword of the kind's method in _layer_methods.py, so an option is one parameter there
// and one line here. A kind of layer is a method there, and here a table and an entry in
// `layer_kinds`.
#include "native.hpp"

#include <array>

namespace transom::python {
namespace {

/// Each end of a range is None, a value, or a percentile in a tuple of its own.
template <std::size_t index>
std::optional<double> range_value(nb::handle range) {
    const nb::object end = range[index];
    return nb::isinstance<nb::tuple>(end) ? std::nullopt : nb::cast<std::optional<double>>(end);
}

template <std::size_t index>
std::optional<double> range_percentile(nb::handle range) {
    const nb::object end = range[index];
    return nb::isinstance<nb::tuple>(end) ? std::optional(nb::cast<double>(end[0])) : std::nullopt;
}

View view_or_none(nb::handle view) {
    return view.is_none() ? View() : *nb::cast<Handle<View>&>(view);
}

template <std::size_t index>
View view_in_pair(nb::handle pair) {
    return view_or_none(nb::object(pair[index]));
}

/// Reads the options that all built-in layers have.
template <class Options>
Options shared_options_from(OptionReader& read) {
    Options layer;
    read("name", layer.name);
    read("panel", layer.panel);
    read("colormap", layer.colormap);
    read("range", layer.range.min, range_value<0>);
    read("range", layer.range.max, range_value<1>);
    read("range", layer.range.min_percentile, range_percentile<0>);
    read("range", layer.range.max_percentile, range_percentile<1>);
    read("scale", layer.range.scale);
    read("range_group", layer.range_group);
    read("label", layer.label);
    read("transform", layer.transform);
    return layer;
}

Image image_from(OptionReader& read) {
    auto image = shared_options_from<Image>(read);
    read("pixels", image.pixels);
    read("channels", image.channels);
    read("region", image.region);
    read("exposure", image.exposure);
    read("tone_map", image.tone_map);
    read("gamma", image.gamma);
    read("srgb", image.srgb);
    read("depth", image.depth);
    read("box", image.box);
    read("coloring", image.coloring.source, parse<source_from>);
    read.list("parameters", image.coloring.parameters, parse<parameter_from>);
    read.list("coordinates", image.coordinates, view_or_none);
    read("values_on", image.values_on);
    read("positions", image.positions);
    read("contours", image.contours);
    read("columns", image.columns);
    return image;
}

Surface surface_from(OptionReader& read) {
    auto surface = shared_options_from<Surface>(read);
    read("height", surface.height);
    read("box", surface.box);
    read("coloring", surface.coloring.source, parse<source_from>);
    read.list("parameters", surface.coloring.parameters, parse<parameter_from>);
    read("crease_angle", surface.crease_angle);
    read("opacity", surface.opacity);
    read.list("coordinates", surface.coordinates, view_or_none);
    read("values_on", surface.values_on);
    read("contours", surface.contours);
    read("clip", surface.clip);
    return surface;
}

Points points_from(OptionReader& read) {
    auto points = shared_options_from<Points>(read);
    read("positions", points.positions);
    read("color", points.color);
    read("radius", points.radius);
    read("style", points.style);
    read("pixels", points.pixels);
    read("opacity", points.opacity);
    read("clip", points.clip);
    return points;
}

Lines lines_from(OptionReader& read) {
    auto lines = shared_options_from<Lines>(read);
    read("positions", lines.positions);
    read("color", lines.color);
    read("indices", lines.indices);
    read("width", lines.width);
    read("pairs", lines.pairs);
    read("opacity", lines.opacity);
    read("clip", lines.clip);
    return lines;
}

Mesh mesh_from(OptionReader& read) {
    auto mesh = shared_options_from<Mesh>(read);
    read("positions", mesh.positions);
    read("indices", mesh.indices);
    read("color", mesh.color);
    read("smooth", mesh.smooth);
    read("wireframe", mesh.wireframe);
    read("crease_angle", mesh.crease_angle);
    read("opacity", mesh.opacity);
    read("color_on", mesh.color_on);
    read("normals", mesh.normals);
    read("texture", mesh.texture);
    read("uvs", mesh.uvs);
    read("instances", mesh.instances.poses, view_in_pair<0>);
    read("instances", mesh.instances.quaternions, view_in_pair<1>);
    read("quaternion_order", mesh.instances.order);
    read("contours", mesh.contours);
    read("clip", mesh.clip);
    return mesh;
}

Cells cells_from(OptionReader& read) {
    auto cells = shared_options_from<Cells>(read);
    read("positions", cells.positions);
    read("indices", cells.indices);
    read("color", cells.color);
    read("color_on", cells.color_on);
    read("edges", cells.edges);
    read("opacity", cells.opacity);
    read("clip", cells.clip);
    return cells;
}

Arrows arrows_from(OptionReader& read) {
    auto arrows = shared_options_from<Arrows>(read);
    read("field", arrows.vectors);
    read("positions", arrows.positions);
    read("color", arrows.color);
    read("length", arrows.scale);
    read("spacing", arrows.spacing);
    read("box", arrows.box);
    read("opacity", arrows.opacity);
    read.list("coordinates", arrows.coordinates, view_or_none);
    read("values_on", arrows.values_on);
    read("clip", arrows.clip);
    return arrows;
}

Volume volume_from(OptionReader& read) {
    auto volume = shared_options_from<Volume>(read);
    read("values", volume.values);
    read("mode", volume.mode);
    read("opacity", volume.opacity);
    read("density", volume.density);
    read("level", volume.level);
    read("slices", volume.slices);
    read("box", volume.box);
    read.list("coordinates", volume.coordinates, view_or_none);
    read("values_on", volume.values_on);
    read("color", volume.color);
    read("clip", volume.clip);
    return volume;
}

Splats splats_from(OptionReader& read) {
    auto splats = shared_options_from<Splats>(read);
    read("means", splats.means);
    read("quats", splats.quats);
    read("scales", splats.scales);
    read("opacities", splats.opacities);
    read("colors", splats.colors);
    read("colors_rest", splats.colors_rest);
    read("log_scales", splats.log_scales);
    read("logit_opacities", splats.logit_opacities);
    read("antialiased", splats.antialiased);
    read("style", splats.style);
    read("opacity", splats.opacity);
    read("clip", splats.clip);
    return splats;
}

Cameras cameras_from(OptionReader& read) {
    auto cameras = shared_options_from<Cameras>(read);
    read("poses", cameras.poses);
    read("intrinsics", cameras.intrinsics);
    read("width", cameras.width);
    read("height", cameras.height);
    read("convention", cameras.convention);
    read("world_to_camera", cameras.world_to_camera);
    read("thumbnails", cameras.thumbnails);
    read("size", cameras.size);
    read("color", cameras.color);
    read("opacity", cameras.opacity);
    read("clip", cameras.clip);
    return cameras;
}

/// Reads the options that a Curve and a Histogram both have.
template <class Options>
Options chart_options_from(OptionReader& read) {
    Options layer;
    read("values", layer.values);
    read("name", layer.name);
    read("panel", layer.panel);
    read("range", layer.range.min, range_value<0>);
    read("range", layer.range.max, range_value<1>);
    read("range", layer.range.min_percentile, range_percentile<0>);
    read("range", layer.range.max_percentile, range_percentile<1>);
    read("scale", layer.range.scale);
    return layer;
}

Curve curve_from(OptionReader& read) {
    return chart_options_from<Curve>(read);
}

Histogram histogram_from(OptionReader& read) {
    auto histogram = chart_options_from<Histogram>(read);
    read("bins", histogram.bins);
    return histogram;
}

/// What Python can do with a dictionary of one kind's options.
struct LayerKind {
    std::string_view name;
    /// Throws if the layer cannot be drawn, as `add` would. It needs no viewer.
    void (*check)(const nb::dict& options);
    Layer (*add)(Viewer& viewer, const nb::dict& options);
    void (*replace)(const Layer& layer, const nb::dict& options);
};

template <auto table>
constexpr LayerKind layer_kind(std::string_view name) {
    return {name,
            [](const nb::dict& options) {
                const auto parsed = parse<table>(options);
                const GilRelease released;
                detail::make_spec(parsed);
            },
            [](Viewer& viewer, const nb::dict& options) {
                const auto parsed = parse<table>(options);
                const GilRelease released;
                return viewer.add(parsed);
            },
            [](const Layer& layer, const nb::dict& options) {
                const auto parsed = parse<table>(options);
                const GilRelease released;
                layer.set(parsed);
            }};
}

constexpr std::array layer_kinds = {
    layer_kind<image_from>("image"),   layer_kind<surface_from>("surface"),
    layer_kind<points_from>("points"), layer_kind<lines_from>("lines"),
    layer_kind<mesh_from>("mesh"),     layer_kind<cells_from>("cells"),
    layer_kind<arrows_from>("arrows"), layer_kind<volume_from>("volume"),
    layer_kind<splats_from>("splats"), layer_kind<cameras_from>("cameras"),
    layer_kind<curve_from>("curve"),   layer_kind<histogram_from>("histogram"),
    layer_kind<shader_from>("shader"),
};

const LayerKind& find_kind(const std::string& name) {
    for (const LayerKind& kind : layer_kinds) {
        if (kind.name == name) {
            return kind;
        }
    }
    throw nb::value_error(("there is no kind of layer '" + name + "'").c_str());
}

} // namespace

void bind_layers(nb::module_& module) {
    using Name = const std::string&;
    module.def("check_layer",
               [](Name kind, const nb::dict& options) { find_kind(kind).check(options); });
    module.def("add_layer", [](Handle<Viewer>& viewer, Name kind, const nb::dict& options) {
        return Handle(find_kind(kind).add(*viewer, options));
    });
    nb::class_<Handle<Layer>>(module, "Layer")
        .def("replace", [](Handle<Layer>& layer, Name kind,
                           const nb::dict& options) { find_kind(kind).replace(*layer, options); })
        .def("remove", method(&Layer::remove), WithoutGil())
        .def("set",
             [](Handle<Layer>& layer, Name name, nb::handle given) {
                 const Value value = value_from(given);
                 const GilRelease released;
                 layer->set(name, value);
             })
        .def("visible", method(&Layer::visible))
        .def("set_visible", method(&Layer::set_visible), WithoutGil())
        .def("get", method(&Layer::get))
        .def("error", method(&Layer::error))
        .def("stats",
             [](Handle<Layer>& layer) {
                 const LayerStats stats = layer->stats();
                 return std::tuple(stats.frame, stats.min, stats.max, stats.nans, stats.infinities,
                                   stats.first_non_finite, stats.below, stats.above, stats.outside,
                                   stats.left_out, stats.first_non_finite_rank);
             })
        .def("reloads", method(&Layer::reloads));
}

} // namespace transom::python
