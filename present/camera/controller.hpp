#pragma once

#include "present/camera/view_matrices.hpp"

namespace transom::present {

/// From one set of coordinates to another, which has another unit and origin.
struct Rescaling {
    double scale = 1;
    glm::dvec3 shift = {};

    [[nodiscard]] glm::dvec3 of(glm::dvec3 place) const noexcept { return scale * place + shift; }
    [[nodiscard]] Bounds of(const Bounds& box) const noexcept {
        return {of(box.low), of(box.high)};
    }
};

/// One panel's camera, and the ways of moving it. Sizes and moves are in pixels.
///
/// The camera is a target, two angles and a distance, or a span if it is orthographic. Lengths that
/// are unset are whatever fits the data. No limit is absolute: each is relative to the data's size,
/// to a length that the program gave, or to what doubles resolve at the target.
class CameraController {
public:
    /// What the panel's layers are like.
    struct Contents {
        bool has_flat = false;
        bool has_solid = false;
        bool rows_run_down = false;
        /// Whether any has bounds that move with its data.
        bool is_measured = false;
    };

    Contents contents;
    bool takes_left_drag = true;

    [[nodiscard]] CameraMode mode() const noexcept;
    [[nodiscard]] ViewMatrices matrices(glm::dvec2 size) const;

    /// Whether it still fits itself to the data's bounds. That ends when the user or the program
    /// moves it, except that an adopted camera with no projection follows the data's depth.
    [[nodiscard]] bool follows_data() const noexcept { return follows_ || follows_depth_; }
    /// Fits the camera to `rest`, the bounds without the strays, or else to `all`. Small changes of
    /// measured bounds are ignored, so that the picture does not shake.
    void frame(const Bounds& all, const std::optional<Bounds>& rest);
    /// Whether there are strays, and the last fitting left them out.
    [[nodiscard]] bool leaves_out_strays() const noexcept { return has_strays_ && framed_rest_; }
    /// Frames the data again, or goes back to the camera that was set if there is nothing to frame.
    /// If there are strays it frames them too, unless it has just done so.
    void reset();
    /// Throws, and changes nothing, if the options describe no camera.
    void set(const CameraOptions& options, glm::dvec2 size);
    /// Takes the pose and the intrinsics of a camera that has been checked.
    void adopt(const Camera& camera, glm::dvec2 size);
    /// Adopts a camera that is part of the data, and goes on turning about what was the target.
    void look_through(const Camera& camera, glm::dvec2 size);
    /// Takes the data's own up, if the camera has been neither set nor moved.
    void suggest_up(glm::dvec3 up);
    /// Centres a cell or a point, and comes close enough to tell it from its neighbours.
    void look_at(const Bounds& place, glm::dvec2 size);
    /// Gives the same picture of a world that has been rescaled.
    void rescale(const Rescaling& change);

    void turn(glm::dvec2 move, glm::dvec2 size);
    void pan(glm::dvec2 move, glm::dvec2 size);
    void zoom(double notches, glm::dvec2 cursor, glm::dvec2 size);
    /// `move` is right, up and back, in units of the distance to the target.
    void fly(glm::dvec3 move, glm::dvec2 size);

private:
    static constexpr double first_yaw = 0.5;
    static constexpr double first_pitch = 0.6;

    /// The intrinsics of an adopted camera, for a picture of its own size.
    struct Calibration {
        glm::dvec2 focal;
        glm::dvec2 centre;
        glm::dvec2 size;
        /// How far the user has zoomed an orthographic one.
        double zoom = 1;

        /// Scaled so that its picture just fits into the middle of a panel.
        [[nodiscard]] Calibration fitted_to(glm::dvec2 panel) const;
    };

    [[nodiscard]] bool is_orthographic() const noexcept;
    [[nodiscard]] glm::dvec3 up() const noexcept { return up_.value_or(glm::dvec3(0, 1, 0)); }
    /// The camera's right, up and back.
    [[nodiscard]] glm::dmat3 axes() const;
    [[nodiscard]] glm::dmat3 level_axes() const;
    /// From the camera's directions to the world's.
    [[nodiscard]] glm::dmat3 orientation() const;
    [[nodiscard]] double radius() const;
    [[nodiscard]] double distance(glm::dvec2 size) const;
    /// From the eye to the target. Under `pan_zoom` that is far enough to see the data.
    [[nodiscard]] double eye_distance(glm::dvec2 size) const;
    [[nodiscard]] Calibration intrinsics(glm::dvec2 size) const;
    /// At the target.
    [[nodiscard]] glm::dvec2 pixels_per_unit(glm::dvec2 size) const;
    /// Keeps a distance or a span within the limits of zooming, or no further out than it is `now`.
    [[nodiscard]] double within_reach(double length, double now) const;

    void face(glm::dvec3 back);
    void look_from(glm::dvec3 eye);
    /// Multiplies how much of the world is in view at the target.
    void widen(double factor, glm::dvec2 size);
    /// Moves the target along the line of sight to where the data is.
    void find_depth();
    /// Ends following the data, as the user has moved the eye.
    void take_over() noexcept;

    /// The bounds that lengths are fitted to, and those that `frame` was last given.
    std::optional<Bounds> framed_;
    std::optional<Bounds> latest_;
    glm::dvec3 target_ = {};
    /// What `set` has fixed, while the rest follows the data.
    std::optional<glm::dvec3> fixed_eye_;
    /// The eye as it was given, until it moves. The target and the angles give it only roughly.
    std::optional<glm::dvec3> exact_eye_;
    /// The eye and the target that the program last gave.
    std::optional<std::pair<glm::dvec3, glm::dvec3>> home_;
    /// The distance or the span that the program last gave.
    std::optional<double> given_length_;

    std::optional<glm::dvec3> up_;
    double yaw_ = first_yaw;
    double pitch_ = first_pitch;
    double field_of_view_ = 0.6;
    /// While these are unset, they are whatever just fits the data.
    std::optional<double> distance_;
    std::optional<double> span_;

    /// While set, it stands in for the field of view and the span.
    std::optional<Calibration> calibration_;
    /// What an adopted view does beyond turning, such as mirroring. It applies after `axes`.
    glm::dmat3 warp_ = glm::dmat3(1);

    /// Half the diagonal of all the data, strays included.
    double whole_radius_ = 0;

    CameraMode mode_ = CameraMode::automatic;
    bool orbits_orthographically_ = false;
    bool follows_ = true;
    /// Whether `set` has fixed the target, as it can the eye.
    bool target_is_fixed_ = false;
    /// Whether the distance comes from the data, as an adopted camera with no projection has none.
    bool follows_depth_ = false;
    bool has_strays_ = false;
    bool framed_rest_ = false;
    /// Whether the user has asked for the strays, and whether the camera has been moved since.
    bool shows_strays_ = false;
    bool is_touched_ = false;
};

} // namespace transom::present
