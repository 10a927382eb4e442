// What plots keep of their numbers. It needs no device.
#include "present/ui/plots.hpp"

#include <transom/error.hpp>

#include <gtest/gtest.h>

#include <map>
#include <random>

namespace transom::present {
namespace {

using Points = std::map<double, double>;

CurveBucket whole_of(const CurveHistory& history) {
    CurveBucket all;
    for (const CurveBucket& bucket : history.buckets()) {
        all.merge(bucket);
    }
    return all;
}

Points points_of(const CurveHistory& history) {
    Points points;
    for (const CurveBucket& bucket : history.buckets()) {
        for (const CurveBucket::Point& point : bucket.points()) {
            if (bucket.has_finite()) {
                points[point.step] = point.value;
            }
        }
    }
    return points;
}

TEST(CurveHistories, MergingKeepsTheCountAndTheStepOfSpikesAndWhatIsNotFinite) {
    CurveHistory history;
    for (int step = 0; step < 65536; ++step) {
        history.add(step, step == 129 || step == 255 ? NAN
                          : step == 200              ? INFINITY
                          : step == 65535            ? -HUGE_VAL
                          : step == 40001            ? 2
                                                     : 1 + step * 1e-15);
        ASSERT_LE(history.buckets().size(), CurveHistory::most_buckets);
    }
    EXPECT_GE(history.buckets().size(), CurveHistory::most_buckets / 2);
    const CurveBucket all = whole_of(history);
    const auto [nans, positive, negative] = all.non_finite;
    EXPECT_EQ(std::tuple(nans.count, nans.first, nans.last), std::tuple(2U, 129, 255));
    EXPECT_EQ(std::tuple(positive.count, positive.first), std::tuple(1U, 200));
    EXPECT_EQ(std::tuple(negative.count, negative.first), std::tuple(1U, 65535));
    EXPECT_EQ(std::tuple(all.high.step, all.high.value), std::tuple(40001, 2));
    EXPECT_EQ(all.last.value, 1 + 65534 * 1e-15);
}

TEST(CurveHistories, SparseStepsKeepTheirValuesAfterDenseOnes) {
    CurveHistory history;
    for (int step = 0; step < 20000; ++step) {
        history.add(step, 0);
    }
    for (int step = 1; step <= 100; ++step) {
        history.add(step * 1e5, step);
    }
    const Points points = points_of(history);
    for (int step = 1; step <= 100; ++step) {
        EXPECT_EQ(points.at(step * 1e5), step);
    }
}

TEST(CurveHistories, AllThatIsKeptIsTrueAtAnyScaleThroughCutsAndLateValues) {
    std::mt19937 random(1);
    for (const double unit : {1e-290, 0.1, 1.0, 1e290}) {
        CurveHistory history;
        Points truth;
        int next = -3000;
        for (int round = 0; round < 6; ++round) {
            for (int count = 0; count < 1500; ++count) {
                next += 2 + static_cast<int>(random() % 9);
                // The second of each pair is late.
                for (const int step : {next, next - 1}) {
                    history.add(step * unit, truth[step * unit] = static_cast<double>(random()));
                }
            }
            next -= static_cast<int>(random() % 5000);
            history.cut(next * unit);
            truth.erase(truth.lower_bound(next * unit), truth.end());
            for (const auto& [step, value] : points_of(history)) {
                ASSERT_EQ(truth.at(step), value);
            }
            const std::vector<CurveBucket>& buckets = history.buckets();
            ASSERT_LE(buckets.size(), CurveHistory::most_buckets);
            ASSERT_GT(buckets.size(), 50U);
            for (std::size_t index = 1; index < buckets.size(); ++index) {
                ASSERT_LT(buckets[index - 1].to, buckets[index].from);
            }
        }
    }
}

TEST(CurveHistories, ACutInsideABucketKeepsOnlyWhatLiesBeforeIt) {
    CurveHistory history;
    for (int step = 0; step < 60000; ++step) {
        history.add(step, step == 1030 ? 5 : step == 1031 ? INFINITY : step >= 1040 ? NAN : 0);
    }
    history.cut(1035);
    const CurveBucket all = whole_of(history);
    EXPECT_EQ(all.high.value, 5);
    EXPECT_EQ(all.non_finite[CurveBucket::positive_infinity].count, 1U);
    EXPECT_EQ(all.non_finite[CurveBucket::nan].count, 0U);
    EXPECT_LT(all.to, 1035);
}

class Plotting : public testing::Test {
protected:
    Plots::Receipt plot(const std::vector<PlotValue>& values, std::optional<double> step = {}) {
        return plots.append("loss", values, step);
    }
    [[nodiscard]] Plot::Curve curve(std::size_t index) const {
        return plots.snapshot().at(0).curves.at(index);
    }
    [[nodiscard]] Points points(std::size_t index) const { return points_of(curve(index).history); }

    Plots plots{[] {}};
    const float number = 0;
};

TEST_F(Plotting, WithoutStepsCurvesKeepPaceWithEachOther) {
    plot({{"train", 1}});
    plot({{"test", 2}});
    plot({{"train", 3}});
    plot({{"test", 4}, {"train", 5}});
    plot({{"train", 6}}, 10);
    EXPECT_EQ(plot({{"test", 7}}).step, 10);
    EXPECT_EQ(points(0), (Points{{0, 1}, {1, 3}, {2, 5}, {10, 6}}));
    EXPECT_EQ(points(1), (Points{{0, 2}, {2, 4}, {10, 7}}));
}

TEST_F(Plotting, GoingBackForgetsACurvesValuesAndDoubtsThoseBesideIt) {
    for (const int step : {0, 10, 20, 30}) {
        plot({{"train", step}, {"test", step}}, step);
    }
    plot({{"train", -1}}, 10);
    EXPECT_EQ(points(0), (Points{{0, 0}, {10, -1}}));
    EXPECT_EQ(curve(1).doubted_from, 10);
    plot({{"train", -2}}, 26);
    plot({{"test", -3}}, 25);
    EXPECT_EQ(points(1), (Points{{0, 0}, {25, -3}}));
    EXPECT_EQ(std::pair(curve(0).doubted_from, curve(1).doubted_from),
              std::pair(HUGE_VAL, HUGE_VAL));
}

TEST_F(Plotting, ACurveThatGoesOnKeepsItsValuesWhenAnotherComesOutOfOrder) {
    plot({{"train", 1}}, 0);
    plot({{"train", 2}}, 100);
    plot({{"test", 3}}, 90);
    plot({{"train", 4}}, 101);
    plot({{"test", 5}}, 80);
    plot({{"train", 6}}, 102);
    EXPECT_EQ(points(0).size(), 4U);
    EXPECT_EQ(curve(0).doubted_from, HUGE_VAL);
}

TEST_F(Plotting, ADoubtedStretchThatTheRunHasPassedAgainIsSetAside) {
    for (const int step : {0, 10, 20, 30}) {
        plot({{"train", step}, {"test", step == 30 ? NAN : 1.0}}, step);
    }
    plot({{"train", -1}}, 15);
    plot({{"test", 2}, {"train", -2}}, 40);
    EXPECT_EQ(points(1), (Points{{0, 1}, {10, 1}, {40, 2}}));
    EXPECT_EQ(whole_of(curve(1).history).non_finite[CurveBucket::nan].count, 0U);
    const CurveBucket aside = whole_of(curve(1).abandoned.at(0));
    EXPECT_EQ(std::tuple(aside.from, aside.to, aside.non_finite[CurveBucket::nan].count),
              std::tuple(20, 30, 1U));
    plot({{"test", 3}}, 5);
    EXPECT_TRUE(curve(1).abandoned.at(0).buckets().empty());
}

TEST_F(Plotting, AValueThatOpensTheResumedRunIsNotDoubted) {
    plot({{"train", 1}, {"test", 1}}, 0);
    plot({{"train", 2}}, 30);
    for (const int step : {10, 20}) {
        plot({{"test", 3}, {"train", 3}}, step);
    }
    EXPECT_EQ(points(1), (Points{{0, 1}, {10, 3}, {20, 3}}));
}

TEST_F(Plotting, RunsThatFollowEachOtherAreLeftAloneAndAStepMayRepeat) {
    for (const char* run : {"slow", "fast", "slow", "fast"}) {
        for (const int step : {0, 1, 1}) {
            plot({{run, step}}, step);
        }
    }
    EXPECT_EQ(std::pair(curve(0).doubted_from, points(0).size()), std::pair(HUGE_VAL, 2UL));
    plot({{"fast", 9}}, 1);
    const CurveBucket last = curve(1).history.buckets().back();
    EXPECT_EQ(std::pair(last.low.value, last.high.value), std::pair(1.0, 9.0));
}

TEST_F(Plotting, ALateNumberTakesItsOwnStepUnlessThatWasGivenUp) {
    const auto first = plot({{"", &number, host}}, 1);
    const auto second = plot({{"", &number, host}}, 3);
    plot({{"", 7}}, 4);
    plot({{"", 8}}, 2);
    plots.deliver("loss", first.first_ticket, 5);
    plots.deliver("loss", second.first_ticket, 6);
    EXPECT_EQ(points(0), (Points{{1, 5}, {2, 8}}));
    EXPECT_EQ(curve(0).latest, 8);
    EXPECT_TRUE(curve(0).awaited.empty());
}

TEST_F(Plotting, ARefusedCallChangesNothing) {
    std::vector<PlotValue> values;
    values.reserve(Plots::most_curves + 1);
    for (std::size_t index = 0; index <= Plots::most_curves; ++index) {
        values.emplace_back(std::to_string(index), 1);
    }
    EXPECT_THROW(plot(values), Error);
    EXPECT_THROW(plot({{std::string(257, 'a'), 1}}), Error);
    EXPECT_THROW(plot({{"a", 1}}, NAN), Error);
    EXPECT_EQ(plots.count(), 0U);
    values.pop_back();
    plot(values, 5);
    EXPECT_THROW(plot({{"0", 2}, {"other", 2}}, 0), Error);
    EXPECT_EQ(points(0), (Points{{5, 1}}));
}

} // namespace
} // namespace transom::present
