#include "kernels/fit/fitter.hpp"

#include <gtest/gtest.h>

namespace fit_test {

using namespace kernels;
using namespace kernels::fit;

/// A Splat's numbers, precise enough for finite differences.
struct Exact {
    double numbers[splat_size];
};

Exact exact(const Splat& splat) {
    Exact result{};
    for (int index = 0; index < splat_size; ++index) {
        result.numbers[index] = splat.numbers[index];
    }
    return result;
}

/// The splat function anew, by way of the covariance matrix.
double gaussian(const Exact& splat, double x, double y) {
    const double* n = splat.numbers;
    const double length = std::exp(2 * n[2]);
    const double width = std::exp(2 * n[3]);
    const double xx = (length + width + (length - width) * std::cos(2 * n[4])) / 2;
    const double yy = length + width - xx;
    const double xy = (length - width) * std::sin(2 * n[4]) / 2;
    x -= n[0];
    y -= n[1];
    const double squared = (yy * x * x - 2 * xy * x * y + xx * y * y) / (length * width);
    return most(std::exp(-squared / 2) - std::exp(-4.5), 0.0);
}

/// Every splat at every pixel, less the target: three numbers a pixel.
std::vector<double> direct_residuals(Canvas canvas, const std::vector<Rgb>& target,
                                     const std::vector<Exact>& splats) {
    std::vector<double> residuals;
    for (int y = 0; y < canvas.height; ++y) {
        for (int x = 0; x < canvas.width; ++x) {
            const Rgb wanted = target[y * canvas.width + x];
            double sums[3] = {-wanted.red, -wanted.green, -wanted.blue};
            for (const Exact& splat : splats) {
                const double share = gaussian(splat, x, y);
                for (int channel = 0; channel < 3; ++channel) {
                    sums[channel] += share * splat.numbers[pose_size + channel];
                }
            }
            residuals.insert(residuals.end(), sums, sums + 3);
        }
    }
    return residuals;
}

double sum_of_squares(const std::vector<double>& values) {
    double sum = 0;
    for (const double value : values) {
        sum += value * value;
    }
    return sum;
}

template <class Function>
double slope_at(double& variable, const Function& function) {
    constexpr double step = 1e-6;
    const double middle = variable;
    variable = middle + step;
    const double above = function();
    variable = middle - step;
    const double below = function();
    variable = middle;
    return (above - below) / (2 * step);
}

/// Thin and round, and some partly or wholly off the canvas.
std::vector<Splat> random_splats(Canvas canvas, int count) {
    Random random(7, count);
    const auto between = [&](float low, float high) {
        return low + (high - low) * random.uniform();
    };
    std::vector<Splat> splats(count);
    for (Splat& splat : splats) {
        splat = {{between(-6, static_cast<float>(canvas.width + 6)),
                  between(-6, static_cast<float>(canvas.height + 6)), between(-1, 2),
                  between(-1, 2), between(-4, 4), between(-1, 1), between(-1, 1), between(-1, 1)}};
    }
    return splats;
}

std::vector<Exact> exact(const std::vector<Splat>& splats) {
    std::vector<Exact> result;
    result.reserve(splats.size());
    for (const Splat& splat : splats) {
        result.push_back(exact(splat));
    }
    return result;
}

/// Ramps, and a slanted edge.
std::vector<Rgb> pattern(Canvas canvas) {
    std::vector<Rgb> pixels;
    for (int y = 0; y < canvas.height; ++y) {
        for (int x = 0; x < canvas.width; ++x) {
            pixels.push_back({static_cast<float>(x) / static_cast<float>(canvas.width),
                              static_cast<float>(y) / static_cast<float>(canvas.height),
                              x > 2 * y ? 1.0f : 0.1f});
        }
    }
    return pixels;
}

TEST(Dual, DifferentiatesEachOperation) {
    const auto function = [](auto a, auto b) {
        using std::cos, std::exp, std::log, std::sin, std::sqrt;
        return (2 - a) * sin(b * 3) / sqrt(1 + a * a) - exp(-b) + 4 * log(b + 2) * cos(a - 1);
    };
    double a = 0.75;
    double b = -0.25;
    const Dual<2> result = function(Dual<2>::variable(0.75f, 0), Dual<2>::variable(-0.25f, 1));
    EXPECT_NEAR(result.value, function(a, b), 1e-5);
    EXPECT_NEAR(result.slopes[0], slope_at(a, [&] { return function(a, b); }), 1e-5);
    EXPECT_NEAR(result.slopes[1], slope_at(b, [&] { return function(a, b); }), 1e-5);
}

struct Differentiate {
    const Splat* splats;
    Dual<pose_size>* weights;
    KERNEL_FUNCTION void operator()(int index, int /*row*/) const {
        weights[index] = weight(ellipse_of(splats[index].variables()), 0.5f, 1);
    }
};

TEST(Fit, TheSplatsGradientMatchesFiniteDifferences) {
    constexpr int count = 500;
    const std::vector<Splat> splats = random_splats({1, 1}, count);
    const Buffer<Splat> input(default_stream, splats);
    const Buffer<Dual<pose_size>> output(default_stream, count);
    launch(default_stream, count, 1, Differentiate{input.data(), output.data()});
    const auto weights = output.read(default_stream);
    int inside = 0;
    for (int index = 0; index < count; ++index) {
        Exact splat = exact(splats[index]);
        const auto reference = [&] { return gaussian(splat, 0.5, 1); };
        inside += reference() > 0 ? 1 : 0;
        ASSERT_NEAR(weights[index].value, reference(), 1e-5) << index;
        for (int at = 0; at < pose_size; ++at) {
            ASSERT_NEAR(weights[index].slopes[at], slope_at(splat.numbers[at], reference), 5e-5)
                << index << ", " << at;
        }
    }
    EXPECT_GT(inside, 100);
    EXPECT_LT(inside, count - 100);
}

TEST(Fit, TilesRenderWhatADirectSumDoes) {
    // The last puts thousands into each tile, and has more words in a bin than a block has threads.
    for (const auto& [canvas, count] :
         {std::pair(Canvas{1, 1}, 9), {{1, 40}, 33}, {{70, 37}, 100}, {{18, 5}, 9000}}) {
        const std::vector<Rgb> target = pattern(canvas);
        const std::vector<Splat> splats = random_splats(canvas, count);
        const std::vector<double> expected = direct_residuals(canvas, target, exact(splats));
        Fitter fitter(default_stream, canvas, target, splats);
        const double* wanted = expected.data();
        for (const Rgb& pixel : fitter.residuals().read(default_stream)) {
            for (const float channel : {pixel.red, pixel.green, pixel.blue}) {
                ASSERT_NEAR(channel, *wanted++, 3e-4) << count;
            }
        }
        const double loss = sum_of_squares(expected) / (3 * canvas.pixels());
        EXPECT_NEAR(fitter.take_losses().at(0), loss, 1e-4 * loss) << count;
    }
}

TEST(Fit, TheLossGradientMatchesFiniteDifferences) {
    const Canvas canvas{35, 18};
    const std::vector<Rgb> target = pattern(canvas);
    const std::vector<Splat> splats = random_splats(canvas, 16);
    Fitter fitter(default_stream, canvas, target, splats);
    fitter.step();
    const std::vector<Splat> gradients = fitter.gradients().read(default_stream);
    std::vector<Exact> moved = exact(splats);
    const auto loss = [&] { return sum_of_squares(direct_residuals(canvas, target, moved)); };
    for (std::size_t index = 0; index < splats.size(); ++index) {
        for (int at = 0; at < splat_size; ++at) {
            const double expected = slope_at(moved[index].numbers[at], loss);
            EXPECT_NEAR(gradients[index].numbers[at], expected, 1e-3 + 1e-4 * std::abs(expected))
                << index << ", " << at;
        }
    }
}

TEST(Fit, LearnsAndRepeatsBitForBit) {
    const auto learn = [](Canvas canvas, int count, int seed) {
        const std::vector<Rgb> target = pattern(canvas);
        Fitter fitter(default_stream, canvas, target, scatter(canvas, target, count, seed));
        const double before = fitter.psnr();
        while (fitter.steps() < 40) {
            fitter.step();
        }
        EXPECT_GT(fitter.psnr(), before + 6) << canvas.width;
        return fitter.take_losses();
    };
    const std::vector<float> losses = learn({40, 24}, 80, 1);
    EXPECT_EQ(learn({40, 24}, 80, 1), losses);
    EXPECT_NE(learn({40, 24}, 80, 2), losses);
    learn({1, 50}, 10, 1);
}

TEST(Fit, KeepsEveryLossHoweverSeldomTheyAreRead) {
    const Canvas canvas{4, 4};
    const std::vector<Rgb> target = pattern(canvas);
    Fitter seldom(default_stream, canvas, target, scatter(canvas, target, 1, 1));
    Fitter often(default_stream, canvas, target, scatter(canvas, target, 1, 1));
    std::vector<float> losses = often.take_losses();
    while (often.steps() < 1030) {
        seldom.step();
        often.step();
        losses.push_back(often.take_losses().at(0));
    }
    EXPECT_EQ(seldom.take_losses(), losses);
}

TEST(Fit, PutsAlphaOverGrey) {
    const std::vector<Rgb> pixels = over_grey({255, 0, 51, 255, 255, 0, 9, 0, 255, 0, 0, 51});
    EXPECT_FLOAT_EQ(pixels.at(0).blue, 0.2f);
    EXPECT_FLOAT_EQ(pixels.at(1).red, 128.0f / 255);
    EXPECT_FLOAT_EQ(pixels.at(2).red, 0.2f + 0.8f * 128 / 255);
}

} // namespace fit_test
