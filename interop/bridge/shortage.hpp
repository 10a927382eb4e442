// How new slots are made, and how frames go on under `latest` when there is no room for one.
//
// A frame first asks the slot table for a free slot, and then the driver for a new one. If that
// fails, it seizes a slot that only consumers hold, or else makes room by freeing such slots of
// other arrays, or else writes over the last published one. The consumers lose the snapshots that
// had those slots, and the frame waits for the reads that have begun. The driver is asked again
// only every few seconds.
//
// A host that runs ahead would then take each frame away before its stream had finished it. So now
// and then a producer yields to the consumers: it lets its stream finish the reserved frame, and
// gives them a grace period to lease it. Yields are spaced so that they take a twentieth of its
// time.
//
// What cannot do without new memory, such as a new array, gets that of the consumers' slots.
#pragma once

#include "interop/bridge/bridge_lock.hpp"
#include "interop/bridge/storage.hpp"

#include <chrono>
#include <memory>

namespace transom::interop {

/// When an array that has had to do without a slot asks the driver again. Not thread-safe.
class Backoff {
public:
    using Clock = std::chrono::steady_clock;

    /// Whether the array is doing without.
    [[nodiscard]] bool is_active() const noexcept { return interval_ != Clock::duration{}; }
    [[nodiscard]] bool is_due() const noexcept { return Clock::now() >= due_; }
    /// Starts a wait that is twice as long as the last, within bounds.
    void extend() noexcept;
    void make_due() noexcept { due_ = {}; }
    void reset() noexcept { *this = {}; }

private:
    Clock::time_point due_ = {};
    Clock::duration interval_ = {};
};

class Shortage {
public:
    using Clock = std::chrono::steady_clock;

    explicit Shortage(BridgeState& bridge) noexcept : bridge_(bridge) {}

    /// A new slot of at least that size, which the slot table has yet to be given. It takes the
    /// consumers' slots if it must, and throws if there is still no room.
    [[nodiscard]] std::shared_ptr<Storage> make_slot(BridgeLock& lock, const ArrayState& array,
                                                     std::size_t bytes);

    /// Claims a slot for a frame, when the slot table has no free one. With `in_place` that can be
    /// the last published. Throws if there is none. Call `await_reads` before writing it.
    std::shared_ptr<Storage> claim(BridgeLock& lock, ArrayState& array, std::size_t bytes,
                                   bool in_place);
    /// Waits until no consumer reads a slot that the slot table has taken from them.
    void await_reads(BridgeLock& lock, const Storage& storage);

    /// Whether a frame that writes in place has been open for so long that a consumer should be
    /// told. The thread that has it open may be waiting for a capture.
    [[nodiscard]] bool has_overwritten_for_long(const BridgeLock& lock) const noexcept;

private:
    static constexpr std::chrono::milliseconds shortest_grace{20};

    /// How hard to try for a slot.
    enum class Effort {
        /// Only ask the driver.
        ask,
        /// Also wait for what is about to be freed.
        wait,
        /// Also take the consumers' slots, and throw if there is still no room.
        insist
    };

    /// Null if there is no room.
    [[nodiscard]] std::shared_ptr<Storage> allocate(BridgeLock& lock, const ArrayState& array,
                                                    std::size_t bytes, Effort effort);
    [[nodiscard]] std::shared_ptr<Storage> try_spare_slot(BridgeLock& lock, ArrayState& array,
                                                          std::size_t bytes, bool is_second);
    /// Frees all but `kept` of each array's slots, or all but two if it is double-buffered. False
    /// if there was none to free.
    bool free_spare_slots(BridgeLock& lock, std::size_t kept);
    [[nodiscard]] std::size_t bytes_beyond_second_slots(const BridgeLock& lock) const noexcept;
    /// The reader of the consumer whose lease this thread has open, or null.
    [[nodiscard]] const Reader* own_reader(const BridgeLock& lock) const noexcept;
    void warn_once(BridgeLock& lock, const ArrayState& array, std::size_t bytes);
    void yield_to_consumers(BridgeLock& lock, const Storage& victim);
    void note_wait(const BridgeLock& lock, Clock::time_point start) noexcept;

    BridgeState& bridge_;
    Clock::time_point next_yield_;
    /// How long a yield waits for a lease. It grows while yields go unused.
    Clock::duration grace_ = shortest_grace;
    Clock::time_point overwritten_at_;
    bool has_warned_ = false;
};

} // namespace transom::interop
