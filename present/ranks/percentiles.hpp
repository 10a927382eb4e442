// Finds the ends of a range that are percentiles of all ranks' values, exactly. It is the radix
// selection of percentile.comp, with the counts of each byte added up over the ranks. Plain logic.
#pragma once

#include "present/layers/common/constants.h"
#include "present/layers/layer.hpp"
#include "present/ranks/words.hpp"

#include <numeric>

namespace transom::present {

class PercentileSearch {
public:
    static constexpr std::size_t words = std::size_t{2} * glsl::digit_values;

    explicit PercentileSearch(const LayerSpec::Percentiles& wanted) : wanted_(wanted) {}

    [[nodiscard]] bool needs(std::uint32_t byte) const noexcept { return byte < wanted_.bytes; }
    [[nodiscard]] const std::array<std::uint64_t, 2>& keys() const noexcept { return keys_; }

    /// For each end, how many of the values whose keys start as its own have each next byte.
    void take(std::uint32_t byte, std::span<const Word> counts) {
        for (std::size_t end = 0; end < 2; ++end) {
            const std::span<const Word> own =
                counts.subspan(end * glsl::digit_values, glsl::digit_values);
            if (byte == 0) {
                places_[end] =
                    place_of(wanted_.shares[end].value_or(0), std::reduce(own.begin(), own.end()));
            }
            std::uint64_t digit = 0;
            for (; digit + 1 < own.size() && own[digit] <= places_[end]; ++digit) {
                places_[end] -= own[digit];
            }
            keys_[end] |= digit << (56 - 8 * byte);
        }
    }

private:
    static Word place_of(std::uint32_t share, Word total) noexcept {
        const Word last = std::max<Word>(total, 1) - 1;
        return share == UINT32_MAX
                   ? last
                   : std::llround(static_cast<long double>(last) * share * 0x1p-32L);
    }

    LayerSpec::Percentiles wanted_;
    std::array<std::uint64_t, 2> keys_ = {};
    /// Among the values whose keys start so.
    std::array<Word, 2> places_ = {};
};

} // namespace transom::present
