// Loads a user's shader. Every module that the user supplies comes through `load_module`:
//
//  1. Read the file, through a FileTracker, so that a later edit is noticed.
//  2. For GLSL, check that it is not too large to compile (macros.hpp, glsl_limits.hpp), and
//     compile it (glsl.hpp).
//  3. Check the SPIR-V's framing (spirv_words.hpp) and size (module_limits.hpp), and validate it
//     (validate.hpp). Drivers may crash on an invalid module, and hang on a huge one.
//  4. Optimise it (optimise.hpp), and validate the result.
//  5. Reflect its interface (reflect.hpp).
//
// None of this needs a device. present/shader/program/program.hpp tells how modules then become
// pipelines.
#pragma once

#include "present/shader/spirv/optimise.hpp"
#include "present/shader/spirv/reflect.hpp"
#include "present/shader/spirv/translation_unit.hpp"

namespace transom::present {

struct Module {
    /// For messages.
    std::string name;
    Words words;
    Reflection reflection;
};

struct LoadOptions {
    /// If unset, the stage of GLSL comes from its file's extension, and no entry point is chosen.
    std::optional<spv::ExecutionModel> stage = std::nullopt;
    GlslOptions glsl = {};
    IncludeGenerator generator = {};
    /// GLSL that is compiled in front of the source, which must then have no `#version` of its own.
    std::string prologue = {};
    /// Receives the module before the optimiser, and then each pass's result.
    std::vector<PassResult>* log = nullptr;
};

/// Every error starts with the name of the file at fault.
Module load_module(const ShaderSource& source, const LoadOptions& options, FileTracker& files);

} // namespace transom::present
