// What passes between the built-in layers and their shaders.
#pragma once

#include "present/layers/common/channel.hpp"

#include <bit>

namespace transom::present {

/// `Draw` in data.glsl.
struct DrawBlock {
    glm::vec4 never_read = {};
    glm::mat4 view;
    glm::mat4 projection;
    glm::mat4 view_projection;
    glm::mat4 clip_to_world;
    glm::vec4 viewport;
    glm::ivec4 window;
    std::array<Feed::Block, 4> sources;
    glm::vec4 solid_colour;
    glm::uvec4 grid;
    VkDeviceAddress scale;
    VkDeviceAddress scratch;
    glm::vec2 fixed_range;
    float focal;
    float pixel_scale;
    std::array<glm::vec4, 4> own;
};

/// The start of `Scale` in colours.glsl.
struct Findings {
    std::uint32_t lowest;
    std::uint32_t highest;
    std::uint32_t nans;
    std::uint32_t densest;
    std::array<std::uint32_t, 3> negated_corner;
    std::array<std::uint32_t, 3> corner;
    std::uint32_t longest;
    std::uint32_t lost;
};

/// As in probe.comp: the bits of an element's place, tint and extra.
struct Probe {
    std::uint32_t index;
    float depth;
    std::array<std::array<std::uint64_t, 4>, 3> bits;
};

/// The float that a key of `Findings` stands for.
inline double value_of(std::uint32_t key) noexcept {
    return std::bit_cast<float>(key ^ (key >= 0x80000000U ? 0x80000000U : 0xffffffffU));
}

/// An integer in one of `DrawBlock::own`'s floats.
inline float as_bits(std::size_t number) noexcept {
    return std::bit_cast<float>(static_cast<std::uint32_t>(number));
}

} // namespace transom::present
