// The option tables of a Shader and of the structs inside it. _shaders.py makes their dictionaries.
#include "native.hpp"

namespace transom::python {
namespace {

Place place_from(OptionReader& read) {
    Place place;
    read("name", place.name);
    read("set", place.set);
    read("binding", place.binding);
    read("location", place.location);
    return place;
}

Binding binding_from(OptionReader& read) {
    Binding binding = {Place(), View()};
    read("place", binding.place, parse<place_from>);
    read("array", binding.view);
    read("layout", binding.layout, parse<layout_from>);
    read("per_instance", binding.options.per_instance);
    read("filter", binding.options.filter);
    read("wrap", binding.options.wrap);
    read("check_layout", binding.options.check_layout);
    return binding;
}

Scratch scratch_from(OptionReader& read) {
    Scratch scratch;
    read("place", scratch.place, parse<place_from>);
    read("elements", scratch.elements);
    return scratch;
}

} // namespace

Layout layout_from(OptionReader& read) {
    Layout layout;
    read("kind", layout.kind);
    read("name", layout.name);
    read("offset", layout.offset);
    read("size", layout.size);
    read("scalar", layout.scalar);
    read("rows", layout.rows);
    read("length", layout.length);
    read("stride", layout.stride);
    read("type_name", layout.type_name);
    read.list("members", layout.members, parse<layout_from>);
    return layout;
}

Value value_from(nb::handle value) {
    return nb::isinstance<nb::bool_>(value) ? Value(nb::cast<bool>(value))
                                            : Value(nb::cast<std::vector<double>>(value));
}

/// The dictionary has one of "words", "file" and "text".
ShaderSource source_from(OptionReader& read) {
    ShaderSource source;
    read("words", source,
         [](nb::handle words) { return nb::cast<std::vector<std::uint32_t>>(words); });
    read("file", source, [](nb::handle path) { return ShaderSource::file(path_from(path)); });
    // Like a path, GLSL comes as bytes that need not be UTF-8.
    read("text", source, path_from);
    std::string entry;
    read("entry", entry);
    return source.entry(entry);
}

Parameter parameter_from(OptionReader& read) {
    Parameter parameter;
    read("name", parameter.name);
    read("value", parameter.value, value_from);
    read("min", parameter.min);
    read("max", parameter.max);
    return parameter;
}

Shader shader_from(OptionReader& read) {
    Shader shader;
    read("fragment", shader.fragment, parse<source_from>);
    read("vertex", shader.vertex, parse<source_from>);
    read("compute", shader.compute, parse<source_from>);
    read.list("parameters", shader.parameters, parse<parameter_from>);
    read.list("include_folders", shader.glsl.include_folders, path_from);
    read("definitions", shader.glsl.definitions);
    read.list("arrays", shader.arrays, parse<binding_from>);
    read.list("scratch", shader.scratch, parse<scratch_from>);
    read("vertices", shader.vertices);
    read("instances", shader.instances);
    read("threads", shader.threads);
    read("indices", shader.indices);
    read("topology", shader.topology);
    read("depth", shader.depth);
    read("blend", shader.blend);
    read("name", shader.name);
    read("panel", shader.panel);
    read("transform", shader.transform);
    return shader;
}

} // namespace transom::python
