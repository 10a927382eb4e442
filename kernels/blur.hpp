// A mip chain, and a separable box filter on each of its levels.
//
// Sums are integers and are rounded once, so every back end gives exactly the direct filter's
// bytes.
#pragma once

#include "kernels/launch.hpp"
#include "kernels/memory.hpp"

#include <transom/texels.hpp>

#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

namespace kernels::blur {

constexpr int max_radius = 32;

/// Red, green, blue and alpha, aligned so that a thread moves them in one access.
template <class T>
struct alignas(4 * sizeof(T)) Channels {
    T x, y, z, w;
};

/// Premultiplied by alpha, so that filtering does not spread the colour of transparent pixels.
using Pixel = Channels<std::uint8_t>;
/// The sum of the pixels under the box along one axis.
using LineSum = Channels<std::uint16_t>;
static_assert((2 * max_radius + 1) * 255 <= UINT16_MAX);

template <class Sum, class T>
KERNEL_FUNCTION void accumulate(Channels<Sum>& sum, const Channels<T>& value, Sum weight) {
    sum.x += weight * value.x;
    sum.y += weight * value.y;
    sum.z += weight * value.z;
    sum.w += weight * value.w;
}

/// Views an unpadded buffer as Texels, so that kernels treat it like a level of a shared texture.
template <class T>
transom::Texels<T> texels_of(const Buffer<T>& buffer, int width, int height) {
    return {width, height, 0, buffer.data(), sizeof(T) * width};
}

/// Converts straight alpha to premultiplied, in place.
struct Premultiply {
    transom::Texels<Pixel> pixels;

    KERNEL_FUNCTION void operator()(int x, int y) const {
        const Pixel old = pixels.load(x, y);
        const auto faded = [&](int value) {
            return static_cast<std::uint8_t>((value * old.w + 127) / 255);
        };
        pixels.store(x, y, {faded(old.x), faded(old.y), faded(old.z), old.w});
    }
};

/// Makes the next mip level. A texel is the mean of the area that it covers, which along an odd
/// side is parts of three texels: taking two would drop the last, and shift the picture.
struct Halve {
    transom::Texels<Pixel> from;
    transom::Texels<Pixel> to;

    /// How much of an old texel lies under a new one, in units of 1 / `new_size`.
    KERNEL_FUNCTION static long long overlap(int old, int old_size, int index, int new_size) {
        return least((old + 1LL) * new_size, (index + 1LL) * old_size) -
               most(1LL * old * new_size, 1LL * index * old_size);
    }

    KERNEL_FUNCTION void operator()(int x, int y) const {
        Channels<long long> sum = {};
        for (int row = 2 * y; row < least(2 * y + 3, from.height); ++row) {
            for (int column = 2 * x; column < least(2 * x + 3, from.width); ++column) {
                accumulate(sum, from.load(column, row),
                           overlap(row, from.height, y, to.height) *
                               overlap(column, from.width, x, to.width));
            }
        }
        const long long area = 1LL * from.width * from.height;
        const auto mean = [&](long long total) {
            return static_cast<std::uint8_t>((total + area / 2) / area);
        };
        to.store(x, y, {mean(sum.x), mean(sum.y), mean(sum.z), mean(sum.w)});
    }
};

/// Sums a box down each column, with the edges repeated, and writes the result transposed. Running
/// it twice filters both axes, and a warp reads and writes along rows both times. The box slides,
/// so a larger radius costs little more.
template <class In, class Out>
struct BoxAndTranspose {
    /// A block's tile of `from`, and the rows of it that one thread slides over.
    static constexpr int columns = 32;
    static constexpr int rows = 64;
    static constexpr int run = 16;
    static constexpr int threads = columns * rows / run;

    struct Shared {
        Channels<In> tile[rows + 2 * max_radius][columns];
        /// Padded, so that the threads of a warp write to different banks.
        Channels<Out> turned[columns][rows + 1];
    };

    transom::Texels<Channels<In>> from;
    transom::Texels<Channels<Out>> to;
    int radius;
    /// Applied to each sum before it is rounded.
    float scale;

    KERNEL_FUNCTION void operator()(Block<threads> block, Shared& shared) const {
        const int left = block.x * columns;
        const int top = block.y * rows;
        block.phase([&](int thread) {
            const int column = thread % columns;
            const int x = least(left + column, from.width - 1);
            for (int row = thread / columns; row < rows + 2 * radius; row += threads / columns) {
                shared.tile[row][column] =
                    from.load(x, clamped(top + row - radius, 0, from.height - 1));
            }
        });
        block.phase([&](int thread) {
            const int column = thread % columns;
            const int first = thread / columns * run;
            Channels<int> sum = {};
            for (int row = first; row < first + 2 * radius; ++row) {
                accumulate(sum, shared.tile[row][column], 1);
            }
            for (int row = first; row < first + run; ++row) {
                accumulate(sum, shared.tile[row + 2 * radius][column], 1);
                shared.turned[column][row] = {scaled(sum.x), scaled(sum.y), scaled(sum.z),
                                              scaled(sum.w)};
                accumulate(sum, shared.tile[row][column], -1);
            }
        });
        block.phase([&](int thread) {
            const int row = thread % rows;
            for (int column = thread / rows; column < columns; column += threads / rows) {
                if (top + row < to.width && left + column < to.height) {
                    to.store(top + row, left + column, shared.turned[column][row]);
                }
            }
        });
    }

    // Floats round this exactly: a box's area is odd, so a mean is never within 1 / 8450 of a tie.
    [[nodiscard]] KERNEL_FUNCTION Out scaled(int sum) const {
        // NOLINTNEXTLINE(bugprone-incorrect-roundings): no sum is negative.
        return static_cast<Out>(static_cast<int>(static_cast<float>(sum) * scale + 0.5f));
    }

    void launch(transom::Stream stream) const {
        launch_blocks(stream, groups_for(from.width, columns), groups_for(from.height, rows),
                      *this);
    }
};

/// A picture's whole mip chain, unfiltered, on the device. Its levels have Vulkan's sizes.
class MipChain {
public:
    /// `rgba` is in host memory: four bytes a pixel, with straight alpha.
    MipChain(transom::Stream stream, const std::uint8_t* rgba, int width, int height)
        : stream_(stream), width_(width), height_(height),
          sums_(stream, std::size_t{1} * width * height) {
        levels_.emplace_back(stream, sums_.size());
        copy_now(stream, levels_[0].data(), reinterpret_cast<const Pixel*>(rgba), sums_.size());
        launch(stream, width, height, Premultiply{level(0)});
        for (unsigned next = 1; most(width, height) >> next > 0; ++next) {
            levels_.emplace_back(stream, std::size_t{1} * side(width, next) * side(height, next));
            const Halve halve{level(next - 1), level(next)};
            launch(stream, halve.to.width, halve.to.height, halve);
        }
    }

    [[nodiscard]] unsigned levels() const { return static_cast<unsigned>(levels_.size()); }

    [[nodiscard]] transom::Texels<Pixel> level(unsigned index) const {
        return texels_of(levels_.at(index), side(width_, index), side(height_, index));
    }

    /// Enqueues filtering a level into `to`, which has its size. The radius is in that level's
    /// texels, and is at most `max_radius`.
    void filter(unsigned index, int radius, const transom::Texels<Pixel>& to) const {
        const transom::Texels<Pixel> from = level(index);
        if (radius < 0 || radius > max_radius) {
            throw std::runtime_error("blur: a radius of " + std::to_string(radius) +
                                     " is not from 0 to " + std::to_string(max_radius));
        }
        if (to.width != from.width || to.height != from.height) {
            throw std::runtime_error("blur: the target has not the size of level " +
                                     std::to_string(index));
        }
        const transom::Texels<LineSum> turned = texels_of(sums_, from.height, from.width);
        const auto box = static_cast<float>(2 * radius + 1);
        BoxAndTranspose<std::uint8_t, std::uint16_t>{from, turned, radius, 1}.launch(stream_);
        BoxAndTranspose<std::uint16_t, std::uint8_t>{turned, to, radius, 1 / (box * box)}.launch(
            stream_);
    }

private:
    static int side(int full, unsigned index) { return most(full >> index, 1); }

    transom::Stream stream_;
    int width_;
    int height_;
    Buffer<LineSum> sums_;
    std::vector<Buffer<Pixel>> levels_;
};

} // namespace kernels::blur
