// The step of linking that checks the stages' inputs and outputs: arrays against the vertex inputs,
// vertex outputs against fragment inputs, and the fragment output against the render target.
#include "base/wording.hpp"
#include "present/shader/program/place_matching.hpp"
#include "present/shader/spirv/layouts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace transom::present {
namespace {

/// The vertex format with which the shader reads this element as `read_as`, or VK_FORMAT_UNDEFINED.
/// 8- and 16-bit integers that are read as floats are normalised.
VkFormat format_of(Element element, Scalar read_as) {
    // VkFormat's values for one to four components are evenly spaced, so the first two give all.
    struct Family {
        VkFormat one;
        VkFormat two;
    };
    using Key = std::pair<Scalar, Scalar>;
    static const std::map<Key, Family> families = {
        {{Scalar::f32, Scalar::f32}, {VK_FORMAT_R32_SFLOAT, VK_FORMAT_R32G32_SFLOAT}},
        {{Scalar::u32, Scalar::u32}, {VK_FORMAT_R32_UINT, VK_FORMAT_R32G32_UINT}},
        {{Scalar::i32, Scalar::i32}, {VK_FORMAT_R32_SINT, VK_FORMAT_R32G32_SINT}},
        {{Scalar::f16, Scalar::f32}, {VK_FORMAT_R16_SFLOAT, VK_FORMAT_R16G16_SFLOAT}},
        {{Scalar::u16, Scalar::f32}, {VK_FORMAT_R16_UNORM, VK_FORMAT_R16G16_UNORM}},
        {{Scalar::i16, Scalar::f32}, {VK_FORMAT_R16_SNORM, VK_FORMAT_R16G16_SNORM}},
        {{Scalar::u16, Scalar::u32}, {VK_FORMAT_R16_UINT, VK_FORMAT_R16G16_UINT}},
        {{Scalar::i16, Scalar::i32}, {VK_FORMAT_R16_SINT, VK_FORMAT_R16G16_SINT}},
        {{Scalar::u8, Scalar::f32}, {VK_FORMAT_R8_UNORM, VK_FORMAT_R8G8_UNORM}},
        {{Scalar::i8, Scalar::f32}, {VK_FORMAT_R8_SNORM, VK_FORMAT_R8G8_SNORM}},
        {{Scalar::u8, Scalar::u32}, {VK_FORMAT_R8_UINT, VK_FORMAT_R8G8_UINT}},
        {{Scalar::i8, Scalar::i32}, {VK_FORMAT_R8_SINT, VK_FORMAT_R8G8_SINT}}};
    const auto family = families.find({element.scalar, read_as});
    if (family == families.end() || element.components > 4) {
        return VK_FORMAT_UNDEFINED;
    }
    // Among the 8-bit formats, B8G8R8 comes between R8G8B8 and R8G8B8A8, which adds one step.
    const bool skips_one = size_of(element.scalar) == 1 && element.components == 4;
    const auto [one, two] = family->second;
    return static_cast<VkFormat>(
        one + (two - one) * static_cast<int>(element.components - (skips_one ? 0 : 1)));
}

bool reads_vertices_as(const interop::VulkanDevice* gpu, VkFormat format) {
    if (gpu == nullptr) {
        return format != VK_FORMAT_UNDEFINED;
    }
    VkFormatProperties support = {};
    vkGetPhysicalDeviceFormatProperties(gpu->physical(), format, &support);
    return (support.bufferFeatures & VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT) != 0;
}

void link_input(const interop::VulkanDevice* gpu, const Binding& binding, std::size_t array,
                const Varying& input, Interface& interface) {
    const View& view = binding.view;
    // A matrix takes one location for each column.
    if (input.layout.kind == Layout::Kind::matrix && binding.layout &&
        binding.layout->kind == Layout::Kind::matrix && !binding.layout->row_major &&
        to_string(*binding.layout) == to_string(input.layout)) {
        const Layout& matrix = *binding.layout;
        const Element column = {matrix.stride, matrix.scalar, matrix.rows};
        for (unsigned index = 0; index < matrix.columns; ++index) {
            link_input(
                gpu,
                {binding.place, View(view.array(), index * matrix.stride, column), binding.options},
                array, {input.location + index, 0, layout_of(column)}, interface);
        }
        return;
    }
    if (view.array().levels() > 0 || view.is_magnitude() || view.element().scalar == Scalar::none) {
        throw Error(base::worded(
            "a vertex input takes an array of numbers, vectors or column-major "
            "matrices, or array.member(&Type::member)",
            "a vertex input takes an array of numbers, or a field such as array['position']"));
    }
    Element element = view.element();
    std::size_t stride = view.array().element().size;
    // An array of scalars with a shape such as {count, 3} can be read as vectors.
    if (const Shape shape = view.array().shape();
        element.size == stride && element.components == 1 && input.layout.rows > 1 &&
        shape.rank() > 1 && shape[shape.rank() - 1] <= 4) {
        element.components = shape[shape.rank() - 1];
        stride *= element.components;
    }
    const VkFormat format = is_scalar_or_vector(input.layout)
                                ? format_of(element, input.layout.scalar)
                                : VK_FORMAT_UNDEFINED;
    if (!reads_vertices_as(gpu, format) || (element.components == 1 && input.layout.rows > 1)) {
        throw Error(fmt::format("{} cannot be read as {}; change the input's type, or read "
                                "a storage buffer at gl_VertexIndex",
                                base::worded(element), with_article(input.layout)));
    }
    const VkPhysicalDeviceLimits& limits = limits_of(gpu);
    if ((stride | view.offset()) % size_of(element.scalar) != 0 ||
        stride > limits.maxVertexInputBindingStride ||
        view.offset() > limits.maxVertexInputAttributeOffset) {
        throw Error(
            fmt::format("it lies at byte {} of {}-byte elements, and a vertex input must be "
                        "aligned, in at most {} bytes; read a storage buffer instead",
                        view.offset(), stride, limits.maxVertexInputBindingStride));
    }
    const auto number = static_cast<std::uint32_t>(interface.attributes.size());
    if (input.location >= limits.maxVertexInputAttributes || input.component > 0 ||
        number >= limits.maxVertexInputBindings) {
        throw Error(fmt::format("give each vertex input a location of its own below {}",
                                limits.maxVertexInputAttributes));
    }
    interface.vertex_buffers.push_back({number, static_cast<std::uint32_t>(stride),
                                        binding.options.per_instance
                                            ? VK_VERTEX_INPUT_RATE_INSTANCE
                                            : VK_VERTEX_INPUT_RATE_VERTEX});
    interface.vertex_arrays.push_back(array);
    interface.attributes.push_back(
        {input.location, number, format, static_cast<std::uint32_t>(view.offset())});
}

void link_vertex_shader(const interop::VulkanDevice* gpu, const ProgramSpec& spec,
                        const Reflection& vertex, Interface& interface) {
    const Shader& shader = spec.shader;
    for (const Varying& input : vertex.inputs) {
        const std::string name = describe(place_of(input));
        const auto array = find_match(shader.arrays, input);
        if (!array) {
            throw Error(fmt::format("the vertex input {} has no array; add it to `arrays`", name));
        }
        try {
            link_input(gpu, shader.arrays[*array], *array, input, interface);
        } catch (const Error& error) {
            throw Error(fmt::format("array \"{}\" does not fit the vertex input {}: {}",
                                    shader.arrays[*array].view.array().name(), name, error.what()));
        }
    }
    if (!shader.vertices && !shader.indices &&
        std::ranges::count(interface.vertex_buffers, VK_VERTEX_INPUT_RATE_VERTEX,
                           &VkVertexInputBindingDescription::inputRate) == 0) {
        throw Error("nothing tells how many vertices to draw; set `vertices` to a number or an "
                    "array");
    }
    if (shader.topology == Topology::points && !vertex.writes_point_size) {
        throw Error("it draws points, so its vertex shader must set gl_PointSize");
    }
}

/// Splits a block, an array or a matrix into scalars and vectors, which take one location each.
void flatten(Varying varying, std::vector<Varying>& to) {
    if (is_scalar_or_vector(varying.layout)) {
        to.push_back(std::move(varying));
        return;
    }
    const Layout parts = as_array(varying.layout);
    const std::size_t count = is_struct(parts) ? parts.members.size() : parts.length;
    for (std::size_t index = 0, first = to.size(); index < count && to.size() < 256; ++index) {
        Varying part = {varying.location + static_cast<unsigned>(to.size() - first),
                        varying.component, parts.members[is_struct(parts) ? index : 0]};
        part.layout.name = is_struct(parts) ? part.layout.name : varying.layout.name;
        flatten(std::move(part), to);
    }
}

void check_varyings(const interop::VulkanDevice* gpu, const std::vector<Varying>& outputs,
                    const std::vector<Varying>& inputs, bool has_vertex) {
    std::vector<Varying> given;
    std::vector<Varying> wanted;
    std::ranges::for_each(outputs, [&](const Varying& output) { flatten(output, given); });
    std::ranges::for_each(inputs, [&](const Varying& input) { flatten(input, wanted); });
    const unsigned limit = std::min(limits_of(gpu).maxVertexOutputComponents,
                                    limits_of(gpu).maxFragmentInputComponents) /
                               4 -
                           2;
    if (std::ranges::any_of(given, [&](const Varying& each) { return each.location >= limit; })) {
        throw Error(fmt::format("the vertex shader's outputs must have locations below {}", limit));
    }
    for (const Varying& input : wanted) {
        const auto output = std::ranges::find_if(given, [&](const Varying& each) {
            return each.location == input.location && each.component == input.component;
        });
        if (output == given.end() || output->layout.scalar != input.layout.scalar ||
            output->layout.rows < input.layout.rows) {
            throw Error(fmt::format(
                "the fragment shader reads {} at location {}, where {}", with_article(input.layout),
                input.location,
                !has_vertex ? "a full-screen shader has only a vec2 at location 0; give it a "
                              "vertex shader"
                : output == given.end()
                    ? "the vertex shader writes nothing; declare it in both"
                    : "the vertex shader writes a " + to_string(output->layout)));
        }
    }
}

} // namespace

void link_stages(const interop::VulkanDevice* gpu, const ProgramSpec& spec, Interface& interface) {
    const std::optional<LinkedStage>& vertex = interface.stages[Interface::vertex];
    const Reflection& fragment = interface.stages[Interface::fragment]->module.reflection;
    if (vertex) {
        link_vertex_shader(gpu, spec, vertex->module.reflection, interface);
        check_varyings(gpu, vertex->module.reflection.outputs, fragment.inputs, true);
    } else if (spec.prologue.empty()) {
        check_varyings(gpu, {{0, 0, detail::numbers(8, Scalar::f32, 2)}}, fragment.inputs, false);
    }
    // A layer that a coloring is compiled into may also write ids.
    std::vector<Varying> outputs = fragment.outputs;
    std::erase_if(outputs, [&](const Varying& output) {
        return !spec.prologue.empty() && output.layout.name.starts_with(builtin_prefix) &&
               output.location == 1;
    });
    if (outputs.size() != 1 || outputs[0].location != 0 || outputs[0].layout.rows != 4 ||
        outputs[0].layout.scalar != Scalar::f32) {
        throw Error("its fragment shader must have one output: layout(location = 0) out vec4");
    }
}

} // namespace transom::present
