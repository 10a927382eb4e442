#include "handles.hpp"

namespace transom::c {
namespace {

constexpr std::array filters = {Filter::linear, Filter::nearest};
constexpr std::array wraps = {Wrap::clamp, Wrap::repeat, Wrap::mirror};
constexpr std::array topologies = {Topology::triangles, Topology::triangle_strip, Topology::lines,
                                   Topology::line_strip, Topology::points};
constexpr std::array blends = {Blend::none, Blend::alpha, Blend::premultiplied, Blend::additive};

template <class... T>
int count_given(const T*... pointers) {
    return ((pointers != nullptr ? 1 : 0) + ...);
}

ShaderSource source_of(const transom_source* source, const char* what) {
    if (source == nullptr) {
        return {};
    }
    const auto given = read(source, what);
    if (count_given(given.glsl, given.path, given.spirv) != 1) {
        refuse(what, "needs exactly one of glsl, path and spirv");
    }
    if (given.path != nullptr && *given.path == '\0') {
        refuse(what, "has an empty path; name a shader's file");
    }
    if (given.spirv != nullptr && given.spirv_count == 0) {
        refuse(what, "has spirv and a spirv_count of 0; give its number of 32-bit words");
    }
    // The line break keeps any text from being taken for a path.
    const ShaderSource found = given.glsl != nullptr ? ShaderSource(std::string(given.glsl) + "\n")
                               : given.path != nullptr
                                   ? ShaderSource::file(given.path)
                                   : ShaderSource(list(given.spirv, given.spirv_count, "spirv"));
    return found.entry(text_or_empty(given.entry));
}

std::vector<std::string> texts(const char* const* first, std::uint64_t count, const char* what) {
    check_list(first, count, what);
    std::vector<std::string> all(count);
    for (std::size_t index = 0; index < count; ++index) {
        all[index] = text(first[index], what);
    }
    return all;
}

GlslOptions glsl_of(const transom_glsl_options* options) {
    const auto given = read_or_default(options, "glsl");
    return {texts(given.include_folders, given.include_folder_count, "include_folders"),
            texts(given.definitions, given.definition_count, "definitions")};
}

Place place_of(const char* name, std::uint32_t set, const std::uint32_t* binding,
               const std::uint32_t* location) {
    if (count_given(name, binding, location) > 1 || (set != 0 && binding == nullptr)) {
        refuse("a binding or a scratch buffer",
               "is found by one of a name, a set with a binding, and a location; give only one");
    }
    if (location != nullptr) {
        return transom::location(*location);
    }
    return binding != nullptr ? Place(set, *binding) : Place(name);
}

Count count_of(const transom_count& given, const char* what) {
    if (count_given(given.number, given.array) > 1) {
        refuse(what, "has both a number and an array; give one of them");
    }
    if (given.array != nullptr) {
        return whole(given.array, what);
    }
    return given.number != nullptr ? Count(*given.number) : Count();
}

Parameter parameter_of(const transom_parameter& given) {
    return {text(given.name, "a parameter's name"),
            Value(list(given.numbers, given.number_count, "numbers")), maybe<double>(given.min),
            maybe<double>(given.max)};
}

Binding binding_of(const transom_binding& given) {
    Place place = place_of(given.name, given.set, given.binding, given.location);
    const BindingOptions how = {.per_instance = given.per_instance != 0,
                                .filter = choose(filters, given.filter, "filter"),
                                .wrap = choose(wraps, given.wrap, "wrap"),
                                .check_layout = given.no_layout_check == 0};
    if (given.layout == nullptr) {
        return {std::move(place), need(given.array, "a binding's array").view, how};
    }
    const AnyArray& array = whole(given.array, "a binding's array");
    Layout layout = convert(read(given.layout, "layout"));
    if (layout.size != array.element().size) {
        refuse("layout", "has " + std::to_string(layout.size) + " bytes, and the elements of \"" +
                             array.name() + "\" have " + std::to_string(array.element().size) +
                             "; describe one element");
    }
    return {std::move(place), array, std::move(layout), how};
}

Scratch scratch_of(const transom_scratch& given) {
    return {place_of(given.name, given.set, given.binding, nullptr),
            count_of(given.elements, "elements")};
}

} // namespace

Shader convert(const transom_shader& shader) {
    Shader result;
    result.fragment = source_of(shader.fragment, "fragment");
    result.vertex = source_of(shader.vertex, "vertex");
    result.compute = source_of(shader.compute, "compute");
    result.arrays = read_each(shader.bindings, shader.binding_count, "bindings", binding_of);
    result.parameters =
        read_each(shader.parameters, shader.parameter_count, "parameters", parameter_of);
    result.scratch = read_each(shader.scratch, shader.scratch_count, "scratch", scratch_of);
    result.topology = choose(topologies, shader.topology, "topology");
    result.vertices = count_of(shader.vertices, "vertices");
    result.instances = count_of(shader.instances, "instances");
    result.indices = shader.indices != nullptr ? whole(shader.indices, "indices") : AnyArray();
    result.threads = count_of(shader.threads, "threads");
    result.depth = choose(choices, shader.depth, "depth");
    result.blend = choose(blends, shader.blend, "blend");
    result.glsl = glsl_of(shader.glsl);
    result.name = text_or_empty(shader.name);
    result.panel = shader.panel;
    return result;
}

Coloring convert(const transom_coloring& coloring) {
    return {source_of(&need(coloring.source, "a coloring's source"), "source"),
            read_each(coloring.parameters, coloring.parameter_count, "parameters", parameter_of),
            glsl_of(coloring.glsl)};
}

} // namespace transom::c
