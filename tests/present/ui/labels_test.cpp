// The words and numbers of colour bars, plots and tags. It needs no device.
#include "present/ui/axis_labels.hpp"
#include "present/ui/controls.hpp"
#include "present/ui/tags.hpp"

#include <gtest/gtest.h>

#include <cfloat>
#include <cmath>
#include <random>
#include <set>

namespace transom::present {
namespace {

using Texts = std::vector<std::string>;

long double number_in(const std::string& text) {
    return std::strtold(text.c_str(), nullptr);
}

/// The factor and the offset, and then the labels.
Texts texts_of(long double low, long double high, bool is_logarithmic = false) {
    const Ticks ticks = ticks_of(low, high, is_logarithmic);
    Texts texts = {note_of(ticks)};
    for (const auto& [position, label] : ticks.ticks) {
        texts.push_back(label);
    }
    return texts;
}

void expect_true_labels(double low, double high, bool is_logarithmic) {
    SCOPED_TRACE(exact_label(low) + " to " + exact_label(high) + (is_logarithmic ? " log" : ""));
    const long double length = static_cast<long double>(high) - low;
    const auto [ticks, offset, power] = ticks_of(low, high, is_logarithmic);
    EXPECT_GE(ticks.size(), 2U);
    EXPECT_LE(ticks.size(), 8U);
    std::set<std::string> distinct;
    for (const auto& [position, label] : ticks) {
        const long double along =
            number_in(offset) - low + number_in(label) * std::pow(10.0L, power);
        const long double share =
            is_logarithmic ? std::log1p(along / low) / std::log1p(length / low) : along / length;
        EXPECT_NEAR(position, static_cast<double>(share), 2e-3) << offset << " + " << label;
        EXPECT_LE(label.size(), 7U) << label;
        EXPECT_TRUE(distinct.insert(label).second) << label;
    }
    const EndLabels ends = end_labels_of(low, high);
    EXPECT_LT(std::abs(number_in(ends.offset) - low + number_in(ends.low)), 0.51L * length);
    EXPECT_LT(std::abs(number_in(ends.offset) - high + number_in(ends.high)), 0.51L * length);
    EXPECT_LT(std::abs((number_in(ends.high) - number_in(ends.low)) / length - 1), 0.11L);
    EXPECT_LE(std::max(ends.low.size(), ends.high.size()), 14U);
}

TEST(AxisLabels, TheyAreRoundAndHaveAnOffsetOnlyWhereTheyWouldBeLong) {
    EXPECT_EQ(texts_of(-0.3, 0.3), (Texts{"", "-0.3", "-0.2", "-0.1", "0", "0.1", "0.2", "0.3"}));
    EXPECT_EQ(texts_of(0, 65535), (Texts{"", "0", "20000", "40000", "60000"}));
    EXPECT_EQ(texts_of(101325, 101325.01),
              (Texts{", relative to 101325", "0", "0.002", "0.004", "0.006", "0.008", "0.01"}));
    EXPECT_EQ(texts_of(1e12, 1e12 + 1),
              (Texts{", relative to 10¹²", "0", "0.2", "0.4", "0.6", "0.8", "1"}));
    EXPECT_EQ(texts_of(-1e308, 1e308), (Texts{"  ×10³⁰⁶", "-100", "-50", "0", "50", "100"}));
    EXPECT_EQ(texts_of(0, 2e-5), (Texts{"  ×10⁻⁶", "0", "5", "10", "15", "20"}));
    EXPECT_EQ(texts_of(1, 60, true), (Texts{"", "1", "2", "5", "10", "20", "50"}));
    EXPECT_EQ(texts_of(1e-2, 10, true), (Texts{"", "0.01", "0.1", "1", "10"}));
    EXPECT_EQ(texts_of(101325.001, 101325.001), (Texts{", relative to 101325.001", "0"}));
    EXPECT_EQ(texts_of(0.1F, 0.1F), (Texts{"", "0.1"}));

    EXPECT_EQ(ticks_of(0.1, 1.9, false, 3).ticks.size(), 3U);
    EXPECT_EQ(texts_of(101325, 101325.39),
              (Texts{", relative to 101325", "0", "0.1", "0.2", "0.3"}));
    EXPECT_EQ(texts_of(-7e9, -7e9 + 2),
              (Texts{", relative to −7×10⁹", "0", "0.5", "1", "1.5", "2"}));
    EXPECT_EQ(typeset("-2.5e-07"), "−2.5×10⁻⁷");

    const EndLabels ends = end_labels_of(1 - 1e-9, 1 + 1e-9);
    EXPECT_EQ((Texts{ends.offset, ends.low, ends.high}), (Texts{"1", "-1e-09", "1e-09"}));
    EXPECT_EQ(label_within(1 + 5e-10, 1 - 1e-9, 1 + 1e-9), "1.0000000005");
    EXPECT_EQ(label_within(1.0 / 3, 0, 1), "0.33333");
}

TEST(AxisLabels, TheyAreTrueAndDistinctForAnyRange) {
    std::vector<std::pair<double, double>> ranges = {
        {-DBL_MAX, DBL_MAX}, {DBL_TRUE_MIN, DBL_MAX}, {0, DBL_TRUE_MIN}, {1e-320, 3e-320},
        {0, 1e-100},         {1e300, 2e300},          {1.1, 109},        {2.1, 21}};
    for (const double high : {1.0, 0.1, -1e12, 1e300, 9.999e-100, DBL_MAX, 2 * DBL_TRUE_MIN}) {
        ranges.emplace_back(std::nextafter(high, -INFINITY), high);
    }
    std::mt19937_64 random(18);
    const auto power = [&](double least, double most) {
        return std::pow(10.0, std::uniform_real_distribution(least, most)(random));
    };
    while (ranges.size() < 5000) {
        const double low = power(-300, 290) * (random() % 2 == 0 ? 1 : -1);
        ranges.emplace_back(low, low + std::abs(low) * power(-15.5, 9));
    }
    for (const auto& [low, high] : ranges) {
        expect_true_labels(low, high, false);
        if (low > 0) {
            expect_true_labels(low, high, true);
        }
        ASSERT_FALSE(HasFailure());
    }
}

TEST(AxisLabels, AnEndIsRoundedToFewDigitsInTheDirectionAsked) {
    EXPECT_EQ(round_within(0.80694375, -1, 1, 0), 0.8069);
    EXPECT_EQ(round_within(0.80694375, -1, 1, 1), 0.807);
    EXPECT_EQ(round_within(-0.80694375, -1, 1, -1), -0.807);
    EXPECT_EQ(round_within(0.3, 0, 0.3, 1), 0.3);
    EXPECT_EQ(round_within(0.3, 0.3, 1, -1), 0.3);
    EXPECT_EQ(round_within(101325.123456, 101325, 101326, 0), 101325.123);
    EXPECT_EQ(round_within(DBL_MAX, 0, DBL_MAX, 1), DBL_MAX);
}

TEST(AxisLabels, WideIntegersKeepAllTheirDigits) {
    EXPECT_EQ(texts_of(0x1p62L, 0x1p62L + 100),
              (Texts{", relative to 4611686018427387000", "920", "940", "960", "980", "1000"}));
    EXPECT_EQ(texts_of(0x1p62L, 0x1p62L), (Texts{", relative to 4611686018427387904", "0"}));
    EXPECT_EQ(exact_label(1 - 0x1p63L), "-9223372036854775807");
    EXPECT_EQ(exact_label(1e18L), "1e+18");
    for (const long double low : {0x1p53L + 1, 1e18L - 1, -0x1p63L, 0x1p64L - 2e6L - 1}) {
        for (const long double length : {1.0L, 3.0L, 100.0L, 999.0L, 12345.0L, 2e6L}) {
            const auto [ticks, offset, power] = ticks_of(low, low + length, false);
            EXPECT_GE(ticks.size(), 2U);
            for (const auto& [position, label] : ticks) {
                const long double along =
                    number_in(offset) - low + number_in(label) * std::pow(10.0L, power);
                EXPECT_NEAR(position, static_cast<double>(along / length), 2e-3)
                    << offset << " + " << label;
            }
        }
    }
}

TEST(Captions, AShownFrameKeepsItsOwnHoweverManyFollow) {
    Captions captions;
    EXPECT_EQ(captions.of(7), "");
    for (std::uint64_t frame = 5; frame < 20000; frame += 2) {
        EXPECT_TRUE(captions.set(frame, std::to_string(frame)));
    }
    EXPECT_FALSE(captions.set(20000, "19999"));
    EXPECT_EQ(captions.of(7), "7");
    EXPECT_EQ(captions.of(9), "");
    EXPECT_EQ(captions.of(19000), "18999");
}

Texts fullest(const Findings& findings, bool is_logarithmic = false) {
    Texts texts;
    for (const Tag& tag : tags_of("u", findings, is_logarithmic)) {
        texts.push_back(tag.wordings.front());
    }
    return texts;
}

TEST(Tags, EachTallyHasOneWithItsFirstIndex) {
    EXPECT_EQ(fullest({.elements = 9}), Texts{});
    const Bounds cell = {{5, 2, 0}, {6, 3, 0}};
    const Findings findings = {.elements = 1000,
                               .nans = {3, {2, 5}, cell},
                               .positive_infinities = {1, {0, 1}},
                               .negative_infinities = {200, {0, 2}},
                               .below = {12, {0, 3}},
                               .above = {374, {0, 4}},
                               .floor = 101325.001,
                               .ceiling = 1e100,
                               .outside = {1, {7}},
                               .share_of_scale = 4 / 255.0};
    EXPECT_EQ(fullest(findings),
              (Texts{"3 NaN in u, first at [2, 5]", "1 +inf in u at [0, 1]",
                     "200 -inf in u, first at [0, 2]", "1 outside in u at [7]; F shows all",
                     "37% above 1e+100 in u, first at [0, 4]",
                     "12 below 101325.001 in u, first at [0, 3]", "u uses 1.6% of its scale"}));
    const std::vector<Tag> tags = tags_of("u", findings, false);
    EXPECT_EQ(tags[0].place, cell);
    EXPECT_EQ(tags[0].wordings.back(), "3 NaN");
    EXPECT_FALSE(tags[1].place);
}

TEST(Tags, AShareIsAllOnlyIfItIsAndALogarithmicScaleLacksWhatIsNotPositive) {
    EXPECT_EQ(fullest({.elements = 1000, .below = {999}}), Texts{"over 99% below 0 in u"});
    EXPECT_EQ(fullest({.elements = 1000, .below = {1000}}, true), Texts{"100% not positive in u"});
    EXPECT_EQ(fullest({.elements = 1'000'000, .below = {500}, .floor = 0.5}, true),
              Texts{"500 below 0.5 in u"});
}

} // namespace
} // namespace transom::present
