#pragma once

#include <transom/coordinates.hpp>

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
///
/// The members that end in 64 are the same numbers in double precision. Fill in or change either
/// kind: the library takes the one that you changed, and the float if you made them disagree.
struct Camera {
    /// From the world to the camera, and from there to clip space. Column by column.
    float view[16] = {};
    float projection[16] = {};
    /// In pixels, from the top left. If `orthographic`, fx and fy are pixels per unit of the world.
    float fx = 0;
    float fy = 0;
    float cx = 0;
    float cy = 0;
    int width = 0;
    int height = 0;
    /// Rises whenever any of the rest changes.
    std::uint64_t version = 0;
    /// The eye, in the world. It follows from the view, so changing it alone does nothing.
    float position[3] = {};
    Convention convention = Convention::opengl;
    bool orthographic = false;

    double view64[16] = {};
    double projection64[16] = {};
    double fx64 = 0;
    double fy64 = 0;
    double cx64 = 0;
    double cy64 = 0;
    double position64[3] = {};
    /// Leave it alone. It has the floats as the viewer gave them, which tells what was changed.
    float reported[36] = {};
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
    std::optional<Coordinates> position = std::nullopt;
    std::optional<Coordinates> target = std::nullopt;
    /// At first y. Under `pan_zoom` only y's sign counts, and over an Image it points down.
    std::optional<Coordinates> up = std::nullopt;
    /// Vertical, in degrees.
    std::optional<float> field_of_view = std::nullopt;
    std::optional<CameraMode> mode = std::nullopt;
    /// If orthographic, how much of the world lies between the top edge and the bottom one.
    std::optional<double> span = std::nullopt;
    /// False leaves the left button to the program.
    std::optional<bool> left_drag = std::nullopt;
    int panel = 0;
};

} // namespace transom
