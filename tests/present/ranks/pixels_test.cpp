// The plain logic by which ranks put their pixels together.
#include "present/ranks/pixel_band.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

namespace transom::present {
namespace {

using Numbers = std::vector<std::uint32_t>;

struct Composited {
    Numbers pixels;
    Numbers depths;
};

/// As the ranks do it, but one after the other. Each segment has a part for each rank.
Composited composite(const Patch& whole, std::size_t samples, const PixelGrid& grid,
                     PixelMixing mixing, const std::vector<std::vector<DrawnPixels>>& segments) {
    Composited all = {Numbers(whole.area(), 0xdeadbeef), Numbers(grid.panel.area() * grid.samples)};
    PixelPool pool;
    const std::size_t ranks = segments[0].size();
    for (std::size_t owner = 0; owner < ranks; ++owner) {
        const Patch rows = whole.band(static_cast<int>(owner), static_cast<int>(ranks));
        PixelBand band(rows, samples,
                       std::span(all.pixels).subspan(std::size_t{rows.top} * rows.width), pool);
        const Patch inside = grid.panel.in_rows_of(rows);
        const std::size_t above = inside.height > 0 ? inside.top - grid.panel.top : 0;
        const auto depths = std::span(all.depths).subspan(above * inside.width * grid.samples);
        for (const std::vector<DrawnPixels>& parts : segments) {
            std::vector<Patch> patches;
            Numbers packed;
            for (std::size_t rank = 0; rank < ranks; ++rank) {
                const Patch sent =
                    patches.emplace_back(grid.covered_by(parts[rank])).in_rows_of(rows);
                Numbers own(rank == owner ? 0 : grid.packed_length(sent));
                if (!own.empty()) {
                    grid.pack(parts[rank], sent, own);
                }
                packed.insert(packed.end(), own.begin(), own.end());
            }
            band.add({grid, patches, packed, owner, parts[owner], mixing}, depths);
        }
        band.finish();
    }
    return all;
}

/// Of one line and one sample.
Numbers composite_line(PixelMixing mixing, const std::vector<std::vector<DrawnPixels>>& segments) {
    const Patch whole = {0, 0, static_cast<std::uint16_t>(segments[0][0].colors.size()), 1};
    return composite(whole, 1, {whole}, mixing, segments).pixels;
}

Numbers as_drawn(Numbers pixels) {
    for (Pixel& pixel : pixels) {
        pixel ^= undrawn_color;
    }
    return pixels;
}

TEST(Compositing, WhatIsDrawnBeatsWhatIsNotWhateverItsKey) {
    // Nothing, opaque black, opaque white, and light that hides nothing.
    const Numbers pixels = {0, 0xff000000, 0xffffffff, 0x10};
    const Numbers colors = as_drawn(pixels);
    const Numbers keys = {9, 0, 0xffffffff, 2};
    const Numbers others = as_drawn({0x20, 0, 0, 0});
    const Numbers other_keys = {0, 9, 9, 9};
    const DrawnPixels drawn = {colors, keys, 0x7fffffff};
    EXPECT_EQ(composite_line(PixelMixing::none, {{drawn, {others, other_keys, 0x7fffffff}}}),
              (Numbers{0x20, 0xff000000, 0xffffffff, 0x10}));
    const PixelGrid grid = {{3, 5, 4, 1}};
    const Numbers expected = {0, 1, 0x7fffffff, 2};
    for (std::size_t column = 0; column < 4; ++column) {
        EXPECT_EQ(grid.key_at(drawn, column, 0), expected[column]);
    }
}

TEST(Compositing, RanksAreBlendedByKeyAndThenByRank) {
    const Pixel red = 0x80000080;
    const Pixel green = 0x80008000;
    const std::array colors = {as_drawn({red, red, 0}), as_drawn({0xffff0000, 0, 0}),
                               as_drawn({green, green, 0})};
    const std::array<Numbers, 3> keys = {{{3, 5, 0}, {1, 0, 0}, {2, 5, 0}}};
    const std::vector<DrawnPixels> parts = {
        {colors[0], keys[0], 7}, {colors[1], keys[1], 7}, {colors[2], keys[2], 7}};
    EXPECT_EQ(composite_line(PixelMixing::over, {parts}), (Numbers{0xff3f4080, 0xc0008040, 0}));
    EXPECT_EQ(composite_line(PixelMixing::none, {parts}), (Numbers{red, green, 0}));
}

TEST(Compositing, PartsThatShareAPixelCountByWhatTheyCover) {
    // They abut, overlap twice, and then are alone with most and with little of a pixel.
    const Numbers lower = as_drawn({0xbf0000bf, 0xff0000ff, 0x40000040, 0x99000099, 0x40000040});
    const Numbers higher = as_drawn({0x40004000, 0x40004000, 0xff00ff00, 0, 0});
    EXPECT_EQ(composite_line(PixelMixing::by_coverage, {{{lower}, {higher}}}),
              (Numbers{0xff0040bf, 0xff0040bf, 0xff00ff00, 0xff0000ff, 0x40000040}));
}

TEST(Compositing, ALaterSegmentGoesOverAnEarlierOne) {
    const Numbers back = as_drawn({0xff0000ff, 0xff0000ff, 0xff0000ff, 0, 0xff0000ff});
    const Numbers front = as_drawn({0, 0xff00ff00, 0x80008000, 0x80008000, 0x10});
    EXPECT_EQ(composite_line(PixelMixing::none, {{{back}}, {{front}}}),
              (Numbers{0xff0000ff, 0xff00ff00, 0xff00807f, 0x80008000, 0xff0000ff}));
}

TEST(Compositing, ARankSendsOnlyTheRectangleThatItHasDrawnOn) {
    const PixelGrid grid = {{10, 20, 300, 4}, 2};
    Numbers colors(grid.panel.area() * 2, undrawn_color);
    EXPECT_EQ(grid.covered_by({colors}).area(), 0U);
    colors[300 + 170] = colors[1200 + 600 + 65] = 0;
    EXPECT_EQ(grid.covered_by({colors}), (Patch{75, 21, 106, 2}));
}

/// Random parts of one segment, and what they should come to.
class RandomParts {
public:
    explicit RandomParts(std::mt19937& random) : random_(random) {
        const std::size_t samples = below(2) == 0 ? 1 : 4;
        grid = {{below(9), below(3), above_zero(600), above_zero(5)},
                below(2) == 0 ? 1 : samples,
                below(3) > 0};
        whole = {0, 0, static_cast<std::uint16_t>(grid.panel.left + grid.panel.width + below(9)),
                 static_cast<std::uint16_t>(grid.panel.top + grid.panel.height + below(3))};
        picture_samples = samples;
        blends = below(2) == 0;
        for (int ranks = above_zero(9); ranks > 0; --ranks) {
            add_rank();
        }
    }

    [[nodiscard]] std::vector<DrawnPixels> parts() const {
        std::vector<DrawnPixels> all;
        all.reserve(colors_.size());
        for (std::size_t rank = 0; rank < colors_.size(); ++rank) {
            all.push_back({colors_[rank], keys_[rank], key_bits});
        }
        return all;
    }

    /// From back to front, with their keys.
    [[nodiscard]] std::vector<std::pair<std::uint32_t, Pixel>> stack_at(std::size_t at) const {
        std::vector<std::pair<std::uint32_t, Pixel>> stack;
        for (std::size_t rank = 0; rank < colors_.size(); ++rank) {
            if (!colors_[rank].empty() && colors_[rank][at] != undrawn_color) {
                const std::size_t step = keys_[rank].size() / colors_[rank].size();
                const std::uint32_t key = step > 0 ? keys_[rank][step * at + step - 1] : key_bits;
                stack.emplace_back(grid.has_keys ? std::max(key & key_bits, 1U) : 1,
                                   colors_[rank][at] ^ undrawn_color);
            }
        }
        std::ranges::stable_sort(stack, {}, [](const auto& each) { return each.first; });
        stack.erase(stack.begin(), blends || stack.empty() ? stack.begin() : stack.end() - 1);
        return stack;
    }

    Patch whole;
    std::size_t picture_samples = 1;
    PixelGrid grid;
    bool blends = false;

private:
    static constexpr std::uint32_t key_bits = 7;

    std::uint16_t below(std::size_t end) { return static_cast<std::uint16_t>(random_() % end); }
    std::uint16_t above_zero(std::size_t last) { return below(last) + 1; }

    void add_rank() {
        const std::size_t count = below(8) == 0 ? 0 : grid.panel.area() * grid.samples;
        Numbers& colors = colors_.emplace_back(count, undrawn_color);
        std::ranges::generate(keys_.emplace_back(count * below(3)), std::ref(random_));
        const std::size_t left = below(grid.panel.width);
        const std::size_t right = left + below(grid.panel.width);
        const std::size_t sparseness = below(2) == 0 ? 1 : 200;
        for (std::size_t at = 0; at < count; ++at) {
            const std::size_t column = at % grid.panel.width;
            if (column >= left && column <= right && below(sparseness) == 0) {
                const Pixel alpha = below(256);
                colors[at] ^= alpha << 24U;
                for (const Pixel shift : {0U, 8U, 16U}) {
                    colors[at] |= Pixel{below(alpha + 1)} << shift;
                }
            }
        }
    }

    std::mt19937& random_;
    std::vector<Numbers> colors_;
    std::vector<Numbers> keys_;
};

/// In levels, over the picture.
double largest_error(const RandomParts& made, const Composited& found) {
    const Patch& panel = made.grid.panel;
    std::vector<std::array<double, 4>> expected(made.whole.area());
    for (std::size_t at = 0; at < panel.area() * made.grid.samples; ++at) {
        const std::size_t row = at / panel.width % panel.height;
        const auto stack = made.stack_at(at);
        for (std::size_t channel = 0; channel < 4; ++channel) {
            double level = 0;
            for (const auto& [key, pixel] : stack) {
                level = (pixel >> 8 * channel & 0xffU) + level * (1 - (pixel >> 24U) / 255.0);
            }
            expected[(panel.top + row) * made.whole.width + panel.left + at % panel.width]
                    [channel] += level / static_cast<double>(made.grid.samples);
        }
        const std::uint32_t key = stack.empty() ? 0 : stack.back().first;
        const std::size_t line = row * made.grid.samples + at / panel.area();
        if (found.depths[line * panel.width + at % panel.width] != (key > 1 ? key : 0)) {
            return INFINITY;
        }
    }
    double largest = 0;
    for (std::size_t at = 0; at < 4 * expected.size(); ++at) {
        const double level = found.pixels[at / 4] >> 8 * (at % 4) & 0xffU;
        largest = std::max(largest, std::abs(level - expected[at / 4][at % 4]));
    }
    return largest;
}

TEST(Compositing, PartsOfAnySizeGiveWhatSortingEachPixelsDoes) {
    std::mt19937 random(1);
    for (int trial = 0; trial < 300; ++trial) {
        const RandomParts made(random);
        const Composited found =
            composite(made.whole, made.picture_samples, made.grid,
                      made.blends ? PixelMixing::over : PixelMixing::none, {made.parts()});
        // The mean of the samples is rounded, and so is each blend of up to four.
        const double rounding = (made.grid.samples > 1 ? 0.5 : 0) + (made.blends ? 1.1 : 0);
        EXPECT_LE(largest_error(made, found), rounding) << trial;
    }
}

TEST(PixelPool, MemoryIsUsedAgainOnceItsLastListHasGone) {
    PixelPool pool;
    PixelList first = pool.take(1000);
    const std::uint32_t* const memory = first.memory.get();
    PixelList rest = std::exchange(first, {}).without_first(10);
    EXPECT_EQ(rest.span().data(), memory + 10);
    EXPECT_EQ(rest.count, 990U);
    const PixelList other = pool.take(1000);
    EXPECT_NE(other.memory.get(), memory);
    rest = {};
    EXPECT_EQ(pool.take(900).memory.get(), memory);
}

} // namespace
} // namespace transom::present
