// The plain logic by which ranks put their numbers together.
#include "present/ranks/archive.hpp"
#include "present/ranks/percentiles.hpp"

#include <gtest/gtest.h>

#include <random>

namespace transom::present {
namespace {

TEST(Words, NumbersAndKeysKeepTheirOrderAndComeBack) {
    using Limits = std::numeric_limits<double>;
    const std::array numbers = {-Limits::infinity(),
                                -Limits::max(),
                                -1.5,
                                -Limits::denorm_min(),
                                -0.0,
                                0.0,
                                Limits::denorm_min(),
                                1.5,
                                Limits::max(),
                                Limits::infinity()};
    Word before = no_word;
    for (const double number : numbers) {
        const Word word = word_of_number(number);
        EXPECT_LT(std::exchange(before, word), word) << number;
        EXPECT_EQ(std::bit_cast<Word>(number_of_word(word)), std::bit_cast<Word>(number));
    }
    before = word_of_key(0);
    EXPECT_EQ(before, no_word);
    for (const std::uint64_t key : {1UL, UINT64_MAX / 2, UINT64_MAX / 2 + 1, UINT64_MAX}) {
        EXPECT_LT(std::exchange(before, word_of_key(key)), word_of_key(key));
        EXPECT_EQ(key_of_word(word_of_key(key)), key);
    }
}

TEST(Words, AMaximumNamesTheLowestRankForWhichSomethingHolds) {
    const int last = most_ranks - 1;
    EXPECT_EQ(rank_of_word(std::max(word_of_rank(0, false), word_of_rank(1, false))), std::nullopt);
    EXPECT_EQ(rank_of_word(std::max(word_of_rank(0, false), word_of_rank(last, true))), last);
    EXPECT_EQ(rank_of_word(std::max(word_of_rank(0, true), word_of_rank(last, true))), 0);
}

TEST(Words, AnAgreementNamesARankThatDiffersFromRank0) {
    const std::array<std::uint64_t, 4> choices = {0, 1, 77, 0xffffffffffU};
    const std::array ranks = {0, 1, 2, most_ranks - 1};
    // Every way in which four ranks can choose.
    for (unsigned chosen = 0; chosen < 256; ++chosen) {
        std::map<int, std::uint64_t> values;
        WordList greatest(3, no_word);
        for (std::size_t at = 0; at < ranks.size(); ++at) {
            values[ranks[at]] = choices[chosen >> (2 * at) & 3U];
            WordList own;
            append_words(own, Agreement(values[ranks[at]], ranks[at]));
            std::ranges::transform(greatest, own, greatest.begin(), std::ranges::max);
        }
        std::span<const Word> rest = greatest;
        const auto all = take_words<Agreement>(rest);
        EXPECT_TRUE(rest.empty());
        const bool agree =
            std::ranges::all_of(values, [&](const auto& each) { return each.second == values[0]; });
        const int odd = all.odd_rank().value_or(0);
        EXPECT_EQ(all.odd_rank().has_value(), !agree) << chosen;
        EXPECT_EQ(values.at(odd) == values[0], agree) << chosen;
        EXPECT_EQ(all.values(), std::pair(values[0], values[odd])) << chosen;
    }
}

/// As the shader counts, over the values of all ranks.
std::array<std::uint64_t, 2> search_among(const std::vector<std::uint64_t>& keys,
                                          const LayerSpec::Percentiles& wanted) {
    PercentileSearch search(wanted);
    for (std::uint32_t byte = 0; search.needs(byte); ++byte) {
        const std::uint64_t known = ~(UINT64_MAX >> (8 * byte));
        WordList counts(PercentileSearch::words);
        for (std::size_t end = 0; end < 2; ++end) {
            for (const std::uint64_t key : keys) {
                counts[end * glsl::digit_values + (key >> (56 - 8 * byte) & 0xffU)] +=
                    (key & known) == search.keys()[end] ? 1 : 0;
            }
        }
        search.take(byte, counts);
    }
    return search.keys();
}

TEST(Percentiles, TheSearchFindsWhatSortingDoes) {
    std::mt19937_64 random(1);
    for (const std::uint32_t bytes : {1, 4, 8}) {
        for (const std::size_t quarter : {0, 1, 100}) {
            // With few bits in each byte, many keys start alike and some are equal.
            for (const std::uint64_t bits : {UINT64_MAX, 0x8101000100000101U}) {
                std::vector<std::uint64_t> keys(4 * quarter + 1);
                std::ranges::generate(keys, [&] {
                    return (random() & bits) >> (64 - 8 * bytes) << (64 - 8 * bytes);
                });
                std::ranges::sort(keys);
                EXPECT_EQ(search_among(keys, {{1U << 30U, 3U << 30U}, bytes}),
                          (std::array{keys[quarter], keys[3 * quarter]}));
                EXPECT_EQ(search_among(keys, {{0, UINT32_MAX}, bytes}),
                          (std::array{keys.front(), keys.back()}));
            }
        }
    }
}

TEST(Percentiles, TheyAreExactAmongMoreValuesThan32BitsCount) {
    WordList counts(PercentileSearch::words);
    for (const std::size_t first : {std::size_t{0}, std::size_t{glsl::digit_values}}) {
        counts[first + 3] = counts[first + 5] = Word{1} << 40;
        counts[first + 4] = 1;
        counts[first + 9] = first != 0 ? 1 : 0;
    }
    PercentileSearch search({{1U << 31U, UINT32_MAX}, 1});
    search.take(0, counts);
    EXPECT_EQ(search.keys(), (std::array{4UL << 56U, 9UL << 56U}));
}

struct Parcel {
    char kind = 0;
    std::vector<std::pair<std::string, std::optional<double>>> items = {};
    std::array<std::optional<std::string>, 2> notes = {};

    bool operator==(const Parcel&) const = default;
};

auto fields(Archived /*tag*/, Parcel& parcel) {
    return std::tie(parcel.kind, parcel.items, parcel.notes);
}

TEST(Archive, ValuesComeBackAndAShortMessageIsRefused) {
    const Parcel parcel = {
        'p', {{std::string("a\0b", 3), 0.5}, {"", std::nullopt}}, {{{}, "note"}}};
    const std::string bytes = to_bytes(parcel);
    EXPECT_EQ(from_bytes<Parcel>(bytes), parcel);
    for (std::size_t size = 0; size < bytes.size(); ++size) {
        EXPECT_THROW(from_bytes<Parcel>(bytes.substr(0, size)), Error) << size;
    }
    // The bytes are compared, so they have no padding.
    EXPECT_EQ(to_bytes(Parcel()), std::string(1 + sizeof(std::size_t) + 2, '\0'));
}

} // namespace
} // namespace transom::present
