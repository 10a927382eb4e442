// Converts a transom_shader or a transom_coloring, and the structs that they point to.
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
    const auto given = read_struct(source, what);
    if (count_given(given.glsl, given.path, given.spirv) != 1) {
        throw_invalid(what, "needs exactly one of glsl, path and spirv");
    }
    if (given.path != nullptr && *given.path == '\0') {
        throw_invalid(what, "has an empty path; name a shader's file");
    }
    if (given.spirv != nullptr && given.spirv_count == 0) {
        throw_invalid(what, "has spirv and a spirv_count of 0; give its number of 32-bit words");
    }
    // ShaderSource takes text with no line break or brace for a path, so add a line break.
    const ShaderSource found =
        given.glsl != nullptr ? ShaderSource(std::string(given.glsl) + "\n")
        : given.path != nullptr
            ? ShaderSource::file(given.path)
            : ShaderSource(vector_from(given.spirv, given.spirv_count, "spirv"));
    return found.entry(text_or_empty(given.entry));
}

GlslOptions glsl_of(const transom_glsl_options& given) {
    return {
        .include_folders =
            required_texts(given.include_folders, given.include_folder_count, "include_folders"),
        .definitions = required_texts(given.definitions, given.definition_count, "definitions")};
}

Place place_of(const char* name, std::uint32_t set, const std::uint32_t* binding,
               const std::uint32_t* location) {
    if (count_given(name, binding, location) > 1 || (set != 0 && binding == nullptr)) {
        throw_invalid(
            "a binding or a scratch buffer",
            "is found by one of a name, a set with a binding, and a location; give only one");
    }
    if (location != nullptr) {
        return transom::location(*location);
    }
    return binding != nullptr ? Place(set, *binding) : Place(name);
}

Count count_of(const transom_count& given, const char* what) {
    if (count_given(given.number, given.array) > 1) {
        throw_invalid(what, "has both a number and an array; give one of them");
    }
    if (given.array != nullptr) {
        return whole_array(given.array, what);
    }
    return given.number != nullptr ? Count(*given.number) : Count();
}

Parameter parameter_of(const transom_parameter& given) {
    return {.name = required_text(given.name, "a parameter's name"),
            .value = Value(vector_from(given.numbers, given.number_count, "numbers")),
            .min = optional_from<double>(given.min),
            .max = optional_from<double>(given.max)};
}

Binding binding_of(const transom_binding& given) {
    Binding binding = {Place(), View()};
    binding.place = place_of(given.name, given.set, given.binding, given.location);
    binding.options = {.per_instance = given.per_instance != 0,
                       .filter = from_constant(filters, given.filter, "filter"),
                       .wrap = from_constant(wraps, given.wrap, "wrap"),
                       .check_layout = given.no_layout_check == 0};
    if (given.layout == nullptr) {
        binding.view = non_null(given.array, "a binding's array").view;
        return binding;
    }
    const AnyArray& array = whole_array(given.array, "a binding's array");
    Layout layout = convert(read_struct(given.layout, "layout"));
    if (layout.size != array.element().size) {
        throw_invalid("layout", "has " + std::to_string(layout.size) +
                                    " bytes, and the elements of \"" + array.name() + "\" have " +
                                    std::to_string(array.element().size) +
                                    "; describe one element");
    }
    binding.view = array;
    binding.layout = std::move(layout);
    return binding;
}

Scratch scratch_of(const transom_scratch& given) {
    return {.place = place_of(given.name, given.set, given.binding, nullptr),
            .elements = count_of(given.elements, "elements")};
}

} // namespace

Shader convert(const transom_shader& shader) {
    Shader result;
    result.fragment = source_of(shader.fragment, "fragment");
    result.vertex = source_of(shader.vertex, "vertex");
    result.compute = source_of(shader.compute, "compute");
    result.arrays = read_structs(shader.bindings, shader.binding_count, "bindings", binding_of);
    result.parameters =
        read_structs(shader.parameters, shader.parameter_count, "parameters", parameter_of);
    result.scratch = read_structs(shader.scratch, shader.scratch_count, "scratch", scratch_of);
    result.topology = from_constant(topologies, shader.topology, "topology");
    result.vertices = count_of(shader.vertices, "vertices");
    result.instances = count_of(shader.instances, "instances");
    result.indices =
        shader.indices != nullptr ? whole_array(shader.indices, "indices") : AnyArray();
    result.threads = count_of(shader.threads, "threads");
    result.depth = from_constant(choices, shader.depth, "depth");
    result.blend = from_constant(blends, shader.blend, "blend");
    result.glsl = glsl_of(read_optional_struct(shader.glsl, "glsl"));
    result.name = text_or_empty(shader.name);
    result.panel = shader.panel;
    result.transform = transform_of(shader.transform, shader.transform_matrix);
    return result;
}

Coloring convert(const transom_coloring& coloring) {
    return {.source = source_of(&non_null(coloring.source, "a coloring's source"), "source"),
            .parameters = read_structs(coloring.parameters, coloring.parameter_count, "parameters",
                                       parameter_of),
            .glsl = glsl_of(read_optional_struct(coloring.glsl, "glsl"))};
}

} // namespace transom::c
