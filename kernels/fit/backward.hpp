// The backward pass: the gradient of the sum of squared residuals. Each splat has one warp, which
// gathers over that splat's pixels. Scattering from the pixels instead would need float atomics,
// whose order, and so whose result, would change from run to run.
#pragma once

#include "kernels/fit/scene.hpp"
#include "kernels/launch.hpp"

namespace kernels::fit {

struct Backward {
    static constexpr int threads = 32;
    struct Shared {
        /// The residuals of the current batch of pixels, one for each thread.
        float red[threads], green[threads], blue[threads];
        Splat sums[threads];
    };

    Canvas canvas;
    const Splat* splats;
    const Footprint* footprints;
    const Rgb* residuals;
    Splat* gradients;

    KERNEL_FUNCTION void operator()(Block<threads> block, Shared& shared) const {
        const Splat splat = splats[block.x];
        const Footprint box = footprints[block.x];
        const Ellipse<Dual<pose_size>> ellipse = ellipse_of(splat.variables());
        const Rgb color = splat.color();
        const int columns = box.right - box.left;
        const int count = columns * (box.bottom - box.top);

        // Each thread moves on by this many columns and rows, saving a division for each pixel.
        const int across = threads % most(columns, 1);
        const int down = threads / most(columns, 1);
        PerThread<int, threads> xs;
        PerThread<int, threads> ys;
        block.phase([&](int thread) {
            xs[thread] = box.left + thread % most(columns, 1);
            ys[thread] = box.top + thread / most(columns, 1);
        });

        PerThread<float, threads> sums[splat_size] = {};
        for (int first = 0; first < count; first += threads) {
            block.phase([&](int thread) {
                const Rgb off = ys[thread] < box.bottom
                                    ? residuals[ys[thread] * canvas.width + xs[thread]]
                                    : Rgb{};
                shared.red[thread] = off.red;
                shared.green[thread] = off.green;
                shared.blue[thread] = off.blue;
            });
            // This is separate from the loads above, so that the host can vectorise it.
            block.phase([&](int thread) {
                const Dual<pose_size> share =
                    weight(ellipse, static_cast<float>(xs[thread]), static_cast<float>(ys[thread]));
                const bool wraps = xs[thread] + across >= box.right;
                xs[thread] += wraps ? across - columns : across;
                ys[thread] += wraps ? down + 1 : down;
                const float pull = shared.red[thread] * color.red +
                                   shared.green[thread] * color.green +
                                   shared.blue[thread] * color.blue;
                KERNEL_UNROLL
                for (int index = 0; index < pose_size; ++index) {
                    sums[index][thread] += pull * share.slopes[index];
                }
                sums[pose_size][thread] += shared.red[thread] * share.value;
                sums[pose_size + 1][thread] += shared.green[thread] * share.value;
                sums[pose_size + 2][thread] += shared.blue[thread] * share.value;
            });
        }
        block.phase([&](int thread) {
            KERNEL_UNROLL
            for (int index = 0; index < splat_size; ++index) {
                shared.sums[thread].numbers[index] = sums[index][thread];
            }
        });
        sum_block(block, shared.sums);
        block.phase([&](int thread) {
            if (thread < splat_size) {
                gradients[block.x].numbers[thread] = 2 * shared.sums[0].numbers[thread];
            }
        });
    }
};

} // namespace kernels::fit
