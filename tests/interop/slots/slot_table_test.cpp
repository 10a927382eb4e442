// The slot protocol against a model, in random interleavings of hosts, streams and consumers.
//
// The model's memory is written only when a stream gets to the work, and is checked for as long as
// a consumer reads it. Streams order their own writes of one slot, as events make them do.
// In half of the worlds memory is short, so that producers seize slots and write in place.
#include "interop/slots/slot_table.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <deque>
#include <map>
#include <optional>
#include <random>
#include <set>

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
    int order;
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
    /// Which arrays it does not read, since an abandoned frame had written over them.
    std::vector<bool> is_busy = {};
};

struct ModelConsumer {
    explicit ModelConsumer(std::size_t depth) : reader(depth) {}
    Reader reader;
    bool active = true;
    std::uint64_t submitted = 0;
    std::uint64_t shown = 0;
    std::deque<Read> reads;
    /// An open lease, which has no number yet.
    std::optional<Read> lease;
    /// The frame that it must get next, after `activate_at_last`.
    std::optional<std::uint64_t> pinned;
};

class World {
public:
    explicit World(unsigned seed)
        : random_(seed), arrays_(1 + pick(3)), streams_(1 + pick(3)), open_(streams_.size()),
          history_{Truth(arrays_.size(), {0, 100})} {
        for (ArrayHistory& array : arrays_) {
            table_.add(array, {100});
        }
        for (std::size_t count = 1 + pick(2); count > 0; --count) {
            const std::size_t depth = 2 + pick(2);
            most_slots_ += depth;
            table_.add_reader(consumers_.emplace_back(depth).reader);
            table_.set_active(consumers_.back().reader, true);
        }
        // Each world has its own speeds, so some hosts run far ahead and some consumers crawl.
        const auto weight = [&] { return static_cast<double>(1U << pick(7)); };
        actions_ = {weight(), weight(), weight(), weight(), 1, 1, 1, 1};
        is_short_ = pick(2) == 0;
        most_slots_ = is_short_ ? 1 + pick(3) : most_slots_;
    }

    void act() {
        ModelConsumer& consumer = consumers_[pick(consumers_.size())];
        const std::size_t stream = pick(streams_.size());
        switch (actions_(random_)) {
        case 0:
            open_[stream] ? end_frame(stream, pick(5) != 0) : begin_frame(stream);
            break;
        case 1:
            run(stream);
            break;
        case 2:
            consumer.lease ? end_lease(consumer, pick(5) != 0) : open_lease(consumer);
            break;
        case 3:
            finish_read(consumer);
            break;
        case 4:
            trim();
            break;
        case 5:
            shrink(arrays_[pick(arrays_.size())]);
            break;
        case 6:
            pin_last(consumer);
            break;
        default:
            end_lease(consumer, true);
            consumer.pinned.reset();
            table_.set_active(consumer.reader, consumer.active = !consumer.active);
        }
        check();
    }

    /// Once everything has finished, every consumer must get to the last frame in a few draws.
    void drain() {
        for (std::size_t stream = 0; stream < streams_.size(); ++stream) {
            if (open_[stream]) {
                end_frame(stream, false);
            }
        }
        while (std::ranges::any_of(streams_, [](const auto& steps) { return !steps.empty(); })) {
            run(pick(streams_.size()));
        }
        for (ModelConsumer& consumer : consumers_) {
            end_lease(consumer, true);
            table_.set_active(consumer.reader, consumer.active = true);
            for (int round = 0; round < 3; ++round) {
                while (!consumer.reads.empty()) {
                    finish_read(consumer);
                }
                open_lease(consumer);
                end_lease(consumer, true);
                check();
            }
            EXPECT_EQ(consumer.shown, table_.published());
        }
    }

private:
    std::size_t pick(std::size_t count) { return random_() % count; }

    void begin_frame(std::size_t stream) {
        Step step;
        for (std::size_t array = 0; array < arrays_.size(); ++array) {
            if (pick(3) == 0 || writers_.contains(array)) {
                continue;
            }
            writers_[array] = stream;
            if (pick(4) == 0) {
                continue; // Only its count changes.
            }
            std::shared_ptr<Slot> slot = table_.claim(arrays_[array], 0);
            if (!slot && is_short_ && arrays_[array].slots.size() == most_slots_) {
                slot = table_.find_victim(arrays_[array], 0, true, nullptr);
                table_.seize(arrays_[array], *slot);
                await_reads(*slot);
                forget_pins();
            }
            if (!slot) {
                table_.adopt(arrays_[array], slot = std::make_shared<Memory>());
            }
            EXPECT_TRUE(slot != arrays_[array].last().slot || most_slots_ == 1);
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
                table_.change(arrays_[array], wrote ? write->memory : nullptr, truth[array].second,
                              {100}, 0);
            } else if (wrote) {
                SlotTable::abandon(*write->memory);
                if (write->memory == arrays_[array].last().slot) {
                    spoiled_.insert(arrays_[array].last().write_id);
                }
            }
        }
        std::erase_if(writers_, [&](const auto& entry) { return entry.second == stream; });
        if (publishes) {
            history_.push_back(truth);
            streams_[stream].push_back({.frame = table_.publish()});
        } else {
            table_.reserve_all();
        }
    }

    void run(std::size_t stream) {
        std::deque<Step>& steps = streams_[stream];
        if (steps.empty() || std::ranges::any_of(steps.front().writes, [](const Write& write) {
                return write.order != write.memory->writes_done;
            })) {
            return;
        }
        for (const Write& write : steps.front().writes) {
            write.memory->value = write.value;
            ++write.memory->writes_done;
        }
        steps.pop_front();
        std::uint64_t finished = table_.published();
        for (const auto& each : streams_) {
            for (const Step& step : each) {
                finished = step.frame != 0 ? std::min(finished, step.frame - 1) : finished;
            }
        }
        table_.finish(finished);
    }

    /// As a producer does, it waits only for what the table says is reading the slot.
    void await_reads(const Slot& slot) {
        for (ModelConsumer& consumer : consumers_) {
            if (consumer.reader.leases(slot)) {
                end_lease(consumer, pick(5) != 0);
            }
            while (consumer.reader.last_read(slot) != 0) {
                finish_read(consumer);
            }
        }
    }

    void shrink(ArrayHistory& array) {
        for (const std::shared_ptr<Slot>& slot : table_.shrink(array, 1)) {
            await_reads(*slot);
            forget_pins();
            EXPECT_EQ(slot->pins, 0) << "a snapshot still keeps it allocated";
        }
        for (const std::shared_ptr<Slot>& slot : array.slots) {
            EXPECT_TRUE(array.slots.size() == 1 || slot->claimed || slot == array.last().slot);
        }
    }

    void trim() {
        table_.trim();
        for (const ArrayHistory& array : arrays_) {
            EXPECT_LE(std::ranges::count(array.slots, 0, &Slot::pins), 2);
        }
    }

    /// As a rank does for a joint picture, once it has finished the one before.
    void pin_last(ModelConsumer& consumer) {
        end_lease(consumer, true);
        while (!consumer.reads.empty()) {
            finish_read(consumer);
        }
        table_.set_active(consumer.reader, false);
        table_.activate_at_last(consumer.reader);
        consumer.active = true;
        const bool is_spoiled = most_slots_ == 1 && !writers_.empty();
        consumer.pinned = is_spoiled ? std::nullopt : std::optional(table_.published());
    }

    /// Only a lack of memory may take a pinned frame away.
    void forget_pins() {
        for (ModelConsumer& consumer : consumers_) {
            consumer.pinned.reset();
        }
    }

    void open_lease(ModelConsumer& consumer) {
        if (!consumer.pinned) {
            table_.upgrade_pending(consumer.reader);
        }
        if (table_.ready(consumer.reader) != nullptr) {
            table_.promote(consumer.reader);
        }
        if (const Snapshot* shown = consumer.reader.find(Role::shown)) {
            EXPECT_GE(shown->frame, consumer.shown) << "the picture went back in time";
            consumer.shown = shown->frame;
            if (const auto pinned = std::exchange(consumer.pinned, std::nullopt); pinned > 0U) {
                EXPECT_EQ(shown->frame, pinned) << "it has missed the frame that it pinned";
            }
            SlotTable::open_lease(consumer.reader);
            consumer.lease = Read{0, shown->frame, shown->versions};
            for (const Version& version : shown->versions) {
                EXPECT_TRUE(version.intact() || spoiled_.contains(version.write_id));
                consumer.lease->is_busy.push_back(!version.intact());
            }
        }
    }

    void end_lease(ModelConsumer& consumer, bool submits) {
        if (consumer.lease && submits) {
            SlotTable::note_read(consumer.reader, consumer.lease->number = ++consumer.submitted);
            consumer.reads.push_back(*consumer.lease);
        }
        consumer.lease.reset();
        table_.close_lease(consumer.reader);
    }

    void finish_read(ModelConsumer& consumer) {
        if (!consumer.reads.empty()) {
            table_.finish_reads(consumer.reader, consumer.reads.front().number);
            consumer.reads.pop_front();
        }
    }

    void check_read(const Read& read) const {
        for (std::size_t array = 0; array < arrays_.size(); ++array) {
            if (read.is_busy[array]) {
                continue;
            }
            const Version& version = read.versions[array];
            const auto* memory = static_cast<const Memory*>(version.slot.get());
            ASSERT_EQ(std::pair(memory != nullptr ? memory->value : 0, version.count),
                      history_[read.frame][array]);
            ASSERT_TRUE(memory == nullptr || memory->writes_done == memory->writes_enqueued)
                << "enqueued work may write what is being read";
        }
    }

    void check() const {
        for (const ModelConsumer& consumer : consumers_) {
            std::ranges::for_each(consumer.reads, [&](const Read& read) { check_read(read); });
            if (consumer.lease) {
                check_read(*consumer.lease);
            }
            // No starving: a consumer with room always has a newer frame reserved, if there is one.
            const bool writes_in_place = most_slots_ == 1 && !writers_.empty();
            if (consumer.active && consumer.reader.find(Role::unused) != nullptr &&
                table_.published() > consumer.shown && !writes_in_place) {
                ASSERT_NE(consumer.reader.find(Role::pending), nullptr);
            }
        }
        for (const ArrayHistory& array : arrays_) {
            ASSERT_LE(array.slots.size(), most_slots_);
        }
    }

    std::mt19937 random_;
    std::discrete_distribution<int> actions_;
    SlotTable table_{Pacing::latest};
    std::vector<ArrayHistory> arrays_;
    std::vector<std::deque<Step>> streams_;
    std::vector<std::optional<Step>> open_;
    std::map<std::size_t, std::size_t> writers_;
    std::deque<ModelConsumer> consumers_;
    std::vector<Truth> history_;
    std::uint64_t values_ = 0;
    std::size_t most_slots_ = 2;
    bool is_short_ = false;
    /// The contents that abandoned frames have written over.
    std::set<std::uint64_t> spoiled_;
};

TEST(SlotTable, NeitherTearsNorStarvesInRandomWorlds) {
    for (unsigned seed = 1; seed <= 1000 && !HasFailure(); ++seed) {
        SCOPED_TRACE("seed " + std::to_string(seed));
        World world(seed);
        for (int step = 0; step < 300 && !HasFailure(); ++step) {
            world.act();
        }
        world.drain();
    }
}

TEST(SlotTable, APinnedFrameOutlastsLaterOnesAndCanBePinnedAgain) {
    SlotTable table(Pacing::latest);
    ArrayHistory array;
    Reader reader(2);
    table.add(array, {1});
    table.add_reader(reader);
    const auto publish = [&] {
        std::shared_ptr<Slot> slot = table.claim(array, 0);
        if (!slot) {
            table.adopt(array, slot = std::make_shared<Memory>());
        }
        table.change(array, slot, 1, {1}, 0);
        table.publish();
        return slot;
    };
    const auto pin_last = [&] {
        table.set_active(reader, false);
        table.activate_at_last(reader);
    };
    publish();
    table.finish(1);
    const std::shared_ptr<Slot> pinned = publish();
    pin_last();
    EXPECT_EQ(table.ready(reader), nullptr) << "frame 1 has finished, but is not the last";
    for (int later = 0; later < 5; ++later) {
        EXPECT_NE(publish(), pinned);
    }
    table.finish(7);
    for (const std::uint64_t frame : {2, 7, 7}) {
        ASSERT_NE(table.ready(reader), nullptr);
        EXPECT_EQ(table.ready(reader)->frame, frame);
        table.promote(reader);
        pin_last();
    }
    EXPECT_EQ(pinned->pins, 0);
}

TEST(SlotTable, ArraysComeAndGoUnderASnapshot) {
    SlotTable table(Pacing::latest);
    ArrayHistory arrays[3];
    Reader reader(2);
    table.add_reader(reader);
    table.set_active(reader, true);
    table.add(arrays[0], {10});
    table.add(arrays[1], {11});
    table.publish();
    table.add(arrays[2], {12});
    table.remove(arrays[0]);
    const Snapshot& pending = *reader.find(Role::pending);
    EXPECT_EQ(table.version(pending, arrays[1]).count, 11U);
    EXPECT_EQ(table.version(pending, arrays[2]).count, 12U);
}

} // namespace
} // namespace transom::interop
