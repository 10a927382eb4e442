// The slot protocol against a model, in random interleavings of hosts, streams and displays.
//
// The model's memory is written only when a stream gets to the work, and is checked for as long as
// a display reads it. Streams order their own writes of one slot, as events make them do.
#include "interop/ledger.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <deque>
#include <map>
#include <optional>
#include <random>

namespace transom::interop {
namespace {

using Role = Snapshot::Role;

struct Memory : Slot {
    std::uint64_t value = 0;
    int writes_enqueued = 0;
    int writes_done = 0;
};

struct Write {
    std::size_t array;
    std::shared_ptr<Memory> memory;
    std::uint64_t value;
    int turn;
};

struct Step {
    std::vector<Write> writes;
    std::uint64_t frame = 0;
};

/// What each array must show: its value and its count.
using Truth = std::vector<std::pair<std::uint64_t, std::size_t>>;

struct Read {
    std::uint64_t number;
    std::uint64_t frame;
    std::vector<Version> versions;
};

struct Display {
    explicit Display(std::size_t depth) : reader(depth) {}
    Reader reader;
    bool active = true;
    std::uint64_t submitted = 0;
    std::uint64_t shown = 0;
    std::deque<Read> reads;
};

class World {
public:
    explicit World(unsigned seed)
        : random_(seed), tracks_(1 + pick(3)), streams_(1 + pick(3)), open_(streams_.size()),
          history_{Truth(tracks_.size(), {0, 100})} {
        for (Track& track : tracks_) {
            ledger_.add(track, {100});
        }
        for (std::size_t count = 1 + pick(2); count > 0; --count) {
            const std::size_t depth = 2 + pick(2);
            most_slots_ += depth;
            ledger_.enrol(displays_.emplace_back(depth).reader);
            ledger_.set_active(displays_.back().reader, true);
        }
        // Each world has its own speeds, so some hosts run far ahead and some displays crawl.
        const auto weight = [&] { return static_cast<double>(1U << pick(7)); };
        actions_ = {weight(), weight(), weight(), weight(), 1};
    }

    void act() {
        Display& display = displays_[pick(displays_.size())];
        const std::size_t stream = pick(streams_.size());
        switch (actions_(random_)) {
        case 0:
            open_[stream] ? end_frame(stream, pick(5) != 0) : begin_frame(stream);
            break;
        case 1:
            run(stream);
            break;
        case 2:
            draw(display);
            break;
        case 3:
            finish_read(display);
            break;
        default:
            ledger_.set_active(display.reader, display.active = !display.active);
        }
        check();
    }

    /// Once everything has finished, every display must get to the last frame in a few draws.
    void settle() {
        for (std::size_t stream = 0; stream < streams_.size(); ++stream) {
            if (open_[stream]) {
                end_frame(stream, false);
            }
        }
        while (std::ranges::any_of(streams_, [](const auto& steps) { return !steps.empty(); })) {
            run(pick(streams_.size()));
        }
        for (Display& display : displays_) {
            ledger_.set_active(display.reader, display.active = true);
            for (int round = 0; round < 3; ++round) {
                while (!display.reads.empty()) {
                    finish_read(display);
                }
                draw(display);
                check();
            }
            EXPECT_EQ(display.shown, ledger_.published());
        }
    }

private:
    std::size_t pick(std::size_t count) { return random_() % count; }

    void begin_frame(std::size_t stream) {
        Step step;
        for (std::size_t array = 0; array < tracks_.size(); ++array) {
            if (pick(3) == 0 || writers_.contains(array)) {
                continue;
            }
            writers_[array] = stream;
            if (pick(4) == 0) {
                continue; // Only its count changes.
            }
            std::shared_ptr<Slot> slot = ledger_.claim(tracks_[array], 0);
            if (!slot) {
                ledger_.adopt(tracks_[array], slot = std::make_shared<Memory>());
            }
            EXPECT_NE(slot, tracks_[array].last().slot);
            const auto memory = std::static_pointer_cast<Memory>(slot);
            step.writes.push_back({array, memory, ++values_, memory->writes_enqueued++});
        }
        // Its work is enqueued, and may run, long before the frame ends.
        streams_[stream].push_back(step);
        open_[stream] = std::move(step);
    }

    void end_frame(std::size_t stream, bool publishes) {
        const Step step = *std::exchange(open_[stream], std::nullopt);
        Truth truth = history_.back();
        for (const auto& [array, writer] : writers_) {
            if (writer != stream) {
                continue;
            }
            const auto write = std::ranges::find(step.writes, array, &Write::array);
            const bool wrote = write != step.writes.end();
            truth[array] = {wrote ? write->value : truth[array].first, pick(100)};
            if (publishes) {
                ledger_.change(tracks_[array], wrote ? write->memory : nullptr, truth[array].second,
                               {100}, 0);
            } else if (wrote) {
                Ledger::abandon(*write->memory);
            }
        }
        std::erase_if(writers_, [&](const auto& entry) { return entry.second == stream; });
        if (publishes) {
            history_.push_back(truth);
            streams_[stream].push_back({.frame = ledger_.publish()});
        }
    }

    void run(std::size_t stream) {
        std::deque<Step>& steps = streams_[stream];
        if (steps.empty() || std::ranges::any_of(steps.front().writes, [](const Write& write) {
                return write.turn != write.memory->writes_done;
            })) {
            return;
        }
        for (const Write& write : steps.front().writes) {
            write.memory->value = write.value;
            ++write.memory->writes_done;
        }
        steps.pop_front();
        std::uint64_t finished = ledger_.published();
        for (const auto& each : streams_) {
            for (const Step& step : each) {
                finished = step.frame != 0 ? std::min(finished, step.frame - 1) : finished;
            }
        }
        ledger_.finish(finished);
    }

    void draw(Display& display) {
        ledger_.trade_up(display.reader);
        if (ledger_.ready(display.reader) != nullptr) {
            ledger_.promote(display.reader);
        }
        if (const Snapshot* shown = display.reader.find(Role::shown)) {
            EXPECT_GE(shown->frame, display.shown) << "the picture went back in time";
            display.shown = shown->frame;
            Ledger::note_read(display.reader, ++display.submitted);
            display.reads.push_back({display.submitted, shown->frame, shown->versions});
        }
    }

    void finish_read(Display& display) {
        if (!display.reads.empty()) {
            ledger_.collect(display.reader, display.reads.front().number);
            display.reads.pop_front();
        }
    }

    void check_read(const Read& read) const {
        for (std::size_t array = 0; array < tracks_.size(); ++array) {
            const Version& version = read.versions[array];
            const auto* memory = static_cast<const Memory*>(version.slot.get());
            ASSERT_EQ(std::pair(memory != nullptr ? memory->value : 0, version.count),
                      history_[read.frame][array]);
            ASSERT_TRUE(memory == nullptr || memory->writes_done == memory->writes_enqueued)
                << "enqueued work may write what is being read";
        }
    }

    void check() const {
        for (const Display& display : displays_) {
            std::ranges::for_each(display.reads, [&](const Read& read) { check_read(read); });
            // No starving: a display with room always has a newer frame reserved, if there is one.
            const Snapshot* shown = display.reader.find(Role::shown);
            if (display.active && display.reader.find(Role::unused) != nullptr &&
                ledger_.published() > (shown != nullptr ? shown->frame : 0)) {
                ASSERT_NE(display.reader.find(Role::pending), nullptr);
            }
        }
        for (const Track& track : tracks_) {
            ASSERT_LE(track.slots.size(), most_slots_);
        }
    }

    std::mt19937 random_;
    std::discrete_distribution<int> actions_;
    Ledger ledger_{Pacing::latest};
    std::vector<Track> tracks_;
    std::vector<std::deque<Step>> streams_;
    std::vector<std::optional<Step>> open_;
    std::map<std::size_t, std::size_t> writers_;
    std::deque<Display> displays_;
    std::vector<Truth> history_;
    std::uint64_t values_ = 0;
    std::size_t most_slots_ = 2;
};

TEST(Ledger, KeepsItsPromisesInRandomWorlds) {
    for (unsigned seed = 1; seed <= 1000 && !HasFailure(); ++seed) {
        SCOPED_TRACE("seed " + std::to_string(seed));
        World world(seed);
        for (int step = 0; step < 300 && !HasFailure(); ++step) {
            world.act();
        }
        world.settle();
    }
}

TEST(Ledger, ArraysComeAndGoUnderASnapshot) {
    Ledger ledger(Pacing::latest);
    Track tracks[3];
    Reader reader(2);
    ledger.enrol(reader);
    ledger.set_active(reader, true);
    ledger.add(tracks[0], {10});
    ledger.add(tracks[1], {11});
    ledger.publish();
    ledger.add(tracks[2], {12});
    ledger.remove(tracks[0]);
    const Snapshot& pending = *reader.find(Role::pending);
    EXPECT_EQ(ledger.version(pending, tracks[1]).count, 11U);
    EXPECT_EQ(ledger.version(pending, tracks[2]).count, 12U);
}

} // namespace
} // namespace transom::interop
