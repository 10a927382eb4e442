// A solver's floating-point traps, rounding and flags.
#include "base/float_guard.hpp"
#include "base/thread.hpp"
#include "support/fixture.hpp"
#include "support/screen.hpp"

#include <transom/survey.hpp>

#include <cfenv>
#include <cfloat>
#include <tuple>

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace support {
namespace {

auto float_state() {
#if defined(__x86_64__)
    const unsigned sse = _mm_getcsr();
#else
    const unsigned sse = 0;
#endif
    return std::tuple(fegetexcept(), std::fegetround(), std::fetestexcept(FE_ALL_EXCEPT), sse);
}

/// Runs `work` in a solver's environment, and says whether that was the same afterwards.
template <class Work>
bool is_kept(int traps, Work work) {
    std::fesetenv(FE_DFL_ENV);
    std::fesetround(FE_UPWARD);
#if defined(__x86_64__)
    constexpr unsigned flush_to_zero = 0x8040;
    _mm_setcsr(_mm_getcsr() | flush_to_zero);
#endif
    feenableexcept(traps);
    const auto before = float_state();
    work();
    const auto after = float_state();
    std::fesetenv(FE_DFL_ENV);
    return before == after;
}

class Floats : public CheckedTest {};

TEST_F(Floats, EveryCallWorksWithTrapsOnAndRaisesNoFlag) {
    const auto queue = open_queue();
    for (const int traps : {FE_ALL_EXCEPT, 0}) {
        std::optional<transom::Bridge> bridge;
        std::optional<transom::Frame> frame;
        transom::Array<std::uint32_t> array;
        EXPECT_TRUE(is_kept(traps, [&] {
            std::ignore = transom::survey();
            bridge.emplace(queue->stream());
            array = bridge->array<std::uint32_t>("a", {1000});
            std::ignore = error_of([&] { bridge->array<float>("huge", {1000001ULL << 20U}); });
        }));
        std::optional<Screen> screen(std::in_place, *bridge, std::vector<transom::AnyArray>{array});
        screen->start([](const Shot&) {});
        EXPECT_TRUE(is_kept(traps, [&] {
            for (int step = 0; step < 20; ++step) {
                std::ignore = bridge->wants_frame();
                frame = bridge->begin_frame();
                frame->resize(array, {1000 + step});
                frame->previous(array);
                frame->update(array);
                frame->write(bridge->texture<float>("t", {4, 4}), 0);
                if (step % 4 != 0) {
                    frame->publish();
                }
                frame.reset();
                std::ignore = bridge->stats();
            }
        }));
        screen.reset();
        EXPECT_TRUE(is_kept(traps, [&] {
            bridge->close();
            bridge.reset();
            array = {};
        }));
    }
}

TEST_F(Floats, WhileWaitingHasTheCallersEnvironmentAndThreadsTheDefault) {
    const auto queue = open_queue();
    decltype(float_state()) callers, seen, threads;
    transom::Bridge bridge(queue->stream(), {.transport = Transport::none, .while_waiting = [&] {
                                                 seen = float_state();
                                                 throw transom::Error("enough");
                                             }});
    transom::interop::Subscription display(bridge);
    display.pause(true);
    std::fesetenv(FE_DFL_ENV);
    const auto plain = float_state();
    EXPECT_TRUE(is_kept(FE_ALL_EXCEPT, [&] {
        callers = float_state();
        std::ignore = error_of([&] { std::ignore = bridge.begin_frame(); });
        transom::base::start_thread("test", [&] { threads = float_state(); }).join();
    }));
    EXPECT_EQ(seen, callers);
    EXPECT_EQ(threads, plain);
}

// Long doubles have registers of their own on x86, where a flag can also wait for its trap.
TEST_F(Floats, TheGuardKeepsTheFlagsOfLongDoublesToo) {
    const auto overflow = [] {
        const transom::base::FloatGuard guard;
        volatile long double huge = LDBL_MAX;
        huge = huge * huge;
    };
    EXPECT_TRUE(is_kept(FE_ALL_EXCEPT, overflow));
    volatile long double zero = 0;
    zero = 1 / zero;
    feenableexcept(FE_DIVBYZERO);
    overflow();
    const int raised = std::fetestexcept(FE_ALL_EXCEPT);
    std::fesetenv(FE_DFL_ENV);
    EXPECT_EQ(raised, FE_DIVBYZERO);
}

} // namespace
} // namespace support
