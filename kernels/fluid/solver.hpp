// A solver that keeps its state in its own memory, and knows nothing of a viewer.
#pragma once

#include "kernels/fluid/steps.hpp"
#include "kernels/memory.hpp"

#include <utility>

namespace kernels::fluid {

class Solver {
public:
    /// In cells a step. The method needs flows that are far slower than its speed of sound, 0.58.
    static constexpr float inflow = 0.08f;

    /// The obstacle starts a little off the middle, which sets off the shedding of vortices.
    Solver(transom::Stream stream, int width, int height, float radius)
        : stream_(stream), now_{nullptr, width, height}, next_(now_),
          memory_(stream, now_.plane() * directions * 2),
          obstacle_{
              0.2f * static_cast<float>(width), 0.47f * static_cast<float>(height), radius, {}},
          goal_x_(obstacle_.x), goal_y_(obstacle_.y) {
        now_.populations = memory_.data();
        next_.populations = memory_.data() + memory_.size() / 2;
        launch(stream_, width, height, Start{now_, inflow});
    }

    /// Makes the obstacle move towards this point, slowly enough for the fluid to follow. It stays
    /// in the channel, and clear of both ends.
    void pull_obstacle(double x, double y) {
        const float radius = obstacle_.radius;
        goal_x_ = clamped(static_cast<float>(x), 2 * radius,
                          0.85f * static_cast<float>(now_.width) - radius);
        goal_y_ = clamped(static_cast<float>(y), radius, static_cast<float>(now_.height) - radius);
    }

    void advance(int steps, float viscosity) {
        for (int step = 0; step < steps; ++step) {
            move_obstacle();
            const Boundaries boundaries{now_, inflow};
            launch(stream_, boundaries.cells(), 1, boundaries);
            launch(stream_, now_.width, now_.height, Collide{now_, next_, viscosity, obstacle_});
            std::swap(now_, next_);
        }
    }

    /// Writes two arrays of `height` rows of `width`. The vorticity's unit is the inflow's speed
    /// divided by the channel's height.
    void observe(float* vorticity, Velocity* velocity) const {
        launch_blocks(stream_, groups_for(now_.width, Observe::columns),
                      groups_for(now_.height, Observe::rows),
                      Observe{now_, static_cast<float>(now_.height) / inflow, vorticity, velocity});
    }

    [[nodiscard]] const Obstacle& obstacle() const { return obstacle_; }
    [[nodiscard]] const Lattice& lattice() const { return now_; }

private:
    void move_obstacle() {
        const float dx = goal_x_ - obstacle_.x;
        const float dy = goal_y_ - obstacle_.y;
        const float share = inflow / most(std::hypot(dx, dy), 4.0f);
        Velocity& velocity = obstacle_.velocity;
        // Accelerate gradually, since a sudden start would send out a pressure wave.
        velocity.x += 0.05f * (share * dx - velocity.x);
        velocity.y += 0.05f * (share * dy - velocity.y);
        obstacle_.x += velocity.x;
        obstacle_.y += velocity.y;
    }

    transom::Stream stream_;
    Lattice now_;
    Lattice next_;
    Buffer<float> memory_;
    Obstacle obstacle_;
    float goal_x_;
    float goal_y_;
};

} // namespace kernels::fluid
