// A program is a layer's use of a user's shaders. Each load of its files gives an Interface, which
// says what feeds each part of them, and a Build, which has the pipelines. Program keeps the newest
// good build and the parameters' values, Reloader follows the files, and Feeder binds a frame.
#pragma once

#include "present/spirv/build_pipeline.hpp"

#include <transom/shader.hpp>

namespace transom::present {

/// Names that start so belong to a built-in layer's own shader, and are no parameters.
constexpr std::string_view own_prefix = "transom_";
/// In a coloring, the layer's specialisation constants are numbered from here.
constexpr std::uint32_t first_own_constant = 2000;

struct ProgramSpec {
    /// Anchors its paths, so that reloading does not depend on the working folder.
    ProgramSpec(const char* layer_kind, Shader options);

    /// An error that starts with the layer's kind and name.
    [[nodiscard]] Error error(std::string_view what) const;

    const char* kind;
    Shader shader;
    Raster raster = {};
    /// The library's vertex shader, where the user gives none.
    Code own_vertex = {};
    /// For a coloring: the layer's fragment shader, which goes before the user's text.
    std::string prologue = {};
};

/// Names the layer in what `step` throws, unless the trouble is the device's.
template <class Step>
auto in_layer(const ProgramSpec& spec, Step step) {
    try {
        return step();
    } catch (const interop::VulkanError&) {
        throw;
    } catch (const Error& error) {
        throw spec.error(error.what());
    }
}

} // namespace transom::present
