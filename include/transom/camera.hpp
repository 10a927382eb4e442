#pragma once

#include <array>
#include <cstdint>
#include <optional>

namespace transom {

enum class Convention {
    /// The camera looks along -z with y up. Clip space has y up and z from -1 to 1. A pixel's
    /// centre is at a half.
    opengl,
    /// The camera looks along +z with y down. Clip space has y down and z from 0 to 1. A pixel's
    /// centre is at a whole number.
    opencv,
};

/// A camera at one moment. It is plain data, so a kernel can take it as an argument.
struct Camera {
    /// From the world to the camera, and from there to clip space. Column by column.
    float view[16] = {};
    float projection[16] = {};
    /// In pixels, from the top left. Under `pan_zoom`, fx and fy are pixels per unit of the world.
    float fx = 0;
    float fy = 0;
    float cx = 0;
    float cy = 0;
    int width = 0;
    int height = 0;
    /// Rises whenever any of the rest changes.
    std::uint64_t version = 0;
    /// The eye, in the world.
    float position[3] = {};
    Convention convention = Convention::opengl;
    bool orthographic = false;
};

enum class CameraMode {
    /// `pan_zoom` where all layers are 2D, and `orbit` otherwise.
    automatic,
    orbit,
    fly,
    pan_zoom,
};

/// What is unset stays as it is. With neither `position` nor `target`, it still frames the data.
struct CameraOptions {
    std::optional<std::array<float, 3>> position = std::nullopt;
    std::optional<std::array<float, 3>> target = std::nullopt;
    /// At first y. Under `pan_zoom` only y's sign counts, and over an Image it points down.
    std::optional<std::array<float, 3>> up = std::nullopt;
    /// Vertical, in degrees.
    std::optional<float> field_of_view = std::nullopt;
    std::optional<CameraMode> mode = std::nullopt;
    /// Under `pan_zoom`, how much of the world lies between the top edge and the bottom one.
    std::optional<float> span = std::nullopt;
    /// False leaves the left button to the program.
    std::optional<bool> left_drag = std::nullopt;
    int panel = 0;
};

} // namespace transom
