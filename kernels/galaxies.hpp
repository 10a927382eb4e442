#pragma once

#include "kernels/nbody.hpp"
#include "kernels/random.hpp"

namespace kernels {

/// Two discs, each round a heavy centre, on their way to a near miss. Launch it as one row.
struct Galaxies {
    static constexpr float softening = 0.08f;

    Body* bodies;
    /// At least 4.
    int count;
    int seed;

    KERNEL_FUNCTION void operator()(int index, int /*row*/) const {
        using transom::math::vec3;
        constexpr float centre_mass = 0.45f;
        constexpr float disc_mass = 0.05f;
        const float side = index % 2 == 0 ? 1.0f : -1.0f;
        Body body = {side * vec3(1.3f, 0, 0.7f), centre_mass, side * vec3(-0.33f, 0, 0.06f)};
        if (index >= 2) {
            Random random(seed, index);
            const float inside = random.uniform();
            const float radius = 0.08f + 0.62f * inside;
            const float angle = 6.2831853f * random.uniform();
            // The second disc is tilted.
            const vec3 across(1, 0, 0);
            const vec3 along = index % 2 == 0 ? vec3(0, 0, 1) : vec3(0, 0.6f, 0.8f);
            const float speed = radius * sqrtf(centre_mass + disc_mass * inside) *
                                powf(radius * radius + softening * softening, -0.75f);
            body.position += radius * (cosf(angle) * across + sinf(angle) * along) +
                             0.03f * (random.uniform() - 0.5f) * cross(across, along);
            body.velocity += speed * (cosf(angle) * along - sinf(angle) * across);
            body.mass = 2 * disc_mass / static_cast<float>(count - 2);
        }
        bodies[index] = body;
    }
};

} // namespace kernels
