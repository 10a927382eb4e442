// Binning: finds the splats that reach each tile. A tile's bin is a bit set with one bit for each
// splat, so it cannot overflow, and it lists its splats in a fixed order without sorting.
#pragma once

#include "kernels/fit/scene.hpp"

namespace kernels::fit {

constexpr int word_bits = 32;

KERNEL_FUNCTION inline int count_bits(unsigned word) {
#ifdef KERNELS_ON_DEVICE
    return static_cast<int>(__popc(word));
#else
    return __builtin_popcount(word);
#endif
}

/// The index of the set bit that has `rank` other set bits below it.
KERNEL_FUNCTION inline int find_bit(unsigned word, int rank) {
    for (; rank > 0; --rank) {
        word &= word - 1;
    }
    return count_bits(~word & (word - 1));
}

/// Finds each splat's bounding box, and sets its bit in each tile there. One thread a splat.
struct Bin {
    Canvas canvas;
    const Splat* splats;
    Footprint* footprints;
    /// `words` for each tile, zeroed.
    unsigned* bins;
    int words;

    KERNEL_FUNCTION void operator()(int index, int /*row*/) const {
        const Ellipse<float> e = ellipse_of(splats[index].pose());
        const float scale = reach / fabsf(e.ux * e.vy - e.uy * e.vx);
        const float half_width = scale * sqrtf(e.uy * e.uy + e.vy * e.vy);
        const float half_height = scale * sqrtf(e.ux * e.ux + e.vx * e.vx);
        const Footprint box{e, pixel_from(e.x - half_width, canvas.width),
                            pixel_from(e.y - half_height, canvas.height),
                            pixel_from(e.x + half_width, canvas.width),
                            pixel_from(e.y + half_height, canvas.height)};
        footprints[index] = box;
        for (int y = box.top / tile_side; y < groups_for(box.bottom, tile_side); ++y) {
            for (int x = box.left / tile_side; x < groups_for(box.right, tile_side); ++x) {
                const int tile = y * canvas.tile_columns() + x;
                // No other thread has this bit, so adding it sets it.
                atomic_add(&bins[tile * words + index / word_bits], 1U << (index % word_bits));
            }
        }
    }

    KERNEL_FUNCTION static int pixel_from(float place, int side) {
        return static_cast<int>(clamped(ceilf(place), 0.0f, static_cast<float>(side)));
    }
};

} // namespace kernels::fit
