// Ranks only ever take the maximum or the sum of signed 64-bit words, which every transport can do.
// These turn other things into such words, and back.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace transom::present {

using Word = std::int64_t;
using WordList = std::vector<Word>;

/// What a rank adds to a maximum when it has nothing to say.
constexpr Word no_word = std::numeric_limits<Word>::min();
constexpr int most_ranks = 1 << 20;

/// These keep the order. A double must not be NaN.
constexpr Word word_of_key(std::uint64_t key) noexcept {
    return static_cast<Word>(key) ^ no_word;
}
constexpr std::uint64_t key_of_word(Word word) noexcept {
    return static_cast<std::uint64_t>(word ^ no_word);
}
constexpr Word word_of_number(double number) noexcept {
    const auto bits = std::bit_cast<Word>(number);
    return bits < 0 ? bits ^ ~no_word : bits;
}
constexpr double number_of_word(Word word) noexcept {
    return std::bit_cast<double>(word < 0 ? word ^ ~no_word : word);
}

/// The maximum of these tells the lowest rank for which something holds.
constexpr Word word_of_rank(int rank, bool holds) noexcept {
    return holds ? most_ranks - rank : 0;
}
constexpr std::optional<int> rank_of_word(Word word) noexcept {
    return word > 0 ? std::optional(most_ranks - static_cast<int>(word)) : std::nullopt;
}

/// Three words whose maxima tell whether all ranks have the same 40 bits.
struct Agreement {
    Agreement() = default;
    Agreement(std::uint64_t value, int rank) noexcept
        : greatest(tagged(value, rank)), least(tagged(~value, rank)),
          roots(rank == 0 ? greatest : 0) {}

    /// One whose value is not rank 0's.
    [[nodiscard]] std::optional<int> odd_rank() const noexcept {
        const Word odd = greatest != roots ? greatest : least;
        const int rank = most_ranks - 1 - static_cast<int>(odd % most_ranks);
        return rank != 0 ? std::optional(rank) : std::nullopt;
    }

    /// Rank 0's value, and the odd rank's.
    [[nodiscard]] std::pair<std::uint64_t, std::uint64_t> values() const noexcept {
        const auto value = [](Word word) { return static_cast<std::uint64_t>(word / most_ranks); };
        return {value(roots), greatest != roots ? value(greatest) : value(least) ^ value_bits};
    }

    Word greatest = 0;
    Word least = 0;
    Word roots = 0;

private:
    static constexpr std::uint64_t value_bits = 0xffffffffffU;

    static Word tagged(std::uint64_t value, int rank) noexcept {
        return static_cast<Word>(value & value_bits) * most_ranks + most_ranks - 1 - rank;
    }
};

/// A struct of nothing but words, as a list of them.
template <class Struct>
void append_words(WordList& words, const Struct& value) {
    const auto all = std::bit_cast<std::array<Word, sizeof(Struct) / sizeof(Word)>>(value);
    words.insert(words.end(), all.begin(), all.end());
}
/// Takes it off the front.
template <class Struct>
Struct take_words(std::span<const Word>& words) {
    std::array<Word, sizeof(Struct) / sizeof(Word)> all = {};
    std::copy_n(words.begin(), all.size(), all.begin());
    words = words.subspan(all.size());
    return std::bit_cast<Struct>(all);
}

} // namespace transom::present
