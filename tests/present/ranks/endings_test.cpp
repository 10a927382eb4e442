// However one rank's viewer ends or fails, the others do not hang, and nothing is left unmatched.
#include "support/heard.hpp"
#include "thread_job.hpp"

namespace support {
namespace {

using probe::Onlooker;
using Callback = ThreadRanks::Callback;

class RankEndings : public CheckedTest {
protected:
    /// How many collectives a picture of the columns takes.
    static std::size_t count_operations(ThreadJob& job) {
        static const std::size_t count = [&] {
            job.run([](JobRank& own) {
                transom::Viewer viewer = own.open_viewer();
                viewer.add(own.column());
                own.take_step();
                own.expect_last_step(viewer.capture());
            });
            return job.ranks.traffic(0, ThreadRanks::pictures).operations;
        }();
        return count;
    }

    /// Ranks that have closed at different times have published different numbers of frames, and
    /// the next viewer needs the same number.
    static void even_out_frames(ThreadJob& job) {
        std::array<std::uint64_t, 2> frames = {};
        job.run([&](JobRank& own) {
            frames.begin()[own.rank] = own.bridge.stats().frames_published;
            job.ranks.meet();
            while (own.bridge.stats().frames_published < std::ranges::max(frames)) {
                own.take_step();
            }
        });
    }

    /// Steps until the viewer has closed, and a little further.
    static void step_past_closing(JobRank& own, const transom::Viewer& viewer) {
        own.step_until([&] { return !viewer.is_open(); });
        own.take_step();
    }

    /// The layer cannot follow a lost device, and would take most of the others' time.
    Environment lenient = without_validation();
    Heard heard;
};

enum class Leaving {
    closes,
    is_destroyed_elsewhere,
    finalizes,
    is_destroyed_elsewhere_and_finalizes
};

void leave(JobRank& own, transom::Viewer viewer, Leaving how) {
    if (how == Leaving::closes) {
        viewer.close();
    } else if (how == Leaving::finalizes) {
        own.ranks.finalize(own.rank);
        EXPECT_FALSE(viewer.is_open());
    } else {
        std::thread([&] { const transom::Viewer destroyed = std::move(viewer); }).join();
        if (how == Leaving::is_destroyed_elsewhere) {
            own.step_until([&] { return !own.ranks.is_open(own.rank); });
        }
        own.ranks.finalize(own.rank);
    }
}

TEST_F(RankEndings, ARankMayLeaveAtEveryCollectiveOfAPicture) {
    ThreadJob job(2);
    const std::size_t operations = count_operations(job);
    for (std::size_t position = 0; position < operations; ++position) {
        // Once the order has arrived, each run builds pipelines. So the ways then take turns.
        for (std::size_t turn = 0; turn < (position < 2 ? 4 : 1); ++turn) {
            const std::size_t way = (position + turn) % 4;
            SCOPED_TRACE(testing::Message() << "collective " << position << ", way " << way);
            const auto leaver = static_cast<int>((turn + position / 3) % 2);
            job.ranks.hold_pictures(position);
            job.run([&](JobRank& own) {
                transom::Viewer viewer = own.open_viewer(Onlooker::watches);
                viewer.add(own.column());
                if (own.rank != leaver) {
                    step_past_closing(own, viewer);
                    return;
                }
                own.step_until(
                    [&] { return own.traffic(ThreadRanks::pictures).operations > position; });
                job.ranks.release();
                leave(own, std::move(viewer), static_cast<Leaving>(way));
            });
            even_out_frames(job);
        }
    }
    EXPECT_EQ(heard.lines(), std::vector<std::string>{});
}

TEST_F(RankEndings, ATransportErrorInAPictureClosesAllRanks) {
    ThreadJob job(2);
    const std::size_t operations = count_operations(job);
    // After the last case, the other rank has finished the picture.
    const std::array<std::tuple<int, Callback, std::size_t>, 4> cases = {
        {{0, Callback::start, 0},
         {1, Callback::test, 1},
         {1, Callback::start, operations - 2},
         {0, Callback::test, operations - 1}}};
    for (const auto& [rank, callback, position] : cases) {
        SCOPED_TRACE(testing::Message() << "collective " << position);
        const int failing = rank;
        job.ranks.fail(failing, callback, ThreadRanks::pictures, position);
        job.ranks.allow_abandoning(ThreadRanks::pictures);
        job.run([&](JobRank& own) {
            transom::Viewer viewer = own.open_viewer();
            viewer.add(own.column());
            own.take_step();
            EXPECT_REFUSED(std::ignore = viewer.capture(),
                           own.rank == failing ? "the wire is cut"
                                               : "rank " + std::to_string(failing) + " has failed");
            EXPECT_FALSE(viewer.is_open());
            own.take_step();
        });
    }
}

// The steps' channel is how a rank would tell the others, so here only the transport can.
TEST_F(RankEndings, ATransportErrorInAStepClosesThatRankAtOnce) {
    ThreadJob job(2);
    for (const Callback callback : {Callback::start, Callback::test}) {
        job.ranks.fail(1, callback, ThreadRanks::steps, 12);
        job.ranks.report_closed_ranks();
        job.ranks.allow_abandoning(ThreadRanks::steps);
        job.ranks.allow_abandoning(ThreadRanks::pictures);
        job.run([&](JobRank& own) {
            transom::Viewer viewer = own.open_viewer(Onlooker::watches);
            viewer.add(own.column());
            step_past_closing(own, viewer);
            EXPECT_REFUSED(std::ignore = viewer.capture(),
                           own.rank == 1 ? "the wire is cut" : "a rank has closed");
            own.step_until([&] { return !job.ranks.is_open(own.rank); });
        });
        even_out_frames(job);
    }
}

TEST_F(RankEndings, AKernelFaultOnOneRankClosesAll) {
    NEEDS_RIG();
    NEEDS_STREAMS();
    for (const Config& config : configs({Pacing::latest, Pacing::lockstep})) {
        SCOPED_TRACE(testing::PrintToString(config));
        {
            ThreadJob job(2, {.pacing = config.pacing, .transport = config.transport});
            job.run([&](JobRank& own) {
                transom::Viewer viewer = own.open_viewer();
                viewer.add(own.column());
                std::optional<Gate> gate;
                std::future<void> opening;
                if (own.rank == 1) {
                    // The fault comes while the picture waits for the frame.
                    gate.emplace(*own.queue);
                    enqueue_kernel_fault(*own.queue);
                    opening = std::async(std::launch::async, [&] {
                        eventually(
                            [&] { return own.traffic(ThreadRanks::pictures).operations > 1; });
                        gate->open();
                    });
                }
                own.take_step();
                EXPECT_REFUSED(std::ignore = viewer.capture(),
                               own.rank == 1 ? "earlier work failed" : "rank 1 has failed");
                EXPECT_FALSE(viewer.is_open());
                if (own.rank == 0) {
                    own.take_step();
                }
            });
        }
        rig::reset();
    }
}

TEST_F(RankEndings, ALostDeviceOnOneRankClosesAll) {
    NEEDS_RIG();
    for (const auto& [moment, nth] :
         {std::pair(rig::Moment::submit, 1), {rig::Moment::submit, 4}, {rig::Moment::wait, 2}}) {
        ThreadJob job(2);
        std::atomic<int> losses = 0;
        job.run([&, moment = moment, nth = nth](JobRank& own) {
            transom::Viewer viewer = own.open_viewer(Onlooker::watches);
            viewer.add(own.column());
            job.ranks.meet();
            if (own.rank == 0) {
                rig::lose_device(moment, nth);
            }
            // The rank that has lost it may get the error from its bridge.
            std::ignore = error_of([&] { step_past_closing(own, viewer); });
            const std::string error = error_of([&] { std::ignore = viewer.capture(); });
            EXPECT_NE(error, "");
            losses += error.find("device was lost") != std::string::npos ? 1 : 0;
        });
        EXPECT_EQ(losses, 1);
    }
}

TEST_F(RankEndings, AFailedAllocationCostsOnlyThatCapture) {
    NEEDS_RIG();
    ThreadJob job(2);
    std::optional<rig::Fault> fault;
    job.run([&](JobRank& own) {
        transom::Viewer viewer = own.open_viewer();
        const transom::Layer layer = viewer.add(own.column());
        own.take_step();
        int refusals = 0;
        for (int nth = 1;; ++nth) {
            job.ranks.meet();
            if (own.rank == 0) {
                fault = rig::fail_allocation(nth);
            }
            job.ranks.meet();
            // A new size needs new images.
            const std::string error = error_of([&] {
                const transom::Picture picture = viewer.capture(32 * nth, 32 * nth);
                if (layer.error().empty()) {
                    own.expect_last_step(picture);
                }
            });
            EXPECT_TRUE(error.empty() || error.find("no memory") != std::string::npos) << error;
            refusals += error.empty() ? 0 : 1;
            job.ranks.meet();
            if (!fault || !fault->fired()) {
                EXPECT_EQ(error + layer.error(), "");
                break;
            }
        }
        EXPECT_GT(refusals, 0);
        EXPECT_TRUE(viewer.is_open());
    });
}

TEST_F(RankEndings, AProducerThatIsShortOfMemorySeizesAPinnedFrame) {
    NEEDS_RIG();
    ThreadJob job(2);
    std::optional<rig::Fault> full;
    std::atomic<int> last_step = INT_MAX;
    job.run([&](JobRank& own) {
        transom::Viewer viewer = own.open_viewer();
        viewer.add(own.column());
        own.take_step();
        own.expect_last_step(viewer.capture());
        const std::size_t first = own.traffic(ThreadRanks::pictures).operations;
        job.ranks.meet();
        if (own.rank == 0) {
            full = rig::fail_every_call("vkAllocateMemory");
            job.ranks.hold_pictures(first);
        }
        job.ranks.meet();
        // The picture's frame is pinned as its first collective starts, and each array has one
        // slot.
        const transom::present::Channel watcher(viewer);
        own.step_until([&] {
            if (own.rank == 0 && last_step == INT_MAX &&
                own.traffic(ThreadRanks::pictures).operations > first) {
                last_step = own.step + 8;
            }
            return own.step >= last_step;
        });
        job.ranks.meet();
        if (own.rank == 0 && full) {
            EXPECT_TRUE(full->fired());
            full->disarm();
            job.ranks.release();
        }
        own.expect_last_step(viewer.capture());
        // Two captures, and a picture that was given up halfway.
        EXPECT_LT(own.traffic(ThreadRanks::pictures).operations, 3 * first);
        EXPECT_TRUE(viewer.is_open());
    });
}

struct Interruption {};

class RankInterruptions : public RankEndings, public testing::WithParamInterface<Pacing> {
protected:
    /// The next wait of this thread is interrupted.
    static inline thread_local bool interrupts = false;

    ThreadJob job{2, {.pacing = GetParam(), .while_waiting = [] {
                          if (std::exchange(interrupts, false)) {
                              throw Interruption();
                          }
                      }}};

    /// Rank 1's `call` is interrupted, and it then goes on stepping. With `is_late`, it is rank 0
    /// that it waits for.
    void interrupt(bool is_late, const std::function<void(JobRank&, transom::Viewer&)>& call) {
        job.ranks.allow_abandoning(ThreadRanks::pictures);
        job.run([&](JobRank& own) {
            transom::Viewer viewer = own.open_viewer();
            viewer.add(own.column());
            own.take_step();
            if (own.rank == 1) {
                interrupts = true;
                EXPECT_THROW(call(own, viewer), Interruption);
            }
            if (is_late) {
                job.ranks.meet();
            }
            if (own.rank == 0) {
                EXPECT_NE(error_of([&] { call(own, viewer); }), "");
            }
            own.step_until([&] { return !job.ranks.is_open(own.rank); });
            EXPECT_FALSE(viewer.is_open());
        });
    }
};
INSTANTIATE_TEST_SUITE_P(, RankInterruptions, testing::Values(Pacing::latest, Pacing::lockstep),
                         [](const auto& each) { return to_string(each.param); });

TEST_P(RankInterruptions, InAStepThatIsTooFarAhead) {
    interrupt(true, [](JobRank& own, transom::Viewer& viewer) {
        step_past_closing(own, viewer);
        std::ignore = viewer.capture();
    });
}

TEST_P(RankInterruptions, InACaptureThatTheOthersHaveYetToReach) {
    interrupt(true, [](JobRank&, transom::Viewer& viewer) { std::ignore = viewer.capture(); });
}

TEST_P(RankInterruptions, InTheMiddleOfAPicture) {
    job.ranks.hold_pictures(2);
    interrupt(false, [](JobRank&, transom::Viewer& viewer) { std::ignore = viewer.capture(); });
}

} // namespace
} // namespace support
