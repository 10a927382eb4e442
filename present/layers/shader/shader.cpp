// The Shader layer: a user's own shaders. It shares no code with the built-in layers' shaders.
#include "base/fork_safety.hpp"
#include "base/wording.hpp"
#include "present/layers/common/descriptor_binder.hpp"
#include "present/layers/common/placement_reader.hpp"
#include "present/layers/layer.hpp"
#include "present/shader/spirv/layouts.hpp"

#include <spirv/full_screen_vert.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace transom::present {
namespace {

class ShaderLayerRenderer final : public LayerRenderer {
public:
    ShaderLayerRenderer(const VulkanDevice& gpu, Program& program)
        : spec_(program.spec()), binder_(gpu, program) {}

    bool prepare(const DrawContext& context) override {
        Constants constants = {};
        constants[pass_flags_constant] = context.is_transparent ? pass_is_transparent_flag : 0;
        DrawContext own = context;
        if (const std::optional<glm::dmat4>& transform = placement().transform) {
            own.matrices.view *= *transform;
            own.matrices.eye =
                inverse_of(*transform) * (own.matrices.eye - glm::dvec3((*transform)[3]));
        }
        binder_.prepare(own, constants);
        find_inputs(context);
        has_begun_ = false;
        return false;
    }

    // Any of its stages may write the scratch memory, so with that each pass starts afresh.
    void begin_pass(const DrawContext& context) override {
        if ((!std::exchange(has_begun_, true) || binder_.clear_scratch(context)) &&
            binder_.specialised().compute) {
            dispatch(context);
        }
    }

    void draw(const DrawContext& context) override {
        if (vertices_ == 0 || instances_ == 0) {
            return;
        }
        binder_.bind(context, VK_PIPELINE_BIND_POINT_GRAPHICS);
        draw_within(context.commands, context.area, context.scissor, true);
        if (!buffers_.empty()) {
            const std::vector<VkDeviceSize> starts(buffers_.size());
            vkCmdBindVertexBuffers2(context.commands, 0,
                                    static_cast<std::uint32_t>(buffers_.size()), buffers_.data(),
                                    starts.data(), sizes_.data(), nullptr);
        }
        if (const AnyArray& indices = spec_.shader.indices) {
            vkCmdBindIndexBuffer(context.commands, index_buffer_, 0,
                                 size_of(indices.element().scalar) == 2 ? VK_INDEX_TYPE_UINT16
                                                                        : VK_INDEX_TYPE_UINT32);
            vkCmdDrawIndexed(context.commands, vertices_, instances_, 0, 0, 0);
        } else {
            vkCmdDraw(context.commands, vertices_, instances_, 0, 0);
        }
    }

private:
    /// The vertices or instances that the user asked for, but no more than the arrays have.
    std::uint32_t draw_count(const DrawContext& context, const Count& asked,
                             std::optional<std::size_t> available, std::size_t otherwise) const {
        const std::size_t count =
            std::min(asked ? binder_.sizes(context).count(asked) : available.value_or(otherwise),
                     available.value_or(SIZE_MAX));
        if (count > INT32_MAX) {
            throw spec_.error(fmt::format("it would draw {} vertices or instances, and the limit "
                                          "is {}; split the array",
                                          count, INT32_MAX));
        }
        return static_cast<std::uint32_t>(count);
    }

    void find_inputs(const DrawContext& context) {
        const Shader& shader = spec_.shader;
        const Interface& interface = binder_.build().interface;
        std::optional<std::size_t> vertices;
        std::optional<std::size_t> instances;
        buffers_.clear();
        sizes_.clear();
        for (const VkVertexInputBindingDescription& input : interface.vertex_buffers) {
            const AnyArray& array =
                shader.arrays[interface.vertex_arrays[input.binding]].view.array();
            buffers_.push_back(binder_.buffer_of(context, array));
            const std::size_t bytes = context.lease.get(array).count * array.element().size;
            sizes_.push_back(std::max<VkDeviceSize>(bytes, 1));
            auto& least = input.inputRate == VK_VERTEX_INPUT_RATE_VERTEX ? vertices : instances;
            least = std::min(least.value_or(SIZE_MAX), bytes / input.stride);
        }
        if (shader.indices) {
            index_buffer_ = binder_.buffer_of(context, shader.indices);
            vertices = vertices == 0U ? 0
                                      : context.lease.get(shader.indices).count *
                                            shader.indices.element().components;
        }
        vertices_ = draw_count(context, shader.vertices, vertices, 3);
        instances_ = draw_count(context, shader.instances, instances, 1);
    }

    void dispatch(const DrawContext& context) const {
        const auto groups =
            in_layer(spec_, [&] { return binder_.sizes(context).groups(binder_.specialised()); });
        binder_.bind(context, VK_PIPELINE_BIND_POINT_COMPUTE);
        vkCmdDispatch(context.commands, groups[0], groups[1], 1);
        barrier(context.commands, accesses::computing, accesses::drawing);
    }

    const ProgramSpec& spec_;
    DescriptorBinder binder_;
    std::vector<VkBuffer> buffers_;
    std::vector<VkDeviceSize> sizes_;
    VkBuffer index_buffer_ = VK_NULL_HANDLE;
    std::uint32_t vertices_ = 0;
    std::uint32_t instances_ = 0;
    bool has_begun_ = false;
};

std::vector<const Count*> counts_of(const Shader& shader) {
    std::vector<const Count*> counts = {&shader.vertices, &shader.instances, &shader.threads};
    for (const Scratch& scratch : shader.scratch) {
        counts.push_back(&scratch.elements);
    }
    return counts;
}

void check_shader(const ProgramSpec& spec) {
    const Shader& shader = spec.shader;
    if (!shader.fragment) {
        throw spec.error("it has no fragment shader; give GLSL, a file's path, or SPIR-V");
    }
    if (!shader.vertex && (shader.vertices || shader.instances || shader.indices ||
                           shader.topology != Topology::triangles)) {
        throw spec.error("topology, vertices, instances and indices need a vertex shader");
    }
    if (shader.threads && !shader.compute) {
        throw spec.error("threads needs a compute shader");
    }
    if (shader.topology < Topology::triangles || shader.topology > Topology::points ||
        shader.blend < Blend::none || shader.blend > Blend::additive) {
        throw spec.error("its topology or its blend is none of the enumerators");
    }
    for (const Count* count : counts_of(shader)) {
        if (count->number && (count->number < 0 || count->number > INT32_MAX)) {
            throw spec.error(
                fmt::format("a count is {}; give one from 0 to {}", *count->number, INT32_MAX));
        }
    }
    for (const Binding& binding : shader.arrays) {
        if (binding.view.is_rearranged()) {
            throw spec.error(fmt::format("a shader reads \"{}\" as it lies in memory; pass the "
                                         "array itself, and index it in the shader",
                                         binding.view.array().name()));
        }
        if (binding.view.component_axis()) {
            throw spec.error(fmt::format("a shader reads \"{}\" as it lies in memory; pass the "
                                         "array itself, without the axis of its components",
                                         binding.view.array().name()));
        }
    }
    if (shader.indices) {
        const Element element = shader.indices.element();
        const std::size_t size = size_of(element.scalar);
        if (shader.indices.levels() > 0 || is_floating(element.scalar) ||
            (size != 2 && size != 4) || element.size != size * element.components) {
            throw spec.error(fmt::format("its indices, \"{}\", are {} in {} bytes; use an "
                                         "array of 16- or 32-bit integers with no padding",
                                         shader.indices.name(), base::worded(element),
                                         element.size));
        }
    }
}

std::vector<AnyArray> arrays_of(const Shader& shader) {
    std::vector<AnyArray> arrays = {shader.indices};
    for (const Binding& binding : shader.arrays) {
        arrays.push_back(binding.view.array());
    }
    for (const Count* count : counts_of(shader)) {
        arrays.push_back(count->array);
    }
    std::erase(arrays, AnyArray());
    return arrays;
}

class ShaderLayerSpec final : public LayerSpec {
public:
    explicit ShaderLayerSpec(const Shader& shader)
        : LayerSpec(base::worded("Shader", "shader"), shader.name, shader.panel) {
        auto spec = std::make_shared<ProgramSpec>(kind, shader);
        check_shader(*spec);
        name = spec->shader.name;
        arrays = arrays_of(shader);
        add_transform(*this, shader.transform);
        const bool in_3d = shader.depth.value_or(static_cast<bool>(shader.vertex));
        space = in_3d ? Space::solid : Space::none;
        blends = shader.blend != Blend::none;
        spec->raster = {shader.topology, in_3d, shader.blend};
        spec->builtin_vertex = spirv::full_screen_vert;
        shaders = std::move(spec);
    }

    [[nodiscard]] std::unique_ptr<LayerRenderer> make_renderer(const VulkanDevice& gpu,
                                                               Program* program) const override {
        return std::make_unique<ShaderLayerRenderer>(gpu, *program);
    }
};

} // namespace
} // namespace transom::present

std::shared_ptr<const transom::present::LayerSpec>
transom::detail::make_spec(const Shader& shader) {
    return base::make_owned<present::ShaderLayerSpec>(shader);
}
