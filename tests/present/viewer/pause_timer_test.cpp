#include "present/viewer/pause_timer.hpp"

#include <gtest/gtest.h>

namespace transom::present {
namespace {

TEST(PauseTimer, AUsersPauseEndsAMinuteAfterTheLastUserHasGone) {
    const auto at = [](int seconds) { return Time{} + std::chrono::seconds(seconds); };
    PauseTimer timer;
    EXPECT_EQ(timer.update(at(0), true, true), Time::max());
    EXPECT_EQ(timer.update(at(1000), true, false), at(1060));
    EXPECT_EQ(timer.update(at(1030), true, false), at(1060));
    // A page that comes back starts it anew.
    EXPECT_EQ(timer.update(at(1059), true, true), Time::max());
    EXPECT_EQ(timer.update(at(1100), true, false), at(1160));
    // The program has taken the pause over.
    EXPECT_EQ(timer.update(at(1110), false, false), Time::max());
}

} // namespace
} // namespace transom::present
