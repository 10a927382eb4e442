// The forward pass, with one block for each tile and one thread for each pixel. The block numbers
// the set bits of its bin with a prefix sum, and loads those splats into shared memory in batches.
#pragma once

#include "kernels/fit/bin.hpp"
#include "kernels/launch.hpp"

namespace kernels::fit {

struct Render {
    static constexpr int threads = tile_side * tile_side;
    /// A batch is padded to a multiple of this, so that its loop has no remainder.
    static constexpr int stride = 8;

    struct Shared {
        unsigned words[threads];
        /// The prefix sum alternates between these two buffers.
        int counts[2][threads];
        float x[threads], y[threads], ux[threads], uy[threads], vx[threads], vy[threads];
        float red[threads], green[threads], blue[threads];
        float errors[threads];
    };

    Canvas canvas;
    const Splat* splats;
    const Footprint* footprints;
    const unsigned* bins;
    int words;
    const Rgb* target;
    /// The render less the target.
    Rgb* residuals;
    /// The sum of their squares in each tile.
    float* tile_errors;

    KERNEL_FUNCTION void operator()(Block<threads> block, Shared& shared) const {
        const int tile = block.y * canvas.tile_columns() + block.x;
        PerThread<Rgb, threads> sums;
        block.phase([&](int thread) { sums[thread] = {}; });
        for (int first_word = 0; first_word < words; first_word += threads) {
            const int* ends = count_splats(block, shared, tile, first_word);
            const int count = ends[threads - 1];
            // A barrier: the next words must not overwrite `ends` before every thread has read it.
            block.phase([](int /*thread*/) {});
            for (int first = 0; first < count; first += threads) {
                const int batch = least(count - first, int{threads});
                const int padded = groups_for(batch, stride) * stride;
                block.phase([&](int thread) {
                    if (thread < batch) {
                        const int index =
                            first_word * word_bits + find_splat(shared, ends, first + thread);
                        stage(shared, thread, footprints[index].ellipse, splats[index].color());
                    } else if (thread < padded) {
                        stage(shared, thread, {}, {});
                    }
                });
                block.phase([&](int thread) {
                    shade(shared, padded, static_cast<float>(column(block, thread)),
                          static_cast<float>(row(block, thread)), sums[thread]);
                });
            }
        }
        block.phase([&](int thread) {
            shared.errors[thread] =
                compare(column(block, thread), row(block, thread), sums[thread]);
        });
        sum_block(block, shared.errors);
        block.phase([&](int thread) {
            if (thread == 0) {
                tile_errors[tile] = shared.errors[0];
            }
        });
    }

private:
    KERNEL_FUNCTION static int column(Block<threads> block, int thread) {
        return block.x * tile_side + thread % tile_side;
    }
    KERNEL_FUNCTION static int row(Block<threads> block, int thread) {
        return block.y * tile_side + thread / tile_side;
    }

    /// Loads a word for each thread, and gives the number of splats up to the end of each word.
    KERNEL_FUNCTION const int* count_splats(Block<threads> block, Shared& shared, int tile,
                                            int first_word) const {
        block.phase([&](int thread) {
            const int word = first_word + thread;
            shared.words[thread] = word < words ? bins[tile * words + word] : 0;
            shared.counts[0][thread] = count_bits(shared.words[thread]);
        });
        int from = 0;
        for (int gap = 1; gap < threads; gap *= 2, from = 1 - from) {
            block.phase([&](int thread) {
                const int before = thread < gap ? 0 : shared.counts[from][thread - gap];
                shared.counts[1 - from][thread] = shared.counts[from][thread] + before;
            });
        }
        return shared.counts[from];
    }

    KERNEL_FUNCTION static int find_splat(const Shared& shared, const int* ends, int rank) {
        int word = 0;
        for (int step = threads / 2; step > 0; step /= 2) {
            word += ends[word + step - 1] <= rank ? step : 0;
        }
        const unsigned bits = shared.words[word];
        return word * word_bits + find_bit(bits, rank - ends[word] + count_bits(bits));
    }

    KERNEL_FUNCTION static void stage(Shared& shared, int at, const Ellipse<float>& ellipse,
                                      const Rgb& color) {
        shared.x[at] = ellipse.x;
        shared.y[at] = ellipse.y;
        shared.ux[at] = ellipse.ux;
        shared.uy[at] = ellipse.uy;
        shared.vx[at] = ellipse.vx;
        shared.vy[at] = ellipse.vy;
        shared.red[at] = color.red;
        shared.green[at] = color.green;
        shared.blue[at] = color.blue;
    }

    KERNEL_FUNCTION static float staged_weight(const Shared& shared, int at, float x, float y) {
        return weight(Ellipse<float>{shared.x[at], shared.y[at], shared.ux[at], shared.uy[at],
                                     shared.vx[at], shared.vy[at]},
                      x, y);
    }

    KERNEL_FUNCTION static void shade(const Shared& shared, int count, float x, float y, Rgb& sum) {
        float red = 0;
        float green = 0;
        float blue = 0;
        KERNEL_SUM(red, green, blue)
        for (int at = 0; at < count; ++at) {
            const float share = staged_weight(shared, at, x, y);
            red += share * shared.red[at];
            green += share * shared.green[at];
            blue += share * shared.blue[at];
        }
        sum = {sum.red + red, sum.green + green, sum.blue + blue};
    }

    [[nodiscard]] KERNEL_FUNCTION float compare(int x, int y, const Rgb& drawn) const {
        if (x >= canvas.width || y >= canvas.height) {
            return 0;
        }
        const Rgb wanted = target[y * canvas.width + x];
        const Rgb off{drawn.red - wanted.red, drawn.green - wanted.green, drawn.blue - wanted.blue};
        residuals[y * canvas.width + x] = off;
        return off.red * off.red + off.green * off.green + off.blue * off.blue;
    }
};

/// One block, which turns the tiles' errors into the mean squared error.
struct Loss {
    static constexpr int threads = 256;
    struct Shared {
        float sums[threads];
    };

    Canvas canvas;
    const float* tile_errors;
    float* loss;

    KERNEL_FUNCTION void operator()(Block<threads> block, Shared& shared) const {
        block.phase([&](int thread) {
            float sum = 0;
            for (int tile = thread; tile < canvas.tiles(); tile += threads) {
                sum += tile_errors[tile];
            }
            shared.sums[thread] = sum;
        });
        sum_block(block, shared.sums);
        block.phase([&](int thread) {
            if (thread == 0) {
                *loss = shared.sums[0] / static_cast<float>(3 * canvas.pixels());
            }
        });
    }
};

} // namespace kernels::fit
