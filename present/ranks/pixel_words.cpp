#include "present/ranks/pixel_words.hpp"

#include <cstring>

namespace transom::present {
namespace {

/// Adds pixels from front to back, in fixed point.
class Blended {
public:
    void add_behind(Pixel pixel) noexcept {
        for (std::size_t channel = 0; channel < sums_.size(); ++channel) {
            sums_[channel] += (pixel >> 8 * channel & 0xffU) * showing_;
        }
        showing_ = showing_ * (255 - (pixel >> 24U)) / 255;
    }

    [[nodiscard]] Pixel pixel() const noexcept {
        Pixel all = 0;
        for (std::size_t channel = 0; channel < sums_.size(); ++channel) {
            const std::uint64_t level = (sums_[channel] + whole / 2) / whole;
            all |= static_cast<Pixel>(std::min<std::uint64_t>(level, 255)) << 8 * channel;
        }
        return all;
    }

private:
    static constexpr std::uint64_t whole = 1U << 24U;

    std::array<std::uint64_t, 4> sums_ = {};
    /// How much shows of what comes next.
    std::uint64_t showing_ = whole;
};

constexpr std::uint32_t undrawn_color = 0xff000000;

/// In halves and with no branch, so that any x86-64 can do several at once.
template <class KeyOf>
void pack_line(std::span<const std::uint32_t> colors, KeyOf key_of, Word* words) noexcept {
    static_assert(std::endian::native == std::endian::little);
    auto* const bytes = reinterpret_cast<std::byte*>(words);
    for (std::size_t at = 0; at < colors.size(); ++at) {
        const Pixel pixel = colors[at] ^ undrawn_color;
        std::uint32_t key = key_of(at);
        key = (key + (key == 0 ? 1 : 0)) & (pixel != 0 ? ~0U : 0U);
        std::memcpy(bytes + 8 * at, &pixel, 4);
        std::memcpy(bytes + 8 * at + 4, &key, 4);
    }
}

/// How many come before the first that is drawn.
template <class Colors>
std::size_t count_undrawn(const Colors& colors, std::size_t count) noexcept {
    constexpr std::size_t block = 32;
    std::size_t at = 0;
    for (; at + block <= count; at += block) {
        std::uint32_t any = 0;
        for (std::size_t within = 0; within < block; ++within) {
            any |= colors[static_cast<std::ptrdiff_t>(at + within)] ^ undrawn_color;
        }
        if (any != 0) {
            break;
        }
    }
    while (at < count && colors[static_cast<std::ptrdiff_t>(at)] == undrawn_color) {
        ++at;
    }
    return at;
}

/// One rank's words in one line.
struct Run {
    std::size_t left;
    std::span<const Word> words;
};

/// `merge` takes a line's runs, from the lowest rank on, and its pixels, which are zero.
template <class Merge>
WordList merge_lines(const PixelGrid& grid, const Patch& band, std::span<const Patch> patches,
                     std::span<const Word> words, const Merge& merge) {
    std::vector<std::pair<Patch, std::span<const Word>>> parts;
    for (const Patch& patch : patches) {
        if (const Patch part = patch.in_rows_of(band); part.area() > 0) {
            parts.emplace_back(part, words);
            words = words.subspan(part.area() * grid.samples);
        }
    }
    WordList pairs(band.height * grid.samples * grid.pairs_in_line());
    std::vector<Run> runs;
    std::vector<Pixel> pixels(grid.whole.width);
    for (std::size_t line = 0; line < band.height * grid.samples; ++line) {
        const std::size_t row = band.top + line / grid.samples;
        runs.clear();
        for (auto& [part, rest] : parts) {
            if (row >= part.top && row - part.top < part.height) {
                runs.push_back({part.left, rest.first(part.width)});
                rest = rest.subspan(part.width);
            }
        }
        if (!runs.empty()) {
            std::ranges::fill(pixels, 0);
            merge(runs, std::span(pixels));
            std::memcpy(&pairs[line * grid.pairs_in_line()], pixels.data(),
                        pixels.size() * sizeof(Pixel));
        }
    }
    return pairs;
}

/// Copies the runs, if none of them meets another.
bool copy_apart(std::span<const Run> runs, std::span<Pixel> pixels) noexcept {
    const auto meets = [](const Run& first, const Run& next) {
        return first.left + first.words.size() > next.left;
    };
    if (std::ranges::adjacent_find(runs, meets) != runs.end()) {
        return false;
    }
    for (const Run& run : runs) {
        std::ranges::transform(run.words, &pixels[run.left],
                               [](Word word) { return static_cast<Pixel>(word); });
    }
    return true;
}

} // namespace

Patch Patch::in_rows_of(const Patch& other) const noexcept {
    const int first = std::max(top, other.top);
    const int rows = std::max(std::min(top + height, other.top + other.height) - first, 0);
    return {left, static_cast<std::uint16_t>(first), width, static_cast<std::uint16_t>(rows)};
}

Patch Patch::band(int rank, int ranks) const noexcept {
    const auto start = [&](std::int64_t which) { return height * which / ranks; };
    return {left, static_cast<std::uint16_t>(top + start(rank)), width,
            static_cast<std::uint16_t>(start(rank + 1) - start(rank))};
}

Patch PixelGrid::covered_by(const DrawnPixels& drawn) const noexcept {
    std::size_t left = whole.width;
    std::size_t top = whole.height;
    std::size_t right = 0;
    std::size_t bottom = 0;
    for (std::size_t line = 0; line * whole.width < drawn.colors.size(); ++line) {
        const auto colors = drawn.colors.subspan(line * whole.width, whole.width);
        if (const std::size_t first = count_undrawn(colors.begin(), colors.size());
            first < colors.size()) {
            left = std::min(left, first);
            right = colors.size() - count_undrawn(colors.rbegin(), colors.size() - right);
            top = std::min(top, line % whole.height);
            bottom = std::max(bottom, line % whole.height + 1);
        }
    }
    const auto narrow = [](std::size_t number) { return static_cast<std::uint16_t>(number); };
    return right == 0
               ? Patch()
               : Patch{narrow(left), narrow(top), narrow(right - left), narrow(bottom - top)};
}

void PixelGrid::pack(const DrawnPixels& drawn, const Patch& patch,
                     std::span<Word> words) const noexcept {
    if (drawn.colors.empty()) {
        std::ranges::fill(words, 0);
        return;
    }
    const std::uint32_t bits = drawn.key_bits;
    const std::uint32_t* const keys = drawn.keys.data();
    for (std::size_t line = 0; line < patch.height * samples; ++line) {
        const std::size_t first =
            line % samples * whole.area() + (patch.top + line / samples) * whole.width + patch.left;
        const auto pack_with = [&](auto key_of) {
            pack_line(drawn.colors.subspan(first, patch.width), key_of,
                      words.data() + line * patch.width);
        };
        if (drawn.keys.empty()) {
            pack_with([=](std::size_t) { return bits; });
        } else if (drawn.keys.size() == drawn.colors.size()) {
            pack_with([=](std::size_t at) { return keys[first + at] & bits; });
        } else {
            pack_with([=](std::size_t at) { return keys[2 * (first + at) + 1] & bits; });
        }
    }
}

WordList PixelGrid::nearest(const Patch& band, std::span<const Patch> patches,
                            std::span<const Word> words) const {
    WordList room(whole.width);
    const auto merge = [line = std::span(room)](std::span<const Run> runs,
                                                std::span<Pixel> pixels) {
        if (copy_apart(runs, pixels)) {
            return;
        }
        std::ranges::fill(line, 0);
        for (const auto [left, run] : runs) {
            for (std::size_t at = 0; at < run.size(); ++at) {
                line[left + at] = std::max(line[left + at], run[at]);
            }
        }
        copy_apart(std::array{Run{0, line}}, pixels);
    };
    return merge_lines(*this, band, patches, words, merge);
}

WordList PixelGrid::blend(const Patch& band, std::span<const Patch> patches,
                          std::span<const Word> words) const {
    // From front to back. A ray crosses only a few of the blocks.
    WordList room(patches.size());
    const auto merge = [layers = room.data()](std::span<const Run> runs, std::span<Pixel> pixels) {
        if (copy_apart(runs, pixels)) {
            return;
        }
        for (std::size_t at = 0; at < pixels.size(); ++at) {
            std::size_t count = 0;
            for (const auto& [left, run] : runs) {
                if (const Word word = at - left < run.size() ? run[at - left] : 0; word != 0) {
                    const std::uint32_t key = key_in_pixel_word(word);
                    std::size_t place = count++;
                    for (; place > 0 && key_in_pixel_word(layers[place - 1]) <= key; --place) {
                        layers[place] = layers[place - 1];
                    }
                    layers[place] = word;
                }
            }
            if (count == 1) {
                pixels[at] = static_cast<Pixel>(layers[0]);
            } else if (count > 1) {
                Blended blended;
                for (const Word word : std::span(layers, count)) {
                    blended.add_behind(static_cast<Pixel>(word));
                }
                pixels[at] = blended.pixel();
            }
        }
    };
    return merge_lines(*this, band, patches, words, merge);
}

void lay_over(std::span<Pixel> pixels, std::span<const Word> pairs) noexcept {
    const std::byte* const bytes = std::as_bytes(pairs).data();
    Pixel any = 0;
    for (const Pixel pixel : pixels) {
        any |= pixel;
    }
    if (any == 0) {
        std::memcpy(pixels.data(), bytes, pixels.size_bytes());
        return;
    }
    for (std::size_t at = 0; at < pixels.size(); ++at) {
        Pixel front = 0;
        std::memcpy(&front, bytes + at * sizeof front, sizeof front);
        if (front >> 24U == 0xff || pixels[at] == 0) {
            pixels[at] = front;
        } else if (front != 0) {
            Blended blended;
            blended.add_behind(front);
            blended.add_behind(pixels[at]);
            pixels[at] = blended.pixel();
        }
    }
}

std::vector<Pixel> mean_of_samples(std::vector<Pixel> samples, std::size_t count) {
    if (count == 1) {
        return samples;
    }
    const std::size_t levels = sizeof(Pixel) * (samples.size() / count);
    const auto* const from = reinterpret_cast<const std::uint8_t*>(samples.data());
    std::vector<Pixel> mean(samples.size() / count);
    auto* const to = reinterpret_cast<std::uint8_t*>(mean.data());
    const float share = 1.0F / static_cast<float>(count);
    // In blocks, so that the loops can be vectorised.
    std::array<std::uint16_t, 4096> sums = {};
    for (std::size_t first = 0; first < levels; first += sums.size()) {
        const std::size_t length = std::min(sums.size(), levels - first);
        sums.fill(static_cast<std::uint16_t>(count / 2));
        for (std::size_t sample = 0; sample < count; ++sample) {
            for (std::size_t at = 0; at < length; ++at) {
                sums[at] += from[sample * levels + first + at];
            }
        }
        for (std::size_t at = 0; at < length; ++at) {
            to[first + at] = static_cast<std::uint8_t>(static_cast<float>(sums[at]) * share);
        }
    }
    return mean;
}

} // namespace transom::present
