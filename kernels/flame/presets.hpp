// Each preset builds a system. It gets each parameter's current value from `knob(name, initial,
// min, max)`, which the example makes a slider. `frame` maps the attractor to about -1..1.
#pragma once

#include "kernels/flame/functions.hpp"

namespace kernels::flame {

template <class Operator>
struct System {
    Operator step;
    Affine frame;
};

template <class Operator>
System<Operator> framed(Operator step, float x, float y, float half_size) {
    return {step, similarity(1 / half_size, 0, -x / half_size, -y / half_size)};
}

struct Sierpinski {
    template <class Knob>
    auto operator()(const Knob& knob) const {
        const float ratio = knob("ratio", 0.5f, 0.2f, 0.7f);
        const float turn = knob("turn", 0, -60, 60);
        const auto towards = [&](float x, float y, Tint tint) {
            return weigh(1, chain(similarity(ratio, turn, (1 - ratio) * x, (1 - ratio) * y), tint));
        };
        return framed(hutchinson(towards(0, 1, {1, 0.35f, 0.2f}),
                                 towards(-0.8660254f, -0.5f, {0.2f, 0.9f, 0.5f}),
                                 towards(0.8660254f, -0.5f, {0.25f, 0.45f, 1})),
                      0, 0.25f, 0.65f);
    }
};

/// Barnsley's fern.
struct Fern {
    template <class Knob>
    auto operator()(const Knob& knob) const {
        const float bend = knob("bend", 0.04f, -0.15f, 0.15f);
        const float taper = knob("taper", 0.85f, 0.6f, 0.88f);
        const Tint leaf = {0.1f, 0.7f, 0.2f, 0.7f};
        return framed(
            hutchinson(weigh(0.01f, chain(Affine{0, 0, 0, 0, 0.16f, 0}, Tint{0.6f, 0.4f, 0.1f, 1})),
                       weigh(0.85f, chain(Affine{taper, bend, 0, -bend, taper, 1.6f},
                                          Tint{0.9f, 1, 0.3f, 0.08f})),
                       weigh(0.07f, chain(Affine{0.2f, -0.26f, 0, 0.23f, 0.22f, 1.6f}, leaf)),
                       weigh(0.07f, chain(Affine{-0.15f, 0.28f, 0, 0.26f, 0.24f, 0.44f}, leaf))),
            0.25f, 5, 4);
    }
};

struct Flame {
    template <class Knob>
    auto operator()(const Knob& knob) const {
        const float turn = knob("turn", 37, -180, 180);
        const float twist = knob("twist", 0.35f, -2, 2);
        const float inversion = knob("inversion", 0.45f, 0, 1.5f);
        const float bulge = knob("bulge", 0.08f, 0, 0.5f);
        const auto coil = chain(similarity(0.9f, turn, 0, 0),
                                sum(weigh(1 - bulge, Swirl{twist}), weigh(bulge, Eyefish{})),
                                Tint{0.15f, 0.45f, 1, 0.16f});
        const auto petals =
            chain(similarity(0.9f, 20, 0.55f, 0.15f), Spherical{}, sum(weigh(inversion, Bubble{})),
                  similarity(1, 0, 1.1f, 0), Tint{1, 0.45f, 0.1f, 0.8f});
        const auto threads = chain(similarity(0.5f, -50, 0.9f, 0.3f), Horseshoe{}, Sinusoidal{},
                                   Julia{}, similarity(1.3f, 0, 0, 0), Tint{1, 0.15f, 0.35f, 0.7f});
        return framed(hutchinson(weigh(6, coil), weigh(1.2f, petals), weigh(0.6f, threads)), 0.1f,
                      0, 1.0f);
    }
};

} // namespace kernels::flame
