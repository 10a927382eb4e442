// What a module's interface is, by SPIRV-Cross.
#pragma once

#include "present/spirv/validate.hpp"

#include <transom/spirv.hpp>

#include <array>
#include <optional>

namespace transom::present {

struct Resource {
    enum class Kind { storage, uniform, push, sampled_texture, texture, sampler, other };

    Kind kind = Kind::other;
    std::uint32_t id = 0;
    unsigned set = 0;
    unsigned binding = 0;
    /// Its `name` is the variable's, and a block's `type_name` the block's.
    Layout layout = {};
    /// What it is, if no layer can bind it.
    std::string obstacle = {};
    /// By the entry point.
    bool is_used = false;
    bool is_written = false;
    /// The offsets of a uniform block's members that are read.
    std::vector<std::size_t> used_offsets = {};
};

/// An input or an output of a stage, other than a built-in one.
struct Varying {
    unsigned location = 0;
    unsigned component = 0;
    Layout layout = {};
};

struct Constant {
    /// As `constant_id` gives it, and its id in the module.
    std::uint32_t number = 0;
    std::uint32_t id = 0;
    /// A scalar, whose `type_name` is "bool" if it is one.
    Layout layout = {};
    std::uint64_t bits = 0;
};

/// One of a work group's three sizes.
struct GroupSide {
    std::uint32_t size = 1;
    std::optional<std::uint32_t> constant_id = std::nullopt;
};

struct Entry {
    std::string name;
    spv::ExecutionModel stage;
};

struct Reflection {
    std::vector<Entry> entries = {};
    std::vector<Resource> resources = {};
    std::vector<Constant> constants = {};
    std::vector<spv::Capability> capabilities = {};
    std::vector<std::string> extensions = {};

    // Of the entry point.
    Entry entry = {};
    std::vector<Varying> inputs = {};
    std::vector<Varying> outputs = {};
    std::array<GroupSide, 3> group = {};
    /// Without padding.
    double shared_bytes = 0;
    bool writes_point_size = false;
};

/// With a stage, of that stage's entry point: the one named, the only one, or "main".
Reflection reflect(const Words& words, Origin origin, std::optional<spv::ExecutionModel> stage,
                   const std::string& entry);

} // namespace transom::present
