// What a layer asks of a Program. It is either a Shader layer, whose stages are all the user's, or
// a coloring: a user's GLSL function that is compiled into a built-in layer's fragment shader.
#pragma once

#include "present/render/build_pipeline.hpp"

#include <transom/shader.hpp>

namespace transom::present {

/// Names with this prefix belong to a built-in layer's shader, and never become parameters.
constexpr std::string_view builtin_prefix = "transom_";
/// In a coloring, the layer's specialisation constants have ids from here on, clear of the user's.
constexpr std::uint32_t first_builtin_constant = 2000;
/// The one of those constants, and the flags in it, that say that the layer's pass has depths
/// and ids, and that its picture is transparent.
constexpr std::size_t pass_flags_constant = 9;
constexpr std::uint32_t pass_has_depth_flag = 1;
constexpr std::uint32_t pass_has_ids_flag = 2;
constexpr std::uint32_t pass_is_transparent_flag = 16;

struct ProgramSpec {
    /// Makes the paths absolute, so that reloading still works if the working folder changes.
    ProgramSpec(const char* layer_kind, Shader options);

    /// An error that starts with the layer's kind and name.
    [[nodiscard]] Error error(std::string_view what) const;

    /// Whether the same builds serve both, as when only numbers differ.
    [[nodiscard]] bool builds_like(const ProgramSpec& other) const;

    const char* kind;
    Shader shader;
    Raster raster = {};
    /// The library's vertex shader, where the user gives none.
    Code builtin_vertex = {};
    /// For a coloring: the layer's fragment shader, which goes before the user's text.
    std::string prologue = {};
};

/// Runs `step`, and puts the layer's kind and name in front of any Error but a VulkanError.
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
