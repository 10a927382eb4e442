// What feeds each part of a program's shaders.
//
// Every stage's descriptors are renumbered into one set, so that stages, and modules from any
// compiler, cannot collide. All parameters lie in one stretch of bytes, the program's memory, which
// is pushed or bound in pieces.
#pragma once

#include "interop/gpu.hpp"
#include "present/program/spec.hpp"
#include "present/spirv/module.hpp"

namespace transom::present {

/// What, besides frames, changes a layer's picture.
struct Needs {
    bool camera = false;
    bool time = false;
    bool mouse = false;
};

/// Its binding number is its place in the interface's list.
struct Descriptor {
    enum class Source { array, scratch, memory, sampler, own };

    VkDescriptorType type;
    VkShaderStageFlags stage;
    Source source;
    /// Into the layer's arrays or scratch buffers, or the offset into the memory.
    std::size_t index = 0;
    /// A block's size less its open array, and that array's stride if it has one.
    std::size_t bytes = 0;
    std::size_t stride = 0;
};

/// A parameter, which is the same in all blocks and stages that have its name.
struct Knob {
    std::string name;
    /// Their offsets are into the memory.
    std::vector<Layout> places = {};
    bool is_constant = false;
};

struct LinkedStage {
    Module module;
    /// Where in the memory each of the module's specialisation constants lies, in eight bytes.
    std::size_t constants_at = 0;
};

struct Interface {
    enum Stage { vertex, fragment, compute };

    std::array<std::optional<LinkedStage>, 3> stages = {};
    std::vector<Descriptor> descriptors = {};

    /// One of each for every vertex input, with the index of its array.
    std::vector<VkVertexInputBindingDescription> vertex_buffers = {};
    std::vector<VkVertexInputAttributeDescription> attributes = {};
    std::vector<std::size_t> vertex_arrays = {};

    /// With the constants' defaults. It starts with the push constants for drawing, and then has
    /// those for the compute pass.
    std::vector<std::byte> memory = {};
    std::uint32_t push_bytes = 0;
    std::vector<Knob> knobs = {};
    /// Members that are filled in for each picture: the view's block, and arrays' shapes.
    std::optional<std::size_t> view_at = std::nullopt;
    std::vector<std::pair<std::size_t, Layout>> shapes = {};
    Needs needs = {};

    [[nodiscard]] const Knob* find_knob(std::string_view name) const;
    /// Adds room to the memory, and returns its offset.
    std::size_t reserve(std::size_t bytes);
};

using Modules = std::array<std::optional<Module>, 3>;

/// Throws for whatever does not fit. Unless `strict`, arrays may go unused.
Interface link(const interop::Gpu& gpu, const ProgramSpec& spec, const Modules& modules,
               bool strict);

// Steps of `link`.
void link_descriptors(const interop::Gpu& gpu, const ProgramSpec& spec, Interface& interface);
void link_stages(const interop::Gpu& gpu, const ProgramSpec& spec, Interface& interface);

/// Makes knobs of a block's members, which lie from `start` on in the memory.
void add_knobs(const ProgramSpec& spec, const Resource& block, std::size_t start,
               Interface& interface);

/// The bytes that a descriptor covers of an array. Throws if they are too few or too many.
std::size_t range_of(const interop::Gpu& gpu, const Binding& binding, const Descriptor& descriptor,
                     const Shape& shape, std::size_t count);

} // namespace transom::present
