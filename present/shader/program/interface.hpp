// Linking: matches everything that a program's shaders declare with what supplies it, such as an
// array, a scratch buffer or a parameter, and checks that the two fit.
//
// The descriptors of all stages are renumbered into set 0, so that the sets and bindings which
// different stages and compilers chose cannot collide.
//
// Whatever the host supplies is in one byte buffer, the parameter memory: push constants, uniform
// blocks that have no array, specialisation constants and moved tables. For each picture,
// DescriptorBinder uploads the buffer, and pushes or binds ranges of it.
#pragma once

#include "present/shader/program/limits.hpp"
#include "present/shader/program/spec.hpp"
#include "present/shader/spirv/module.hpp"

namespace transom::present {

/// Which members of the view block the shaders read. A change to one of those needs a new picture,
/// even if no frame has been published.
struct ViewUsage {
    bool camera = false;
    bool time = false;
    bool mouse = false;
};

/// One binding of set 0. Its binding number is its index in `Interface::descriptors`.
struct Descriptor {
    /// `memory` is the parameter memory. `builtin` is the block of the layer that a coloring is in.
    enum class Source { array, scratch, memory, sampler, builtin };

    VkDescriptorType type;
    VkShaderStageFlags stage;
    Source source;
    /// An index into the layer's arrays or scratch buffers, or an offset into the parameter memory.
    std::size_t index = 0;
    /// A block's size without its runtime-sized array, and that array's stride if it has one.
    std::size_t bytes = 0;
    std::size_t stride = 0;
};

/// A value that the user can set by name. All block members and specialisation constants of that
/// name, in any stage, are one parameter.
struct ShaderParameter {
    std::string name;
    /// One for each declaration, with its offset in the parameter memory.
    std::vector<Layout> copies = {};
    /// Whether any copy is a specialisation constant, so that setting it needs a new pipeline.
    bool is_constant = false;
};

struct LinkedStage {
    Module module;
    /// The offset in the parameter memory of the specialisation constants, at eight bytes each.
    std::size_t constants_at = 0;
    /// The ids of the blocks that its tables were moved into, which the reflection does not list.
    std::vector<std::uint32_t> table_blocks = {};
};

/// The result of linking.
struct Interface {
    enum Stage { vertex, fragment, compute };
    static constexpr std::array stage_flags = {
        VK_SHADER_STAGE_VERTEX_BIT, VK_SHADER_STAGE_FRAGMENT_BIT, VK_SHADER_STAGE_COMPUTE_BIT};

    std::array<std::optional<LinkedStage>, 3> stages = {};
    std::vector<Descriptor> descriptors = {};

    /// These three have an entry for each vertex input. `vertex_arrays` indexes the layer's arrays.
    std::vector<VkVertexInputBindingDescription> vertex_buffers = {};
    std::vector<VkVertexInputAttributeDescription> attributes = {};
    std::vector<std::size_t> vertex_arrays = {};

    /// The initial parameter memory: zeros, but for the constants' defaults and the tables. The
    /// graphics push constants come first and the compute ones next, each `push_bytes` long.
    std::vector<std::byte> memory = {};
    std::uint32_t push_bytes = 0;
    std::vector<ShaderParameter> parameters = {};
    /// What is filled in for each picture: the offset of the view block, and each "<array>_shape"
    /// member with the index of its array.
    std::optional<std::size_t> view_at = std::nullopt;
    std::vector<std::pair<std::size_t, Layout>> shapes = {};
    ViewUsage view_usage = {};

    [[nodiscard]] const ShaderParameter* find_parameter(std::string_view name) const;
    /// Appends so many bytes to the parameter memory, and returns their offset.
    std::size_t reserve(std::size_t bytes);
};

/// Indexed by `Interface::Stage`.
using Modules = std::array<std::optional<Module>, 3>;

/// Throws for anything that does not fit. With `strict`, an array that no shader declares is an
/// error too; a reload allows that. `gpu` is null with viewing off, here and throughout this
/// folder.
Interface link(const interop::VulkanDevice* gpu, const ProgramSpec& spec, const Modules& modules,
               bool strict);

// Steps of `link`.
void link_descriptors(const interop::VulkanDevice* gpu, const ProgramSpec& spec,
                      Interface& interface);
void link_stages(const interop::VulkanDevice* gpu, const ProgramSpec& spec, Interface& interface);
void link_tables(const interop::VulkanDevice* gpu, Interface& interface);

/// Adds a block's members as parameters. The block is at offset `start` of the parameter memory.
void add_parameters(const ProgramSpec& spec, const ShaderResource& block, std::size_t start,
                    Interface& interface);

/// The descriptor's range, in bytes, for an array of this shape with `count` live elements. Throws
/// if the array is smaller than the block, or the range is past the device's limit.
std::size_t range_of(const interop::VulkanDevice* gpu, const Binding& binding,
                     const Descriptor& descriptor, const Shape& shape, std::size_t count);

} // namespace transom::present
