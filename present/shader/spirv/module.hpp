// The one way in for a user's shader: read, compile, validate, optimise, reflect.
#pragma once

#include "present/spirv/includes.hpp"
#include "present/spirv/optimise.hpp"
#include "present/spirv/reflect.hpp"

namespace transom::present {

struct Module {
    /// For messages.
    std::string name;
    Words words;
    Reflection reflection;
};

struct LoadOptions {
    /// Unset: GLSL goes by its file's extension, and no entry point is picked.
    std::optional<spv::ExecutionModel> stage = std::nullopt;
    GlslOptions glsl = {};
    Generator generator = {};
    /// GLSL that goes before the source, which then has no `#version` of its own.
    std::string prologue = {};
    /// Receives the module before the optimiser, and then each pass's result.
    std::vector<PassResult>* log = nullptr;
};

/// Every error starts with the name of the file at fault.
Module load_module(const ShaderSource& source, const LoadOptions& options, Files& files);

} // namespace transom::present
