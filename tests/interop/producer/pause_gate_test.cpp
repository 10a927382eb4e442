#include "interop/producer/pause_gate.hpp"

#include <gtest/gtest.h>

namespace transom::interop {
namespace {

TEST(PauseGate, ItOpensOnlyOnceEveryHolderHasResumed) {
    PauseGate gate;
    PauseGate::Holder first;
    PauseGate::Holder second;
    gate.set_pausing(first, true);
    gate.set_pausing(first, true);
    gate.set_pausing(second, true);
    gate.set_pausing(first, false);
    EXPECT_FALSE(gate.is_open());
    gate.allow_step(first);
    EXPECT_FALSE(gate.is_open()) << "only a holder that pauses may step";
    gate.set_pausing(second, false);
    EXPECT_TRUE(gate.is_open());
}

TEST(PauseGate, ASingleStepIsUsedOnceAndDoesNotOutliveItsPause) {
    PauseGate gate;
    PauseGate::Holder holder;
    gate.set_pausing(holder, true);
    gate.allow_step(holder);
    EXPECT_TRUE(gate.is_open());
    gate.pass_and_prepay(7);
    EXPECT_FALSE(gate.is_open());
    EXPECT_TRUE(gate.take_prepaid(7));
    EXPECT_FALSE(gate.take_prepaid(7));

    gate.allow_step(holder);
    gate.set_pausing(holder, false);
    gate.set_pausing(holder, true);
    EXPECT_FALSE(gate.is_open());
}

} // namespace
} // namespace transom::interop
