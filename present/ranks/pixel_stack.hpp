// Composites what several ranks have drawn in a short stretch of one line. It is plain logic.
//
// Each step is a loop over the stretch with no branch, so that the compiler can vectorise it, and
// all that it touches stays in the first cache.
#pragma once

#include "present/ranks/pixel_grid.hpp"

#include <array>
#include <vector>

namespace transom::present {

/// Blue, green, red and alpha, from the lowest byte up, with the alpha multiplied in.
using Pixel = std::uint32_t;

enum class PixelMixing {
    /// The nearest pixel hides the others.
    none,
    over,
    /// They are of opaque parts that lie side by side, and their alphas are the shares that those
    /// cover. The nearest count until all is covered.
    by_coverage
};

class PixelStack {
public:
    static constexpr std::size_t length = 256;

    /// Each place's pixels, from the nearest to the furthest, are in one sheet after the other.
    struct alignas(64) Sheet {
        std::array<Pixel, length> pixels;
        /// Zero where there is no pixel.
        std::array<std::int32_t, length> keys;
    };

    explicit PixelStack(PixelMixing mixing) : mixing_(mixing) {}

    /// Takes the stretch that begins at `left`. Where keys are equal, a later run is in front.
    /// False if no run reaches into it.
    bool composite(std::span<const PixelRun> runs, std::size_t left);
    // After that. These take up to `length` places.
    void lay_over(std::span<Pixel> pixels) const noexcept;
    /// Raises each to the nearest pixel's key, unless that pixel has no depth.
    void raise_depths(std::span<std::uint32_t> depths) const noexcept;

private:
    const PixelMixing mixing_;
    std::vector<Sheet> sheets_;
};

} // namespace transom::present
