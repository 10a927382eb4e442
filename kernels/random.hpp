#pragma once

#include "kernels/backend.hpp"

#include <cstdint>

namespace kernels {

/// SplitMix64 (Steele, Lea and Flood, 2014), which gives the same numbers on every back end.
class Random {
public:
    Random() = default;
    /// Each `sequence`, such as a thread's index, has numbers of its own.
    KERNEL_FUNCTION Random(std::uint64_t seed, std::uint64_t sequence)
        : state_(mix(mix(seed + golden) ^ sequence)) {}

    KERNEL_FUNCTION std::uint64_t bits() { return mix(state_ += golden); }

    /// At least 0, and below 1.
    KERNEL_FUNCTION float uniform() {
        return static_cast<float>(static_cast<int>(bits() >> 40)) * 0x1p-24f;
    }

private:
    static constexpr std::uint64_t golden = 0x9e3779b97f4a7c15;

    KERNEL_FUNCTION static std::uint64_t mix(std::uint64_t z) {
        z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
        z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
        return z ^ (z >> 31);
    }

    std::uint64_t state_ = 0;
};

} // namespace kernels
