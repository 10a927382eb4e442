#include "present/layers/layer.hpp"
#include "present/program/feeder.hpp"
#include "present/spirv/layouts.hpp"

#include <spirv/full_screen_vert.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace transom::present {
namespace {

class ShaderPainter final : public Painter {
public:
    ShaderPainter(const Gpu& gpu, Program& program)
        : spec_(program.spec()), feeder_(gpu, program) {}

    bool prepare(const Scene& scene) override {
        feeder_.prepare(scene);
        find_inputs(scene);
        if (feeder_.specialised().compute) {
            dispatch(scene);
        }
        return false;
    }

    void draw(const Scene& scene) override {
        if (vertices_ == 0 || instances_ == 0) {
            return;
        }
        feeder_.bind(scene, VK_PIPELINE_BIND_POINT_GRAPHICS);
        draw_within(scene.commands, scene.area, scene.window);
        if (!buffers_.empty()) {
            const std::vector<VkDeviceSize> starts(buffers_.size());
            vkCmdBindVertexBuffers2(scene.commands, 0, static_cast<std::uint32_t>(buffers_.size()),
                                    buffers_.data(), starts.data(), sizes_.data(), nullptr);
        }
        if (const AnyArray& indices = spec_.shader.indices) {
            vkCmdBindIndexBuffer(scene.commands, index_buffer_, 0,
                                 size_of(indices.element().scalar) == 2 ? VK_INDEX_TYPE_UINT16
                                                                        : VK_INDEX_TYPE_UINT32);
            vkCmdDrawIndexed(scene.commands, vertices_, instances_, 0, 0, 0);
        } else {
            vkCmdDraw(scene.commands, vertices_, instances_, 0, 0);
        }
    }

private:
    /// What is asked for, but no more than the inputs have.
    std::uint32_t settle(const Scene& scene, const Count& asked, std::optional<std::size_t> there,
                         std::size_t otherwise) const {
        const std::size_t count =
            std::min(asked ? feeder_.sizes(scene).count(asked) : there.value_or(otherwise),
                     there.value_or(SIZE_MAX));
        if (count > INT32_MAX) {
            throw spec_.error(fmt::format("it would draw {} vertices or instances, and the limit "
                                          "is {}; split the array",
                                          count, INT32_MAX));
        }
        return static_cast<std::uint32_t>(count);
    }

    void find_inputs(const Scene& scene) {
        const Shader& shader = spec_.shader;
        const Interface& interface = feeder_.build().interface;
        std::optional<std::size_t> vertices;
        std::optional<std::size_t> instances;
        buffers_.clear();
        sizes_.clear();
        for (const VkVertexInputBindingDescription& input : interface.vertex_buffers) {
            const AnyArray& array =
                shader.arrays[interface.vertex_arrays[input.binding]].view.array();
            buffers_.push_back(feeder_.buffer_of(scene, array));
            const std::size_t bytes = scene.lease.get(array).count * array.element().size;
            sizes_.push_back(std::max<VkDeviceSize>(bytes, 1));
            auto& least = input.inputRate == VK_VERTEX_INPUT_RATE_VERTEX ? vertices : instances;
            least = std::min(least.value_or(SIZE_MAX), bytes / input.stride);
        }
        if (shader.indices) {
            index_buffer_ = feeder_.buffer_of(scene, shader.indices);
            vertices = vertices == 0U ? 0
                                      : scene.lease.get(shader.indices).count *
                                            shader.indices.element().components;
        }
        vertices_ = settle(scene, shader.vertices, vertices, 3);
        instances_ = settle(scene, shader.instances, instances, 1);
    }

    void dispatch(const Scene& scene) const {
        const auto groups =
            in_layer(spec_, [&] { return feeder_.sizes(scene).groups(feeder_.specialised()); });
        feeder_.bind(scene, VK_PIPELINE_BIND_POINT_COMPUTE);
        vkCmdDispatch(scene.commands, groups[0], groups[1], 1);
        barrier(scene.commands, accesses::computing, accesses::drawing);
    }

    const ProgramSpec& spec_;
    Feeder feeder_;
    std::vector<VkBuffer> buffers_;
    std::vector<VkDeviceSize> sizes_;
    VkBuffer index_buffer_ = VK_NULL_HANDLE;
    std::uint32_t vertices_ = 0;
    std::uint32_t instances_ = 0;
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
    if (shader.indices) {
        const Element element = shader.indices.element();
        const std::size_t size = size_of(element.scalar);
        if (shader.indices.levels() > 0 || is_floating(element.scalar) ||
            (size != 2 && size != 4) || element.size != size * element.components) {
            throw spec.error(fmt::format("its indices, \"{}\", are {} x {} in {} bytes; use an "
                                         "array of 16- or 32-bit integers with no padding",
                                         shader.indices.name(), element.components,
                                         to_string(element.scalar), element.size));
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

class ShaderRecipe final : public Recipe {
public:
    explicit ShaderRecipe(const Shader& shader) : Recipe("Shader", shader.name, shader.panel) {
        auto spec = std::make_shared<ProgramSpec>(kind, shader);
        check_shader(*spec);
        name = spec->shader.name;
        arrays = arrays_of(shader);
        const bool in_3d = shader.depth.value_or(static_cast<bool>(shader.vertex));
        space = in_3d ? Space::solid : Space::none;
        spec->raster = {shader.topology, in_3d, shader.blend};
        spec->own_vertex = spirv::full_screen_vert;
        shaders = std::move(spec);
    }

    [[nodiscard]] std::unique_ptr<Painter> make_painter(const Gpu& gpu,
                                                        Program* program) const override {
        return std::make_unique<ShaderPainter>(gpu, *program);
    }
};

} // namespace
} // namespace transom::present

std::shared_ptr<const transom::present::Recipe> transom::detail::recipe(const Shader& shader) {
    return std::make_shared<present::ShaderRecipe>(shader);
}
