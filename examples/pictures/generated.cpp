// A sunset over a lake, with a balloon. The picture is 1 high, with x = 0 in the middle and y down.
#include "examples/pictures/formats.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace example {
namespace {

using Colour = std::array<float, 3>;

constexpr float shore = 0.7f;

Colour mix(Colour from, const Colour& to, float share) {
    for (int channel = 0; channel < 3; ++channel) {
        from[channel] += (to[channel] - from[channel]) * std::clamp(share, 0.0f, 1.0f);
    }
    return from;
}

/// How much of a pixel a shape covers, if the pixel's centre lies `depth` inside it.
float coverage(float depth, float pixel) {
    return std::clamp(depth / pixel + 0.5f, 0.0f, 1.0f);
}

float length(float x, float y) {
    return std::sqrt(x * x + y * y);
}

/// From 0 to 1 and back, once in each unit.
float zigzag(float x) {
    return 2 * std::abs(x - std::round(x));
}

/// The skylines above one x, from the farthest to the nearest, which is of firs.
std::array<float, 4> skylines(float x) {
    std::array<float, 4> tops = {0.55f, 0.61f, 0.66f, 0.69f};
    for (int range = 0; range < 3; ++range) {
        const auto nearness = static_cast<float>(range);
        float height = 0.14f - 0.035f * nearness;
        float frequency = 1.1f + 0.3f * nearness;
        for (int octave = 0; octave < 6; ++octave) {
            tops[range] -= height * (zigzag(x * frequency + 0.37f * nearness + 0.8f) - 0.25f);
            height *= 0.42f;
            frequency *= 2.3f;
        }
    }
    tops[3] -= std::min(x * x, 0.5f) * 0.16f * (0.6f + zigzag(x * 43) * (0.5f + zigzag(x * 9.7f)));
    return tops;
}

Colour sky(float x, float y, float pixel) {
    Colour colour = mix({0.09f, 0.14f, 0.38f}, {0.80f, 0.38f, 0.50f}, y / 0.36f);
    colour = mix(colour, {1.0f, 0.72f, 0.38f}, (y - 0.26f) / 0.28f);
    const float from_sun = length(x - 0.2f, y - 0.38f);
    colour = mix(colour, {1.0f, 0.85f, 0.55f}, 0.9f * std::exp(-from_sun * 7));
    return mix(colour, {1.0f, 0.97f, 0.85f}, coverage(0.065f - from_sun, pixel));
}

/// Here x and y count from the balloon's centre.
Colour add_balloon(Colour colour, float x, float y, float pixel) {
    constexpr float radius = 0.1f;
    const float basket = std::min(0.013f - std::abs(x), 0.009f - std::abs(y - 0.162f));
    const float ropes =
        std::min(0.001f - std::abs(std::abs(x) - 0.011f), 0.02f - std::abs(y - 0.14f));
    colour = mix(colour, {0.2f, 0.1f, 0.1f}, coverage(std::max(basket, ropes), pixel));
    if (y <= -radius || y >= 0.135f) {
        return colour;
    }
    const float half_width =
        y < 0.06f ? std::sqrt(radius * radius - y * y) : 0.08f - 0.85f * (y - 0.06f);
    const float across = std::clamp(x / half_width, -1.0f, 1.0f);
    const float stripe = (zigzag(std::asin(across) * 1.6f) - 0.5f) * half_width / 3.2f;
    Colour cloth = mix({0.86f, 0.16f, 0.2f}, {1.0f, 0.93f, 0.78f}, coverage(stripe, pixel));
    cloth = mix(cloth, {0.05f, 0.55f, 0.6f}, coverage(0.012f - std::abs(y - 0.03f), pixel));
    cloth = mix(cloth, {0.15f, 0.08f, 0.25f}, 0.25f - 0.3f * across);
    const float depth = y < 0.06f ? radius - length(x, y) : half_width - std::abs(x);
    return mix(colour, cloth, coverage(depth, pixel));
}

Colour scene(float x, float y, const std::array<float, 4>& tops, float pixel) {
    constexpr Colour land[] = {
        {0.58f, 0.33f, 0.50f}, {0.36f, 0.22f, 0.44f}, {0.18f, 0.15f, 0.33f}, {0.03f, 0.09f, 0.14f}};
    // The lake mirrors what is above it, through ripples that widen towards the viewer.
    const float out = std::max(y - shore, 0.0f);
    const float ripple =
        out > 0 ? std::sin(9 / (out + 0.12f) + 1.5f * std::sin(x * 11 + out * 50)) : 0;
    const float seen = y - out * (2.5f + 0.14f * ripple);

    Colour colour = sky(x, seen, pixel);
    for (int range = 0; range < 4; ++range) {
        const float depth = seen - tops[range];
        const Colour misty = mix(land[range], {0.9f, 0.58f, 0.52f}, std::min(depth * 1.6f, 0.3f));
        colour = mix(colour, misty, coverage(depth, pixel));
    }
    colour =
        mix(colour, {0.05f, 0.27f, 0.42f}, coverage(y - shore, pixel) * (0.3f + 0.05f * ripple));
    return add_balloon(colour, x + 0.26f, y - 0.2f, pixel);
}

} // namespace

Picture generated_picture(int width, int height) {
    Picture picture = formats::blank_picture(width, height);
    const float pixel = 1 / static_cast<float>(height);
    for (int column = 0; column < width; ++column) {
        const float x = static_cast<float>(2 * column + 1 - width) * pixel / 2;
        const std::array<float, 4> tops = skylines(x);
        for (int row = 0; row < height; ++row) {
            std::uint8_t* to = &picture.rgba[(std::size_t{1} * row * width + column) * 4];
            for (const float value :
                 scene(x, (static_cast<float>(row) + 0.5f) * pixel, tops, pixel)) {
                *to++ = static_cast<std::uint8_t>(std::lround(value * 255));
            }
            *to = 255;
        }
    }
    return picture;
}

} // namespace example
