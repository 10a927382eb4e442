// Reflection: reads a module's resources, inputs, outputs and constants, using SPIRV-Cross.
#pragma once

#include "present/shader/spirv/validate.hpp"

#include <transom/spirv.hpp>

#include <array>
#include <optional>

namespace transom::present {

/// A descriptor or a push-constant block that a module declares.
struct ShaderResource {
    enum class Kind { storage, uniform, push, sampled_texture, texture, sampler, other };

    Kind kind = Kind::other;
    std::uint32_t id = 0;
    unsigned set = 0;
    unsigned binding = 0;
    /// Its `name` is the variable's name. For a block, its `type_name` is the block's name.
    Layout layout = {};
    /// If no layer can bind a resource like this, says what it is and what to use instead.
    std::string unsupported = {};
    /// Whether the entry point uses it, and whether it may write to it.
    bool is_used = false;
    bool is_written = false;
    /// The offsets of a uniform block's members that are read.
    std::vector<std::size_t> used_offsets = {};
};

/// An input or an output of a shader stage, other than a built-in one.
struct Varying {
    unsigned location = 0;
    unsigned component = 0;
    Layout layout = {};
};

struct SpecConstant {
    /// Its `constant_id` in the source.
    std::uint32_t number = 0;
    /// Its result id in the module.
    std::uint32_t id = 0;
    /// A scalar, whose `type_name` is "bool" if it is one.
    Layout layout = {};
    /// Its default value.
    std::uint64_t bits = 0;
};

/// A workgroup's size along one axis, and the specialisation constant that sets it, if any.
struct WorkgroupSize {
    std::uint32_t size = 1;
    std::optional<std::uint32_t> constant_id = std::nullopt;
};

struct ShaderEntryPoint {
    std::string name;
    spv::ExecutionModel stage;
};

struct Reflection {
    std::vector<ShaderEntryPoint> entries = {};
    std::vector<ShaderResource> resources = {};
    std::vector<SpecConstant> constants = {};
    std::vector<spv::Capability> capabilities = {};
    std::vector<std::string> extensions = {};

    // The rest describes the chosen entry point, and is empty if no stage was given.
    ShaderEntryPoint entry = {};
    std::vector<Varying> inputs = {};
    std::vector<Varying> outputs = {};
    std::array<WorkgroupSize, 3> group = {};
    /// The size of its `shared` variables, without padding.
    double shared_bytes = 0;
    bool writes_point_size = false;
};

/// Reflects a valid module. With a stage, it chooses that stage's entry point called `entry`, or if
/// that is empty, the only one, or else "main". Without a stage, it lists the resources of all.
Reflection reflect(const Words& words, SourceLanguage language,
                   std::optional<spv::ExecutionModel> stage, const std::string& entry);

} // namespace transom::present
