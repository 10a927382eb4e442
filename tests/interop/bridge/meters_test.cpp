// What watching has cost, in simulated time.
#include "interop/bridge/stall_meter.hpp"
#include "interop/bridge/watching_cost.hpp"
#include "present/ui/rate_meter.hpp"

#include <gtest/gtest.h>

namespace {

using namespace std::chrono_literals;
using transom::Seconds;
using transom::interop::StallMeter;

TEST(WatchingCost, TheShareIsOfTheLastFewSeconds) {
    auto now = StallMeter::Time{} + 1h;
    transom::interop::WatchingCost cost(now);
    for (const auto period : {10ms, 300ms, 2000ms}) {
        for (const double share : {0.5, 0.1}) {
            for (const auto end = now + 20s; now < end;) {
                cost.add(now += period, share * period);
            }
            EXPECT_NEAR(cost.share(now), share, 1e-6);
        }
    }
    EXPECT_NEAR(cost.total().count(), 36, 0.2);
    EXPECT_EQ(cost.share(now + 6s), 0);
}

enum class Gap { none, pause, long_step };
struct Findings {
    double factor;
    double contention;
    double contention_afterwards;
};

/// Steps go at `speed` during pictures of 20 ms, which use half of the cores.
Findings run_beside(std::chrono::milliseconds step, double speed, Gap gap = Gap::none) {
    StallMeter meter;
    double factor = 0;
    double progress = 0;
    auto now = StallMeter::Time{} + 1h;
    for (int tick = 0; tick < 200'000; ++tick, now += 100us) {
        const int phase = tick % 1997;
        if (phase == 0) {
            factor = meter.begin_work();
        } else if (phase == 200) {
            meter.end_work(now, 20ms, 10ms);
        }
        if (gap != Gap::none && tick > 180'000 && tick < 190'000) {
            gap == Gap::pause ? meter.skip_step() : void();
        } else if (progress += (phase < 200 ? speed : 1) * (Seconds(100us) / step); progress >= 1) {
            progress -= 1;
            meter.note_step(now, {});
        }
    }
    return {factor, meter.contention(now), meter.contention(now + 2s)};
}

TEST(StallMeter, ItFindsWhatStepsOfAnyLengthLose) {
    for (const auto step : {1ms, 13ms, 70ms}) {
        EXPECT_NEAR(run_beside(step, 0).factor, 2, 0.1);
        EXPECT_NEAR(run_beside(step, 0.25).factor, 1.5, 0.1);
        // Never less than the CPU time.
        EXPECT_EQ(run_beside(step, 1).factor, 1);
    }
}

TEST(PanelMeter, CountsOnlyWhatCameAfterItsViewerOpened) {
    const transom::Stats week = {.display_wait_seconds = 1e5};
    transom::present::RateMeter meter(week, 1000000);
    meter.renew(week, 1000000);
    EXPECT_FALSE(meter.rates().steps_a_second > 0 || meter.rates().waiting > 0);
}

TEST(StallMeter, NeitherAPauseNorOneLongStepIsAStall) {
    EXPECT_LT(run_beside(1ms, 0.5, Gap::pause).factor, 1.1);
    EXPECT_LT(run_beside(1ms, 0.5, Gap::long_step).factor, 1.1);
}

TEST(StallMeter, OnlyStepsThatPicturesSlowWantTheDevice) {
    EXPECT_EQ(run_beside(13ms, 0).contention, 1);
    EXPECT_LT(run_beside(13ms, 1).contention, 0.1);
    // Nothing can be compared.
    EXPECT_EQ(run_beside(500ms, 1).contention, 1);
    EXPECT_EQ(run_beside(13ms, 0).contention_afterwards, 0);
}

TEST(StallMeter, WithNoQuietStepItTakesTheMiddle) {
    EXPECT_NEAR(run_beside(500ms, 0.25).factor, std::sqrt(2), 1e-6);
}

} // namespace
