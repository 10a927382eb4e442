#include "kernels/blur.hpp"
#include "kernels/random.hpp"

#include <gtest/gtest.h>

namespace blur_test {

using namespace kernels;
using namespace kernels::blur;
using Bytes = std::vector<std::uint8_t>;

struct Size {
    int width;
    int height;
};

// Around a tile's 32 by 64, and as thin as can be.
constexpr Size sizes[] = {{1, 1}, {1, 70}, {131, 1}, {2, 3}, {32, 64}, {65, 33}, {67, 129}};

Bytes noise(Size size) {
    Random random(size.width, size.height);
    Bytes bytes(std::size_t{4} * size.width * size.height);
    for (std::uint8_t& byte : bytes) {
        byte = static_cast<std::uint8_t>(random.bits());
    }
    return bytes;
}

Bytes bytes_of(const transom::Texels<Pixel>& level) {
    return download(default_stream, reinterpret_cast<const std::uint8_t*>(level.data),
                    level.pitch * level.height);
}

/// Each channel of each texel of `size` is the rounded mean of `sample(x, y, i, j)` over `taps`.
/// That gives the index of a pixel in `from`.
template <class Sample>
Bytes means(const Bytes& from, Size size, Size taps, const Sample& sample) {
    const int count = taps.width * taps.height;
    Bytes result;
    for (int at = 0; at < size.width * size.height; ++at) {
        int sums[4] = {};
        for (int j = 0; j < taps.height; ++j) {
            for (int i = 0; i < taps.width; ++i) {
                const std::size_t pixel = sample(at % size.width, at / size.width, i, j);
                for (int channel = 0; channel < 4; ++channel) {
                    sums[channel] += from[4 * pixel + channel];
                }
            }
        }
        for (const int sum : sums) {
            result.push_back(static_cast<std::uint8_t>((2 * sum + count) / (2 * count)));
        }
    }
    return result;
}

Bytes direct_filter(const transom::Texels<Pixel>& level, int radius) {
    return means(bytes_of(level), {level.width, level.height}, {2 * radius + 1, 2 * radius + 1},
                 [&](int x, int y, int i, int j) {
                     return clamped(y + j - radius, 0, level.height - 1) * level.width +
                            clamped(x + i - radius, 0, level.width - 1);
                 });
}

TEST(Blur, EveryLevelEqualsTheDirectFilter) {
    for (const Size size : sizes) {
        const MipChain chain(default_stream, noise(size).data(), size.width, size.height);
        for (unsigned index = 0; index < chain.levels(); ++index) {
            const transom::Texels<Pixel> level = chain.level(index);
            for (const int radius : {0, 1, 7, max_radius}) {
                // With a spare row and column, which must stay zero.
                const Buffer<Pixel> memory(default_stream,
                                           (level.width + std::size_t{1}) * (level.height + 1));
                const transom::Texels<Pixel> padded =
                    texels_of(memory, level.width + 1, level.height + 1);
                chain.filter(index, radius,
                             {level.width, level.height, 0, padded.data, padded.pitch});

                const Bytes direct = direct_filter(level, radius);
                Bytes expected(padded.pitch * padded.height);
                for (int y = 0; y < level.height; ++y) {
                    std::memcpy(&expected[y * padded.pitch], &direct[y * level.pitch], level.pitch);
                }
                ASSERT_EQ(bytes_of(padded), expected)
                    << level.width << " x " << level.height << ", radius " << radius;
            }
        }
    }
}

TEST(Blur, TheWidestBoxKeepsWhiteWhite) {
    const Bytes white(std::size_t{4} * 5 * 3, 255);
    const Buffer<Pixel> memory(default_stream, white.size() / 4);
    const MipChain chain(default_stream, white.data(), 5, 3);
    chain.filter(0, max_radius, texels_of(memory, 5, 3));
    EXPECT_EQ(bytes_of(texels_of(memory, 5, 3)), white);
}

TEST(Blur, EachMipLevelIsTheAreaMeanOfTheOneBefore) {
    for (const Size size : sizes) {
        const MipChain chain(default_stream, noise(size).data(), size.width, size.height);
        EXPECT_EQ(most(size.width, size.height) >> (chain.levels() - 1), 1);
        for (unsigned index = 1; index < chain.levels(); ++index) {
            const transom::Texels<Pixel> from = chain.level(index - 1);
            const Size half = {most(from.width / 2, 1), most(from.height / 2, 1)};
            // Enlarged by the new size, the old level falls into equal blocks of its own size.
            const Bytes expected = means(
                bytes_of(from), half, {from.width, from.height}, [&](int x, int y, int i, int j) {
                    return (y * from.height + j) / half.height * from.width +
                           (x * from.width + i) / half.width;
                });
            ASSERT_EQ(bytes_of(chain.level(index)), expected) << from.width << " x " << from.height;
        }
    }
}

TEST(Blur, ATransparentColourDoesNotBleed) {
    const Bytes red_and_clear_green = {200, 0, 0, 255, 0, 255, 0, 0};
    const MipChain chain(default_stream, red_and_clear_green.data(), 2, 1);
    EXPECT_EQ(bytes_of(chain.level(1)), (Bytes{100, 0, 0, 128}));
}

TEST(Blur, RefusesARadiusOrATargetThatDoesNotFit) {
    const MipChain chain(default_stream, noise({2, 2}).data(), 2, 2);
    const Buffer<Pixel> memory(default_stream, std::size_t{4});
    EXPECT_THROW(chain.filter(0, -1, texels_of(memory, 2, 2)), std::runtime_error);
    EXPECT_THROW(chain.filter(0, max_radius + 1, texels_of(memory, 2, 2)), std::runtime_error);
    EXPECT_THROW(chain.filter(1, 0, texels_of(memory, 2, 2)), std::runtime_error);
}

} // namespace blur_test
