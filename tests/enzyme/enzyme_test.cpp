// Enzyme's derivatives against finite differences and dual numbers, on the compiler's back end.
#include "kernels/fit/splat.hpp"
#include "kernels/memory.hpp"
#include "kernels/smoke_ring.hpp"
#include "tests/kernels/main.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdio>
#include <random>

transom::Stream tested_stream() {
    return kernels::default_stream;
}

namespace {

using kernels::Buffer;
using kernels::fit::Pose;
using kernels::smoke::Ring;
constexpr transom::Stream stream = kernels::default_stream;

/// The largest difference between two series of numbers. A NaN stays.
struct Difference {
    double worst = 0;
    double largest = 0;

    void add(double found, double wanted) {
        const double error = std::abs(found - wanted);
        worst = std::isnan(error) || error > worst ? error : worst;
        largest = std::max(largest, std::abs(wanted));
    }

    void expect_within(double share, const char* name) const {
        std::printf("%s: off by at most %.1e, among values of up to %.2f\n", name, worst, largest);
        EXPECT_GT(largest, 0.5) << name;
        EXPECT_LT(worst, share * largest) << name;
    }
};

TEST(Enzyme, TheRingsGradientMatchesFiniteDifferences) {
    constexpr int side = 33; // Odd, so that rays meet the ring's axis, where sqrt has no slope.
    constexpr int pixels = side * side;
    std::mt19937 random(1);
    const auto between = [&](float low, float high) {
        return std::uniform_real_distribution<float>(low, high)(random);
    };
    // Not zeros, as a shared array's contents are unspecified.
    const Buffer<float> opacities(stream, std::vector<float>(pixels, NAN));
    const Buffer<Ring<float>> gradients(stream, std::vector<Ring<float>>(pixels, {NAN, NAN, NAN}));

    Difference opacity, radius, thickness, tilt;
    for (const int steps : {1, 2, 7, 33, 64, 64, 64, 200}) {
        const Ring<float> ring{between(0.1f, 0.7f), between(0.05f, 0.3f), between(-4, 4)};
        kernels::launch(
            stream, side, side,
            kernels::smoke::Render{opacities.data(), gradients.data(), side, steps, ring});
        const auto values = opacities.read(stream);
        const auto slopes = gradients.read(stream);
        for (int pixel = 0; pixel < pixels; ++pixel) {
            const int column = pixel % side;
            const int row = pixel / side;
            const auto moved = [&](double by_radius, double by_thickness, double by_tilt) {
                const Ring<double> exact{ring.radius + by_radius, ring.thickness + by_thickness,
                                         ring.tilt + by_tilt};
                double value = 0;
                kernels::smoke::march(&exact, (2 * column + 1.0) / side - 1,
                                      (2 * row + 1.0) / side - 1, steps, &value);
                return value;
            };
            constexpr double h = 1e-6;
            opacity.add(values[pixel], moved(0, 0, 0));
            radius.add(slopes[pixel].radius, (moved(h, 0, 0) - moved(-h, 0, 0)) / (2 * h));
            thickness.add(slopes[pixel].thickness, (moved(0, h, 0) - moved(0, -h, 0)) / (2 * h));
            tilt.add(slopes[pixel].tilt, (moved(0, 0, h) - moved(0, 0, -h)) / (2 * h));
        }
    }
    opacity.expect_within(1e-4, "opacity");
    radius.expect_within(1e-4, "d / d radius");
    thickness.expect_within(1e-4, "d / d thickness");
    tilt.expect_within(1e-4, "d / d tilt");
}

#ifndef KERNELS_GPU

void weight_at(const Pose<float>* pose, float x, float y, float* share) {
    *share = weight(ellipse_of(*pose), x, y);
}

TEST(Enzyme, TheSplatsGradientMatchesDualNumbersInBothModes) {
    using Dual = kernels::Dual<5>;
    using Member = float Pose<float>::*;
    constexpr Member members[] = {&Pose<float>::x, &Pose<float>::y, &Pose<float>::log_length,
                                  &Pose<float>::log_width, &Pose<float>::angle};
    constexpr int cases = 1000;
    std::mt19937 random(1);
    const auto between = [&](float low, float high) {
        return std::uniform_real_distribution<float>(low, high)(random);
    };

    Difference forward, reverse;
    int inside = 0;
    for (int turn = 0; turn < cases; ++turn) {
        const Pose<float> pose{between(0, 32), between(0, 32), between(-0.5f, 2), between(-0.5f, 2),
                               between(-4, 4)};
        const float x = pose.x + between(-4, 4);
        const float y = pose.y + between(-4, 4);
        const auto at = [&](int index) { return Dual::variable(pose.*members[index], index); };
        const Dual wanted = weight(ellipse_of(Pose<Dual>{at(0), at(1), at(2), at(3), at(4)}), x, y);
        inside += wanted.value > 0 ? 1 : 0;

        Pose<float> gradient{};
        float share = 0;
        float seed = 1;
        __enzyme_autodiff(reinterpret_cast<void*>(weight_at), enzyme_dup, &pose, &gradient,
                          enzyme_const, x, enzyme_const, y, enzyme_dup, &share, &seed);
        for (int index = 0; index < 5; ++index) {
            Pose<float> along{};
            along.*members[index] = 1;
            float slope = NAN;
            __enzyme_fwddiff(reinterpret_cast<void*>(weight_at), enzyme_dup, &pose, &along,
                             enzyme_const, x, enzyme_const, y, enzyme_dup, &share, &slope);
            forward.add(slope, wanted.slopes[index]);
            reverse.add(gradient.*members[index], wanted.slopes[index]);
        }
    }
    EXPECT_GT(inside, cases / 2);
    EXPECT_LT(inside, cases) << "no point lies beyond a splat's reach";
    forward.expect_within(4e-6, "forward mode");
    reverse.expect_within(4e-6, "reverse mode");
}

#endif

} // namespace
