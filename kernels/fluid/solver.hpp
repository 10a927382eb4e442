// A solver that keeps its state in its own memory, and knows nothing of a viewer.
#pragma once

#include "kernels/fluid/halo.hpp"
#include "kernels/fluid/steps.hpp"
#include "kernels/memory.hpp"

#include <optional>
#include <utility>

namespace kernels::fluid {

/// Some of the channel's rows.
struct Band {
    int first_row;
    int rows;
    /// Needed unless the band is the whole channel.
    Halo::Exchange exchange = nullptr;
};

class Solver {
public:
    /// In cells a step. The method needs flows that are far slower than its speed of sound, 0.58.
    static constexpr float inflow = 0.08f;

    Solver(transom::Stream stream, int width, int height, float radius)
        : Solver(stream, width, height, radius, {0, height}) {}

    /// Solves one band of the channel, with the same results as a solver of all of it. The solvers
    /// of all bands must be made, pulled and advanced together, with the same arguments.
    ///
    /// The obstacle starts a little off the middle, which sets off the shedding of vortices.
    Solver(transom::Stream stream, int width, int height, float radius, const Band& band)
        : stream_(stream), now_{nullptr, width, band.rows, band.first_row, height}, next_(now_),
          memory_(stream, now_.plane() * directions * 2),
          obstacle_{
              0.2f * static_cast<float>(width), 0.47f * static_cast<float>(height), radius, {}},
          goal_x_(obstacle_.x), goal_y_(obstacle_.y) {
        now_.populations = memory_.data();
        next_.populations = memory_.data() + memory_.size() / 2;
        launch(stream_, width, band.rows, Start{now_, inflow});
        if (band.rows < height) {
            halo_.emplace(stream_, width, band.exchange).update(now_);
        }
    }

    /// Makes the obstacle move towards this point, slowly enough for the fluid to follow. It stays
    /// in the channel, and clear of both ends.
    void pull_obstacle(double x, double y) {
        const float radius = obstacle_.radius;
        goal_x_ = clamped(static_cast<float>(x), 2 * radius,
                          0.85f * static_cast<float>(now_.width) - radius);
        goal_y_ = clamped(static_cast<float>(y), radius,
                          static_cast<float>(now_.channel_height) - radius);
    }

    void advance(int steps, float viscosity) {
        for (int step = 0; step < steps; ++step) {
            move_obstacle();
            const Boundaries boundaries{now_, inflow};
            launch(stream_, boundaries.cells(), 1, boundaries);
            launch(stream_, now_.width, now_.height, Collide{now_, next_, viscosity, obstacle_});
            std::swap(now_, next_);
            if (halo_) {
                halo_->update(now_);
            }
        }
    }

    /// Writes two arrays of the band's rows, each of `width`. The vorticity's unit is the inflow's
    /// speed divided by the channel's height.
    void observe(float* vorticity, Velocity* velocity) const {
        launch_blocks(
            stream_, groups_for(now_.width, Observe::columns),
            groups_for(now_.height, Observe::rows),
            Observe{now_, static_cast<float>(now_.channel_height) / inflow, vorticity, velocity});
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
    std::optional<Halo> halo_;
    Obstacle obstacle_;
    float goal_x_;
    float goal_y_;
};

} // namespace kernels::fluid
