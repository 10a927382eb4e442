#pragma once

#include "kernels/fit/scene.hpp"

namespace kernels::fit {

/// One step of Adam (Kingma and Ba, 2015), with one thread a splat.
struct Adam {
    static constexpr float mean_decay = 0.9f;
    static constexpr float square_decay = 0.99f;

    Splat* splats;
    const Splat* gradients;
    /// Running means of the gradient and of its square.
    Splat* means;
    Splat* squares;
    /// The learning rate and the bounds of each of a splat's numbers.
    Splat rates;
    Splat lowest;
    Splat highest;
    /// Each decay to the power of the step's number, counted from 1.
    float mean_bias;
    float square_bias;

    KERNEL_FUNCTION void operator()(int index, int /*row*/) const {
        KERNEL_UNROLL
        for (int at = 0; at < splat_size; ++at) {
            const float slope = gradients[index].numbers[at];
            float& mean = means[index].numbers[at];
            float& square = squares[index].numbers[at];
            mean = mean_decay * mean + (1 - mean_decay) * slope;
            square = square_decay * square + (1 - square_decay) * slope * slope;
            const float move = mean / (1 - mean_bias) / (sqrtf(square / (1 - square_bias)) + 1e-8f);
            float& number = splats[index].numbers[at];
            number =
                clamped(number - rates.numbers[at] * move, lowest.numbers[at], highest.numbers[at]);
        }
    }
};

} // namespace kernels::fit
