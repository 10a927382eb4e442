// The chaos game: walkers jump by randomly chosen functions, and a histogram counts their visits.
#pragma once

#include "kernels/flame/functions.hpp"
#include "kernels/launch.hpp"
#include "kernels/random.hpp"

#include <cstddef>
#include <cstdint>

namespace kernels::flame {

/// A pixel's four sums for one launch. They are packed into two 64-bit words, so that a visit takes
/// two integer atomics, whose order does not matter.
struct Bin {
    unsigned long long red_green;
    unsigned long long blue_visits;
};

/// A block's walkers.
struct Walkers {
    static constexpr int count = 512;
    /// Steps before a new walker is so near the attractor that it may be drawn.
    static constexpr int settling = 80;

    float x[count], y[count], red[count], green[count], blue[count];
    int age[count];

    KERNEL_FUNCTION void put(int index, Point point, int steps) {
        x[index] = point.x;
        y[index] = point.y;
        red[index] = point.red;
        green[index] = point.green;
        blue[index] = point.blue;
        age[index] = steps;
    }
    [[nodiscard]] KERNEL_FUNCTION Point get(int index, float chance = 0) const {
        return {x[index], y[index], red[index], green[index], blue[index], chance};
    }
};

/// If each walker chose its own function, a warp would diverge and run all of them in every step.
/// So a team of threads makes one choice, and between steps the walkers are shuffled into new
/// teams.
template <class Operator>
struct Chaos {
    static constexpr int threads = Walkers::count;
    static constexpr int team = 64;
    /// For each walker in one launch. With at most 512 blocks, no sum in a `Bin` can overflow.
    static constexpr int visits = 64;
    static constexpr int most_blocks = 512;

    struct Shared {
        Walkers waiting;
        Walkers landed;
    };

    Operator step;
    Affine to_pixels;
    Walkers* walkers;
    Bin* bins;
    int width;
    int height;
    std::uint64_t seed;
    /// How many launches came before this one. The first starts new walkers.
    std::uint64_t round;

    KERNEL_FUNCTION void operator()(Block<threads> block, Shared& shared) const {
        Walkers& own = walkers[block.x];
        Random random(seed, round * most_blocks + block.x);
        const std::uint64_t start = random.bits();
        block.phase([&](int thread) {
            shared.waiting.put(thread, round == 0 ? newborn(start, thread) : own.get(thread),
                               round == 0 ? 0 : own.age[thread]);
        });
        for (int turn = round == 0 ? -Walkers::settling : 0; turn < visits; ++turn) {
            const std::uint64_t dice = random.bits();
            block.template phase_in_teams<team>([&](Team<team> team) {
                const float draw = Random(dice, team.index).uniform() * step.total_weight();
                step.choose(draw, [&](const auto& function) {
                    team.each([&](int thread) {
                        const Point point = shared.waiting.get(thread, chance(dice, thread));
                        shared.landed.put(thread, function(point), shared.waiting.age[thread]);
                    });
                });
            });
            block.phase([&](int thread) {
                const Point point = shared.landed.get(thread);
                const int age = shared.landed.age[thread];
                const bool lost = !(fabsf(point.x) + fabsf(point.y) < 1e12f);
                if (age == Walkers::settling && !lost) {
                    visit(point);
                }
                // An odd stride is a permutation, and has no bank conflicts.
                const int seat = (thread * 73 + static_cast<int>(dice >> 55U)) % threads;
                shared.waiting.put(seat, lost ? newborn(dice, thread) : point,
                                   lost ? 0 : least(age + 1, int{Walkers::settling}));
            });
        }
        block.phase([&](int thread) {
            own.put(thread, shared.waiting.get(thread), shared.waiting.age[thread]);
        });
    }

private:
    KERNEL_FUNCTION static Point newborn(std::uint64_t dice, int thread) {
        Random random(dice, threads + thread);
        return {2 * random.uniform() - 1, 2 * random.uniform() - 1, 1, 1, 1, 0};
    }

    /// A random number from 0 to 1. It uses 32-bit arithmetic, which the host can vectorise.
    KERNEL_FUNCTION static float chance(std::uint64_t dice, int thread) {
        auto bits = (static_cast<std::uint32_t>(dice) + thread) * 0x9e3779b9U;
        bits = (bits ^ bits >> 16U) * 0x85ebca6bU;
        return static_cast<float>(static_cast<int>(bits >> 8U)) * 0x1p-24f;
    }

    KERNEL_FUNCTION static unsigned long long level(float share) {
        return static_cast<unsigned>(clamped(share, 0.0f, 1.0f) * 255);
    }

    KERNEL_FUNCTION void visit(Point point) const {
        const Point pixel = to_pixels(point);
        if (pixel.x >= 0 && pixel.x < static_cast<float>(width) && pixel.y >= 0 &&
            pixel.y < static_cast<float>(height)) {
            Bin& bin =
                bins[static_cast<std::ptrdiff_t>(pixel.y) * width + static_cast<int>(pixel.x)];
            atomic_add(&bin.red_green, level(point.red) << 32U | level(point.green));
            atomic_add(&bin.blue_visits, level(point.blue) << 32U | 1U);
        }
    }
};

/// A pixel's share of all visits, divided by its area in the plane, so that neither running longer
/// nor zooming changes it. That is `w`; `x`, `y` and `z` are weighted by the walkers' colours.
struct Density {
    float x, y, z, w;
};

/// Folds one launch's histogram into the mean of those before it, and empties it.
struct Accumulate {
    Bin* bins;
    /// Not read in the first round.
    const Density* before;
    Density* after;
    int width;
    /// The density of one visit.
    float unit;
    std::uint64_t round;

    KERNEL_FUNCTION void operator()(int x, int y) const {
        const std::ptrdiff_t pixel = std::ptrdiff_t{y} * width + x;
        const Bin bin = bins[pixel];
        bins[pixel] = {};
        const Density old = round == 0 ? Density{} : before[pixel];
        const float share = 1 / static_cast<float>(round + 1);
        const auto mean = [&](float was, unsigned long long sum, float each) {
            return was + share * (static_cast<float>(static_cast<unsigned>(sum)) * each - was);
        };
        after[pixel] = {
            mean(old.x, bin.red_green >> 32U, unit / 255), mean(old.y, bin.red_green, unit / 255),
            mean(old.z, bin.blue_visits >> 32U, unit / 255), mean(old.w, bin.blue_visits, unit)};
    }
};

} // namespace kernels::flame
