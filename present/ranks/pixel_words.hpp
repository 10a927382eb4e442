// Pixels as the ranks exchange them. It is plain logic.
//
// A pixel is a word: a key above its blue, green, red and alpha, with the alpha multiplied in. The
// key is greater for what is nearer, and the word is zero where a rank has drawn nothing. So the
// maximum of all ranks' words is the pixel that is in front.
#pragma once

#include "present/ranks/words.hpp"

namespace transom::present {

/// Premultiplied, with its alpha in the top byte.
using Pixel = std::uint32_t;

constexpr std::uint32_t key_in_pixel_word(Word word) noexcept {
    return static_cast<std::uint32_t>(word >> 32);
}

/// `colors` are those of a transparent picture, whose fourth byte tells how much of the background
/// shows. Each pixel's key comes from its number, and has at most 31 bits.
template <class KeyOf>
void pack_pixels(std::span<const std::uint32_t> colors, const KeyOf& key_of,
                 std::span<Word> words) {
    for (std::size_t at = 0; at < colors.size(); ++at) {
        const Pixel pixel = colors[at] ^ 0xff000000U;
        const Word word = Word{std::max<std::uint32_t>(key_of(at), 1)} << 32 | pixel;
        words[at] = pixel != 0 ? word : 0;
    }
}

/// Where so many words are cut into a strip for each rank: the length of that rank's.
std::size_t strip_length(std::size_t words, int rank, int ranks) noexcept;
/// `strips` has one strip as each rank drew it. Each pixel's are blended in the order of their
/// keys, and where those are equal a higher rank is in front. Two pixels of the result share a
/// word.
WordList blend_strips(std::span<const Word> strips, int ranks);
/// From what `blend_strips` has made on each rank, one after the other.
WordList join_strips(std::span<const Word> blended, std::size_t words, int ranks);

/// Puts the words' colours over the pixels.
void lay_over(std::span<Pixel> pixels, std::span<const Word> words) noexcept;
/// The mean of so many pictures, which follow each other.
std::vector<Pixel> mean_of_samples(std::vector<Pixel> samples, std::size_t count);

} // namespace transom::present
