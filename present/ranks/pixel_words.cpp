#include "present/ranks/pixel_words.hpp"

#include <glm/common.hpp>
#include <glm/vec4.hpp>

namespace transom::present {
namespace {

glm::vec4 levels_of(Pixel pixel) noexcept {
    return glm::uvec4(pixel) >> glm::uvec4(0, 8, 16, 24) & 0xffU;
}

Pixel pixel_of(glm::vec4 levels) noexcept {
    const glm::uvec4 bytes = glm::min(levels + 0.5F, 255.0F);
    return bytes.x | bytes.y << 8U | bytes.z << 16U | bytes.w << 24U;
}

glm::vec4 levels_over(glm::vec4 front, glm::vec4 behind) noexcept {
    return front + (1 - front.w / 255) * behind;
}

} // namespace

std::size_t strip_length(std::size_t words, int rank, int ranks) noexcept {
    const auto start = [&](int which) {
        return words * static_cast<std::size_t>(which) / static_cast<std::size_t>(ranks);
    };
    return start(rank + 1) - start(rank);
}

WordList blend_strips(std::span<const Word> strips, int ranks) {
    const std::size_t length = strips.size() / static_cast<std::size_t>(ranks);
    WordList blended((length + 1) / 2);
    // From back to front. A ray crosses only a few of the blocks.
    WordList layers;
    for (std::size_t at = 0; at < length; ++at) {
        layers.clear();
        for (std::size_t index = at; index < strips.size(); index += length) {
            if (const Word word = strips[index]; word != 0) {
                layers.insert(std::ranges::upper_bound(layers, key_in_pixel_word(word), {},
                                                       key_in_pixel_word),
                              word);
            }
        }
        auto pixel = static_cast<Pixel>(layers.empty() ? 0 : layers[0]);
        if (layers.size() > 1) {
            glm::vec4 sum = {};
            for (const Word word : layers) {
                sum = levels_over(levels_of(static_cast<Pixel>(word)), sum);
            }
            pixel = pixel_of(sum);
        }
        blended[at / 2] |= static_cast<Word>(std::uint64_t{pixel} << (at % 2 * 32));
    }
    return blended;
}

WordList join_strips(std::span<const Word> blended, std::size_t words, int ranks) {
    WordList joined(words);
    auto next = joined.begin();
    for (int rank = 0; rank < ranks; ++rank) {
        const std::size_t length = strip_length(words, rank, ranks);
        for (std::size_t at = 0; at < length; ++at) {
            *next++ = blended[at / 2] >> (at % 2 * 32) & 0xffffffff;
        }
        blended = blended.subspan((length + 1) / 2);
    }
    return joined;
}

void lay_over(std::span<Pixel> pixels, std::span<const Word> words) noexcept {
    for (std::size_t at = 0; at < pixels.size(); ++at) {
        const auto front = static_cast<Pixel>(words[at]);
        if (front >> 24U == 0xff || pixels[at] == 0) {
            pixels[at] = front;
        } else if (front != 0) {
            pixels[at] = pixel_of(levels_over(levels_of(front), levels_of(pixels[at])));
        }
    }
}

std::vector<Pixel> mean_of_samples(std::vector<Pixel> samples, std::size_t count) {
    const std::size_t pixels = samples.size() / count;
    for (std::size_t at = 0; count > 1 && at < pixels; ++at) {
        glm::vec4 sum = {};
        for (std::size_t sample = 0; sample < count; ++sample) {
            sum += levels_of(samples[sample * pixels + at]);
        }
        samples[at] = pixel_of(sum / static_cast<float>(count));
    }
    samples.resize(pixels);
    samples.shrink_to_fit();
    return samples;
}

} // namespace transom::present
