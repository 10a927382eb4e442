#pragma once

#include "present/view/sight.hpp"

namespace transom::present {

/// One panel's camera, and the ways of moving it. Sizes and moves are in pixels.
class Rig {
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
    [[nodiscard]] glm::dvec3 up() const noexcept { return up_.value_or(glm::dvec3(0, 1, 0)); }
    [[nodiscard]] Sight sight(glm::dvec2 size) const;

    /// Whether it still frames the data by itself.
    [[nodiscard]] bool follows_data() const noexcept { return follows_; }
    /// Measured bounds have to change by a good deal, so that the picture does not shake.
    void frame(const Bounds& bounds);
    /// Frames the data again, or goes back to the pose that was set if there is nothing to frame.
    void reset();
    /// Throws, with nothing changed, for what is no camera.
    void set(const CameraOptions& options, glm::dvec2 size);

    void turn(glm::dvec2 move, glm::dvec2 size);
    void pan(glm::dvec2 move, glm::dvec2 size);
    void zoom(double notches, glm::dvec2 cursor, glm::dvec2 size);
    /// Right, up and back, in distances to the target.
    void fly(glm::dvec3 move, glm::dvec2 size);

private:
    static constexpr double first_yaw = 0.5;
    static constexpr double first_pitch = 0.6;

    /// The camera's right, up and back.
    [[nodiscard]] glm::dmat3 axes() const;
    [[nodiscard]] glm::dmat3 level_axes() const;
    [[nodiscard]] double radius() const;
    [[nodiscard]] double distance(glm::dvec2 size) const;
    [[nodiscard]] double pixels_per_unit(glm::dvec2 size) const;
    void look_from(glm::dvec3 eye);

    CameraMode mode_ = CameraMode::automatic;
    std::optional<Bounds> framed_;
    bool follows_ = true;
    glm::dvec3 target_ = {};
    /// What `set` has fixed, while the rest follows the data.
    std::optional<glm::dvec3> fixed_eye_;
    bool target_is_fixed_ = false;
    /// The eye and the target that `set` last gave.
    std::optional<std::pair<glm::dvec3, glm::dvec3>> home_;

    std::optional<glm::dvec3> up_;
    double yaw_ = first_yaw;
    double pitch_ = first_pitch;
    double field_of_view_ = 0.6;
    /// Unset: what just fits the data.
    std::optional<double> distance_;
    std::optional<double> span_;
};

} // namespace transom::present
