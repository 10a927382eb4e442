#include "kernels/flame/renderer.hpp"

#include <gtest/gtest.h>

#include <complex>
#include <cstring>
#include <set>

namespace flame_test {

using namespace kernels;
using namespace kernels::flame;

constexpr int side = 512;
constexpr float zoom = 160;
constexpr Window window = {side, side, zoom, side / 2.0f, side / 2.0f};

float first_value(const char* /*name*/, float first, float /*least*/, float /*most*/) {
    return first;
}

template <class Operator>
std::vector<Density> render(const System<Operator>& system, int rounds, int seed = 1) {
    const Buffer<Density> density(default_stream, std::size_t{side} * side);
    Renderer renderer(default_stream, 8, seed);
    renderer.restart(window);
    for (int round = 0; round < rounds; ++round) {
        renderer.accumulate(system, density.data(), density.data());
    }
    return density.read(default_stream);
}

bool same(const std::vector<Density>& a, const std::vector<Density>& b) {
    return std::equal(a.begin(), a.end(), b.begin(), [](const Density& p, const Density& q) {
        return p.x == q.x && p.y == q.y && p.z == q.z && p.w == q.w;
    });
}

double box_counting_dimension(const std::vector<Density>& picture) {
    const auto boxes = [&](int size) {
        std::set<int> hit;
        for (int pixel = 0; pixel < side * side; ++pixel) {
            if (picture[pixel].w > 0) {
                hit.insert(pixel / side / size * side + pixel % side / size);
            }
        }
        return static_cast<double>(hit.size());
    };
    return std::log(boxes(1) / boxes(16)) / std::log(16);
}

/// The share of all visits that fell where `inside(x, y)`, in the framed plane.
template <class Inside>
double share(const std::vector<Density>& picture, Inside inside) {
    double sum = 0;
    for (int row = 0; row < side; ++row) {
        for (int column = 0; column < side; ++column) {
            const bool counts =
                inside((column + 0.5 - window.left) / zoom, (window.top - (row + 0.5)) / zoom);
            sum += counts ? picture[row * side + column].w : 0;
        }
    }
    return sum / (zoom * zoom);
}

TEST(Flame, SierpinskiHasItsDimensionAndAnEmptyCentre) {
    const std::vector<Density> picture = render(Sierpinski{}(first_value), 4);
    EXPECT_NEAR(box_counting_dimension(picture), std::log(3) / std::log(2), 0.05);
    // The hole's inscribed circle has a radius of a quarter, before framing.
    const auto within = [](double radius) {
        return [=](double x, double y) { return std::hypot(0.65 * x, 0.65 * y + 0.25) < radius; };
    };
    EXPECT_EQ(share(picture, within(0.24)), 0);
    EXPECT_GT(share(picture, within(0.28)), 0);
    EXPECT_NEAR(share(picture, within(2)), 1, 1e-4);
}

TEST(Flame, AParameterChangesTheAttractor) {
    const auto thinner = [](const char* name, float first, float /*least*/, float /*most*/) {
        return std::strcmp(name, "ratio") == 0 ? 0.4f : first;
    };
    EXPECT_NEAR(box_counting_dimension(render(Sierpinski{}(thinner), 1)),
                std::log(3) / std::log(2.5), 0.07);
}

TEST(Flame, FunctionsAreChosenByWeightAndLeaveTheirColour) {
    const auto step = hutchinson(weigh(3, chain(similarity(0.3f, 0, -0.7f, 0), Tint{1, 0, 0, 1})),
                                 weigh(0, similarity(0, 0, 0, 1)),
                                 weigh(1, chain(similarity(0.3f, 0, 0.7f, 0), Tint{0, 0, 1, 1})));
    const std::vector<Density> picture = render(framed(step, 0, 0, 1), 8);
    EXPECT_NEAR(share(picture, [](double x, double /*y*/) { return x < 0; }), 0.75, 0.01);
    EXPECT_EQ(share(picture, [](double /*x*/, double y) { return y > 0.1; }), 0);
    for (int pixel = 0; pixel < side * side; ++pixel) {
        const Density& at = picture[pixel];
        ASSERT_NEAR(pixel % side < side / 2 ? at.x : at.z, at.w, 1e-5 * at.w);
        ASSERT_EQ(at.y, 0);
    }
}

TEST(Flame, ASeedRepeatsAndAnotherDoesNot) {
    const auto system = flame::Flame{}(first_value);
    const std::vector<Density> picture = render(system, 2);
    EXPECT_TRUE(same(render(system, 2), picture));
    EXPECT_FALSE(same(render(system, 2, 5), picture));
}

TEST(Flame, RestartingForgetsWhatWasDrawn) {
    const Buffer<Density> density(default_stream, std::size_t{side} * side);
    Renderer renderer(default_stream, 8, 1);
    renderer.restart({100, 100, 30, 50, 50});
    renderer.accumulate(Fern{}(first_value), density.data(), density.data());
    renderer.restart(window);
    renderer.accumulate(Sierpinski{}(first_value), density.data(), density.data());
    EXPECT_TRUE(same(density.read(default_stream), render(Sierpinski{}(first_value), 1)));
}

TEST(Flame, WalkersThatFlyOffStartAgain) {
    const auto step = hutchinson(weigh(200, similarity(0.5f, 0, 0.1f, 0.1f)),
                                 weigh(1, similarity(1e38f, 0, 1e38f, 0)));
    // A walker is drawn if its last 80 steps were all of the first kind.
    EXPECT_NEAR(share(render(framed(step, 0, 0, 1), 16), [](double, double) { return true; }),
                std::pow(200.0 / 201, Walkers::settling), 0.05);
}

TEST(Flame, VariationsAgreeWithTheirComplexForms) {
    using Complex = std::complex<double>;
    Random random(3, 0);
    for (int trial = 0; trial < 200; ++trial) {
        const Point p = {6 * random.uniform() - 3, 6 * random.uniform() - 3, 0, 0, 0, 0.7f};
        const Complex z(p.x, p.y);
        const auto miss = [&](auto function, Complex expected) {
            return std::abs(Complex(function(p).x, function(p).y) - expected);
        };
        EXPECT_LT(miss(Sinusoidal{}, {std::sin(z.real()), std::sin(z.imag())}), 2e-5);
        EXPECT_LT(miss(Spherical{}, 1.0 / std::conj(z)), 1e-5);
        EXPECT_LT(miss(Swirl{0.5f}, z * std::polar(1.0, 0.5 * std::norm(z))), 1e-4);
        EXPECT_LT(miss(Horseshoe{}, std::polar(std::abs(z), 2 * std::arg(z))), 1e-5);
        EXPECT_LT(miss(Julia{}, std::sqrt(z)), 1e-3);
        EXPECT_LT(miss(sum(weigh(2, Bubble{}), weigh(3, Eyefish{}), weigh(1, Linear{})),
                       z * (8 / (std::norm(z) + 4) + 6 / (std::abs(z) + 1) + 1)),
                  1e-5);
    }
}

} // namespace flame_test
