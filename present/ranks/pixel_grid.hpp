// Pixels as a rank has drawn them, and as it sends them. It is plain logic.
//
// A pixel has a colour, and may have a key, which is greater for what is nearer. What is sent goes
// by rows, and each row has a line for each sample: its colours, and then any keys. So any rows of
// a patch are one stretch.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

namespace transom::present {

/// A rectangle of a picture's pixels.
struct Patch {
    std::uint16_t left = 0;
    std::uint16_t top = 0;
    std::uint16_t width = 0;
    std::uint16_t height = 0;

    bool operator==(const Patch&) const = default;

    [[nodiscard]] std::size_t area() const noexcept { return std::size_t{width} * height; }
    /// The part of it that lies in the other's rows.
    [[nodiscard]] Patch in_rows_of(const Patch& other) const noexcept;
    /// Where it is cut into so many bands of rows: one of them. Past the last, they are empty.
    [[nodiscard]] Patch band(int index, int count) const noexcept;
};

/// Where nothing has been drawn. A colour's top byte tells how much of the background shows.
constexpr std::uint32_t undrawn_color = 0xff000000;

/// What a rank has drawn of a panel, one sample after the other.
struct DrawnPixels {
    /// With none, it has drawn nothing.
    std::span<const std::uint32_t> colors = {};
    /// One or two for each colour, of which the last has its key. With none, the key is `key_bits`.
    std::span<const std::uint32_t> keys = {};
    /// At most 31.
    std::uint32_t key_bits = 1;
};

/// One rank's part of a line.
struct PixelRun {
    std::size_t left = 0;
    std::size_t width = 0;
    const std::uint32_t* colors = nullptr;
    /// Null if all have the key `key_bits`. Otherwise they are `key_step` apart, which is 1 or 2.
    const std::uint32_t* keys = nullptr;
    std::size_t key_step = 1;
    std::uint32_t key_bits = 1;

    /// What lies in so many columns from `first` on.
    [[nodiscard]] PixelRun within(std::size_t first, std::size_t count) const noexcept {
        const std::size_t begin = std::clamp(first, left, left + width);
        const std::size_t end = std::clamp(first + count, left, left + width);
        return {begin,
                end - begin,
                colors + (begin - left),
                keys == nullptr ? nullptr : keys + (begin - left) * key_step,
                key_step,
                key_bits};
    }

    /// Calls `use` with a function from an index to its key, so that each kind of run gets a loop
    /// of its own.
    template <class Use>
    void with_keys(const Use& use) const noexcept {
        if (keys == nullptr) {
            use([bits = key_bits](std::size_t) { return bits; });
        } else if (key_step == 1) {
            use([from = keys, bits = key_bits](std::size_t at) { return from[at] & bits; });
        } else {
            use([from = keys, bits = key_bits](std::size_t at) { return from[2 * at] & bits; });
        }
    }

    /// Starts to bring it into the cache. A processor does not look ahead across pages by itself.
    void prefetch() const noexcept {
        constexpr std::size_t in_cache_line = 16;
        for (std::size_t at = 0; at < width; at += in_cache_line) {
            __builtin_prefetch(colors + at);
        }
        for (std::size_t at = 0; keys != nullptr && at < width * key_step; at += in_cache_line) {
            __builtin_prefetch(keys + at);
        }
    }
};

/// The pixels of one panel. A patch's lines are counted by rows, and then by samples.
struct PixelGrid {
    Patch panel;
    std::size_t samples = 1;
    /// Whether keys are sent. Without them, a higher rank is in front.
    bool has_keys = true;

    /// The smallest patch that has all that is drawn.
    [[nodiscard]] Patch covered_by(const DrawnPixels& drawn) const noexcept;
    /// Of one pixel in the last sample. It is zero only if that is not drawn.
    [[nodiscard]] std::uint32_t key_at(const DrawnPixels& drawn, std::size_t column,
                                       std::size_t row) const noexcept;
    /// The patch lies within what is covered.
    [[nodiscard]] PixelRun drawn_run(const DrawnPixels& drawn, const Patch& patch,
                                     std::size_t line) const noexcept;
    [[nodiscard]] PixelRun packed_run(const std::uint32_t* packed, const Patch& patch,
                                      std::size_t line) const noexcept;

    [[nodiscard]] std::size_t line_length(const Patch& patch) const noexcept {
        return std::size_t{patch.width} * (has_keys ? 2 : 1);
    }
    /// It is even, since ranks send 64-bit words.
    [[nodiscard]] std::size_t packed_length(const Patch& patch) const noexcept {
        return (line_length(patch) * patch.height * samples + 1) / 2 * 2;
    }
    void pack(const DrawnPixels& drawn, const Patch& patch,
              std::span<std::uint32_t> packed) const noexcept;
};

} // namespace transom::present
