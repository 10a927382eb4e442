// The redraw policy against a model of the render loop, in simulated time.
#include "present/viewer/redraw_policy.hpp"

#include <gtest/gtest.h>

#include <functional>
#include <random>

namespace {

using namespace std::chrono_literals;
using transom::Seconds;
using transom::present::RedrawPolicy;
using transom::present::Time;
using Change = RedrawPolicy::Change;

Time::duration ticks(Seconds time) {
    return std::chrono::ceil<Time::duration>(time);
}

/// A loop that does as it is told. Work takes as long as it costs.
struct Model {
    explicit Model(double max_fps = 60, bool merges_submissions = false)
        : policy(max_fps, merges_submissions) {}

    /// `happen` is called so often, and wakes the loop.
    void run(
        Seconds length, Seconds between = 1h, const std::function<void()>& happen = [] {}) {
        Time next = world.now;
        for (const Time end = world.now + ticks(length); world.now < end;) {
            if (world.now >= next) {
                happen();
                next = world.now + ticks(between);
            }
            world.is_behind = is_behind && world.wants_picture;
            const RedrawPolicy::Plan plan = policy.plan(world);
            ++plans;
            if (plan.draws || plan.presents) {
                execute(plan);
            } else {
                ASSERT_GT(plan.wake, world.now) << "the loop would spin";
                is_resting = plan.wake == Time::max();
                world.now = std::min({plan.wake, next, end});
            }
        }
    }

    void execute(const RedrawPolicy::Plan& plan) {
        EXPECT_TRUE(world.is_watched || world.paces_lockstep);
        EXPECT_TRUE(world.wants_picture || (world.paces_lockstep && !plan.presents));
        const bool presents_last = policy.is_unpresented() && is_behind;
        const bool is_final = plan.draws && plan.presents && !presents_last && !measures;
        const Seconds cost = (plan.draws ? drawing * (plan.refines ? 4 : 1) : Seconds{}) +
                             (plan.picks ? picking : Seconds{}) +
                             (plan.presents ? presenting : Seconds{});
        if (plan.draws) {
            policy.note_drawn();
            ++draws;
            refinements += plan.refines ? 1 : 0;
            world.is_rough = has_edges && !plan.refines;
        }
        picks += plan.picks ? 1 : 0;
        ++submissions;
        is_behind = plan.draws ? !is_final : plan.picks && is_behind && !presents_last;
        spent += cost;
        world.now += ticks(cost);
        policy.finish(plan, {.end = world.now,
                             .cost = cost,
                             .is_unpresented = (plan.draws || plan.picks) && !is_final});
    }

    void stream(Seconds length) {
        run(length, 1ms, [&] { policy.note(Change::layers); });
    }

    /// The share of the device that it takes over that time, once it has settled.
    double share(const std::function<void(Seconds)>& act, Seconds length) {
        act(length / 4);
        const Time start = world.now;
        spent = {};
        plans = draws = picks = submissions = 0;
        act(length);
        return spent / (world.now - start);
    }
    double streaming_share(Seconds length) {
        return share([&](Seconds time) { stream(time); }, length);
    }

    RedrawPolicy policy;
    RedrawPolicy::Inputs world = {
        .now = Time{} + 1h, .budget = 0.1, .load = 1, .is_watched = true, .wants_picture = true};
    Seconds drawing = 20ms;
    Seconds picking = 10ms;
    Seconds presenting = 1ms;
    /// Whether a picture cannot be presented in its own submission.
    bool measures = false;
    bool has_edges = false;

    bool is_behind = true;
    bool is_resting = false;
    Seconds spent = {};
    int plans = 0;
    int draws = 0;
    int refinements = 0;
    int picks = 0;
    int submissions = 0;
};

TEST(RedrawPolicy, APictureOfAnyCostTakesTheBudgetAndNoMore) {
    for (const double budget : {0.01, 0.1, 0.4}) {
        for (const Seconds cost : {10ms, 200ms, 3000ms}) {
            Model model;
            model.world.budget = budget;
            model.drawing = cost;
            EXPECT_NEAR(model.share(
                            [&](Seconds time) {
                                model.run(time, cost / 4,
                                          [&] { model.policy.note(Change::layers); });
                            },
                            200 * cost / budget) /
                            budget,
                        1, 0.02)
                << budget << " " << cost.count();
        }
    }
}

TEST(RedrawPolicy, OnlyAPictureThatHasStoodStillIsAntialiasedAndOnlyOnce) {
    Model model;
    model.has_edges = true;
    model.world.budget = 1;
    model.drawing = 5ms;
    model.run(3s, 190ms, [&] { model.policy.note(Change::layers); });
    EXPECT_EQ(model.refinements, 0);
    model.policy.note(Change::view);
    model.run(190ms);
    EXPECT_EQ(model.refinements, 0);
    model.run(40ms);
    EXPECT_EQ(model.refinements, 1);
    model.run(10s, 50ms, [&] { model.policy.note(Change::cursor); });
    EXPECT_EQ(model.refinements, 1);
}

TEST(RedrawPolicy, AntialiasingKeepsToTheBudgetAndCostsSlowStepsNoPicture) {
    for (const Seconds step : {300ms, 700ms, 1100ms, 1500ms, 5000ms}) {
        std::array<int, 2> frames = {};
        for (const bool has_edges : {false, true}) {
            Model model;
            model.has_edges = has_edges;
            model.run(100 * step, step, [&] { model.policy.note(Change::layers); });
            frames[has_edges ? 1 : 0] = model.draws - model.refinements;
            EXPECT_LE(model.spent / (100 * step), 0.102) << step.count();
            EXPECT_TRUE(!has_edges || step < 1500ms || model.refinements >= 99) << step.count();
        }
        EXPECT_NEAR(frames[0], frames[1], 1) << step.count();
    }
}

TEST(RedrawPolicy, WithRoomOrNoLimitOnlyMaxFpsPacesIt) {
    for (const auto& [budget, load] : {std::pair(0.1, 0.0), {0.1, 0.09}, {1.0, 1.0}}) {
        Model model;
        model.world.budget = budget;
        model.world.load = load;
        model.drawing = 14ms;
        model.streaming_share(10s);
        EXPECT_NEAR(model.draws, 600, 2);
    }
}

TEST(RedrawPolicy, ViewersThatAreWatchedAtOnceShareTheBudget) {
    Model model;
    model.world.viewers = 4;
    EXPECT_NEAR(model.streaming_share(200s), 0.025, 0.001);
}

TEST(RedrawPolicy, ASimulationThatIsCrowdedOutWinsItsDeviceBack) {
    // It gets what the viewer leaves, and never less than half.
    double share = 0.5;
    for (int reading = 0; reading < 4; ++reading) {
        share = transom::present::allowed_share(0.1, 1 - std::min(share, 0.5), false);
    }
    EXPECT_EQ(share, 0.1);
}

TEST(RedrawPolicy, ADragMayTakeHalfUntilItsLastPicture) {
    Model model;
    model.drawing = 300ms;
    model.world.is_dragging = true;
    EXPECT_NEAR(model.streaming_share(100s), 0.5, 0.01);
    model.world.is_dragging = false;
    model.policy.note(Change::view);
    model.run(700ms);
    EXPECT_FALSE(model.policy.is_stale());
    EXPECT_NEAR(model.streaming_share(400s), 0.1, 0.003);
}

TEST(RedrawPolicy, TheCursorIsAnsweredDuringALongRestAndStillPaidFor) {
    Model model;
    model.drawing = 1s;
    const auto wiggle = [&](Seconds time) {
        model.run(time, 10ms, [&] {
            model.policy.note(Change::layers);
            model.policy.note(Change::cursor);
        });
    };
    EXPECT_NEAR(model.share(wiggle, 2000s), 0.1, 0.003);
    EXPECT_GT(model.picks, 3 * 2000);
    EXPECT_GT(model.draws, 0.45 * 200);
}

TEST(RedrawPolicy, PlotsAndEncodingArePaidForToo) {
    Model plotting;
    plotting.presenting = 5ms;
    const auto plot = [&](Seconds time) {
        plotting.run(time, 1ms, [&] { plotting.policy.note(Change::widgets); });
    };
    EXPECT_LE(plotting.share(plot, 20s), 0.101);
    EXPECT_GT(plotting.submissions, 200);

    Model encoding;
    const auto encode = [&](Seconds time) {
        encoding.run(time, 10ms, [&] {
            encoding.policy.note(Change::layers);
            encoding.policy.charge_encoding(600us);
        });
    };
    EXPECT_NEAR(encoding.share(encode, 100s), 0.1 - 0.06, 0.004);
}

TEST(RedrawPolicy, IdleCoresPayForPicturesButNotForABusyThreadsCopies) {
    Model model;
    model.world.load = 0.05;
    model.world.producer_load = 1;
    model.drawing = 5ms;
    int copies = 0;
    model.run(100s, 1ms, [&] {
        RedrawPolicy ahead = model.policy;
        if (!model.policy.is_stale() && ahead.plan(model.world).asks_for_frame) {
            model.policy.charge_copying(20ms);
            model.policy.note(Change::layers);
            ++copies;
        }
    });
    EXPECT_NEAR(copies, 0.1 * 100 / 0.02, 10);
    // Frames that come unasked are drawn as fast as ever.
    model.streaming_share(10s);
    EXPECT_NEAR(model.draws, 600, 2);
}

TEST(RedrawPolicy, OneDearCopyDoesNotStopThePictures) {
    Model model;
    model.stream(2s);
    model.policy.charge_copying(30s);
    model.draws = 0;
    model.stream(2s);
    EXPECT_GE(model.draws, 5);
}

TEST(RedrawPolicy, AFrameIsDrawnBeforeItsCopyIsPaidFor) {
    Model model;
    model.run(2s);
    model.policy.charge_copying(45ms);
    model.policy.note(Change::layers);
    const RedrawPolicy::Plan plan = model.policy.plan(model.world);
    EXPECT_TRUE(plan.draws && plan.then_holds);
    model.execute(plan);
    EXPECT_GT(model.policy.plan(model.world).paid_up_at, model.world.now + 350ms);
}

TEST(RedrawPolicy, FramesAreHeldOnlyWhileTheBudgetLimits) {
    Model model;
    model.stream(2s);
    model.run(2s);
    model.drawing = 100ms;
    model.stream(5s);
    model.run(2s);
    model.policy.note(Change::layers);
    const RedrawPolicy::Plan plan = model.policy.plan(model.world);
    EXPECT_TRUE(plan.draws && plan.asks_for_frame && plan.then_holds);
    model.execute(plan);
    EXPECT_FALSE(model.policy.plan(model.world).asks_for_frame);
    model.world.load = 0;
    const RedrawPolicy::Plan free = model.policy.plan(model.world);
    EXPECT_TRUE(free.asks_for_frame && !free.then_holds);
}

TEST(RedrawPolicy, OnAGpuAMeasuredPictureSharesTheNextOnesSubmission) {
    for (const bool merges_submissions : {true, false}) {
        Model model(60, merges_submissions);
        model.measures = true;
        model.drawing = model.presenting = 100us;
        model.streaming_share(10s);
        EXPECT_NEAR(model.draws, 600, 2);
        EXPECT_NEAR(model.submissions, merges_submissions ? 600 : 1200, 4);
        model.run(30ms);
        EXPECT_FALSE(model.is_behind);
    }
    // A picture is not held back for a next one that is far off.
    Model slow(60, true);
    slow.measures = true;
    slow.stream(1s);
    slow.run(1s);
    slow.policy.note(Change::layers);
    slow.run(22ms);
    EXPECT_FALSE(slow.is_behind);
}

TEST(RedrawPolicy, SeededWorldsKeepEveryPromise) {
    for (unsigned seed = 1; seed <= 300; ++seed) {
        SCOPED_TRACE(seed);
        std::mt19937 random(seed);
        const auto chance = [&](double odds) { return std::bernoulli_distribution(odds)(random); };
        const auto between = [&](double low, double high) {
            return low * std::pow(high / low, std::uniform_real_distribution<>()(random));
        };
        const double max_fps = chance(0.2) ? 0 : between(5, 240);
        Model model(max_fps, chance(0.5));
        model.world.budget = between(0.02, 0.45);
        model.drawing = Seconds(between(1e-4, 0.04));
        model.picking = model.drawing * between(0.05, 0.2);
        model.presenting = model.drawing * between(0.01, 0.04);
        const Time start = model.world.now;
        Seconds dragging = {};
        for (int phase = 0; phase < 20; ++phase) {
            model.world.is_watched = chance(0.8);
            model.world.wants_picture = model.world.is_watched && chance(0.8);
            model.world.is_dragging = chance(0.1);
            model.measures = chance(0.5);
            const double odds[] = {between(0.01, 1), between(0.01, 1), between(0.01, 1)};
            const Time before = model.world.now;
            model.run(Seconds(between(0.01, 3)), Seconds(between(1e-3, 0.1)), [&] {
                const Change changes[] = {Change::layers, Change::cursor, Change::widgets};
                for (std::size_t kind = 0; kind < 3; ++kind) {
                    if (chance(odds[kind])) {
                        model.policy.note(changes[kind]);
                    }
                }
            });
            dragging += model.world.is_dragging ? model.world.now - before : Seconds{};
        }
        const Seconds time = model.world.now - start;
        const Seconds one_picture = model.drawing + 2 * (model.picking + model.presenting);
        EXPECT_LE(model.spent,
                  model.world.budget * (time - dragging) + 0.5 * dragging + 2 * one_picture);
        EXPECT_TRUE(max_fps == 0 || model.draws <= max_fps * time.count() + 1);

        // The last frame is shown, and then the loop sleeps for good.
        model.world.is_watched = model.world.wants_picture = true;
        model.world.is_dragging = false;
        model.policy.note(Change::layers);
        model.run(4 * one_picture / model.world.budget + 1s);
        EXPECT_TRUE(!model.policy.is_stale() && !model.is_behind && model.is_resting);
    }
}

TEST(RedrawPolicy, LockstepDrawsUnseenAndNothingElseDoes) {
    Model model;
    model.world = {.now = model.world.now};
    model.stream(1s);
    EXPECT_EQ(model.submissions, 0);
    model.world.paces_lockstep = true;
    model.drawing = 1ms;
    model.stream(1s);
    EXPECT_NEAR(model.draws, 60, 1);
}

} // namespace
