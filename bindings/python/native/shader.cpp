// From dictionaries to a Shader or a Coloring.
#include "native.hpp"

namespace transom::python {
namespace {

/// The dictionaries in a list that may be missing.
std::vector<nb::dict> entries(const nb::dict& from, const char* key) {
    std::vector<nb::dict> all;
    take(from, key, all);
    return all;
}

ShaderSource source_from(const nb::dict& options, const char* key) {
    std::optional<nb::dict> given;
    take(options, key, given);
    if (!given) {
        return {};
    }
    ShaderSource source;
    if (given->contains("words")) {
        source = nb::cast<std::vector<std::uint32_t>>((*given)["words"]);
    } else if (given->contains("file")) {
        source = ShaderSource::file(nb::cast<std::string>((*given)["file"]));
    } else {
        source = nb::cast<std::string>((*given)["text"]);
    }
    std::string entry;
    take(*given, "entry", entry);
    return source.entry(entry);
}

Place place_in(const nb::dict& from) {
    Place place;
    take(from, "name", place.name);
    take(from, "set", place.set);
    take(from, "binding", place.binding);
    take(from, "location", place.location);
    return place;
}

Count count_from(const nb::dict& from, const char* key) {
    if (from.contains(key) && nb::isinstance<Own<View>>(from[key])) {
        return nb::cast<Own<View>&>(from[key])->array();
    }
    Count count;
    take(from, key, count.number);
    return count;
}

Layout layout_from(const nb::dict& from) {
    Layout layout;
    take(from, "kind", layout.kind);
    take(from, "name", layout.name);
    take(from, "offset", layout.offset);
    take(from, "size", layout.size);
    take(from, "scalar", layout.scalar);
    take(from, "rows", layout.rows);
    take(from, "length", layout.length);
    take(from, "stride", layout.stride);
    take(from, "type_name", layout.type_name);
    for (const nb::dict& member : entries(from, "members")) {
        layout.members.push_back(layout_from(member));
    }
    return layout;
}

template <class Options>
void take_program(const nb::dict& from, Options& options) {
    for (const nb::dict& entry : entries(from, "parameters")) {
        Parameter& parameter = options.parameters.emplace_back();
        take(entry, "name", parameter.name);
        parameter.value = value_from(entry["value"]);
        take(entry, "min", parameter.min);
        take(entry, "max", parameter.max);
    }
    take(from, "include_folders", options.glsl.include_folders);
    take(from, "definitions", options.glsl.definitions);
}

} // namespace

Value value_from(nb::handle value) {
    return nb::isinstance<nb::bool_>(value) ? Value(nb::cast<bool>(value))
                                            : Value(nb::cast<std::vector<double>>(value));
}

Coloring coloring_from(const nb::dict& options) {
    Coloring coloring = {source_from(options, "coloring")};
    take_program(options, coloring);
    return coloring;
}

Shader shader_from(const nb::dict& options) {
    Shader shader = {source_from(options, "fragment"), source_from(options, "vertex"),
                     source_from(options, "compute")};
    take_program(options, shader);
    for (const nb::dict& entry : entries(options, "arrays")) {
        Binding& binding =
            shader.arrays.emplace_back(place_in(entry), *nb::cast<Own<View>&>(entry["view"]));
        if (entry.contains("layout")) {
            binding.layout = layout_from(nb::cast<nb::dict>(entry["layout"]));
        }
        take(entry, "per_instance", binding.options.per_instance);
        take(entry, "check_layout", binding.options.check_layout);
    }
    for (const nb::dict& entry : entries(options, "scratch")) {
        shader.scratch.push_back({place_in(entry), count_from(entry, "elements")});
    }
    shader.vertices = count_from(options, "vertices");
    shader.instances = count_from(options, "instances");
    shader.threads = count_from(options, "threads");
    shader.indices = count_from(options, "indices").array;
    take(options, "topology", shader.topology);
    take(options, "depth", shader.depth);
    take(options, "blend", shader.blend);
    take(options, "name", shader.name);
    take(options, "panel", shader.panel);
    return shader;
}

} // namespace transom::python
