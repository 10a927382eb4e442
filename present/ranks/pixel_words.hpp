// Pixels as the ranks exchange them. It is plain logic.
//
// A pixel is a word: a key above its blue, green, red and alpha, with the alpha multiplied in. The
// key is greater for what is nearer, and the word is zero where a rank has drawn nothing. So the
// maximum of all ranks' words is the pixel that is in front.
//
// Words go by rows, and each row has a line for each sample. So any rows of a patch are one
// stretch.
#pragma once

#include "present/ranks/words.hpp"

namespace transom::present {

/// Premultiplied, with its alpha in the top byte.
using Pixel = std::uint32_t;

constexpr std::uint32_t key_in_pixel_word(Word word) noexcept {
    return static_cast<std::uint32_t>(word >> 32);
}

/// A rectangle of a panel's pixels.
struct Patch {
    std::uint16_t left = 0;
    std::uint16_t top = 0;
    std::uint16_t width = 0;
    std::uint16_t height = 0;

    bool operator==(const Patch&) const = default;

    [[nodiscard]] std::size_t area() const noexcept { return std::size_t{width} * height; }
    /// The part of it that lies in the other's rows.
    [[nodiscard]] Patch in_rows_of(const Patch& other) const noexcept;
    /// Where it is cut into a band of rows for each rank: that rank's.
    [[nodiscard]] Patch band(int rank, int ranks) const noexcept;
};

/// What a rank has drawn of a panel, one sample after the other.
struct DrawnPixels {
    /// Those of a transparent picture, whose fourth byte tells how much of the background shows.
    /// With none, it has drawn nothing.
    std::span<const std::uint32_t> colors = {};
    /// One or two for each colour, of which the last has its key. With none, the key is `key_bits`.
    std::span<const std::uint32_t> keys = {};
    /// At most 31.
    std::uint32_t key_bits = 1;
};

/// The pixels of one panel, whose top left is at zero.
struct PixelGrid {
    Patch whole;
    std::size_t samples = 1;

    /// The smallest patch that has all that is drawn.
    [[nodiscard]] Patch covered_by(const DrawnPixels& drawn) const noexcept;
    void pack(const DrawnPixels& drawn, const Patch& patch, std::span<Word> words) const noexcept;

    /// Lines of the next two functions' results have an even number of pixels.
    [[nodiscard]] std::size_t pairs_in_line() const noexcept { return (whole.width + 1U) / 2; }
    /// `words` has each rank's patch, as far as it lies in the band. Gives the band's pixels with
    /// no keys, two to a word.
    [[nodiscard]] WordList nearest(const Patch& band, std::span<const Patch> patches,
                                   std::span<const Word> words) const;
    /// In the order of their keys. Where those are equal, a higher rank is in front.
    [[nodiscard]] WordList blend(const Patch& band, std::span<const Patch> patches,
                                 std::span<const Word> words) const;
};

/// Puts the first pixels of such a result over these.
void lay_over(std::span<Pixel> pixels, std::span<const Word> pairs) noexcept;
/// The mean of so many pictures, which follow each other. That is a power of two, up to 256.
std::vector<Pixel> mean_of_samples(std::vector<Pixel> samples, std::size_t count);

} // namespace transom::present
