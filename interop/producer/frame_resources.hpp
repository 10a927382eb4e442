#pragma once

#include "interop/bridge/bridge_state.hpp"
#include "interop/producer/array_access.hpp"
#include "interop/producer/frame_requests.hpp"
#include "interop/producer/hazards.hpp"

#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace transom::interop {

/// What an open frame holds of its bridge: a stream, the arrays that it uses, and their slots. It
/// gets the slots, enqueues work on them in a safe order, and at the end hands them back to the
/// slot table. `Transaction` decides which of these each call of a frame needs.
///
/// One thread uses it at a time. It serves one frame after another, and keeps its vectors' room.
class FrameResources {
public:
    /// From `open` to `close` the frame counts as open, and borrows all three.
    void open(const BridgeLock& lock, BridgeState& bridge, StreamTracker& stream,
              FrameRequests& requests);
    void close(const BridgeLock& lock) noexcept;

    [[nodiscard]] BridgeState& bridge() const noexcept { return *bridge_; }
    [[nodiscard]] compute::StreamHandle stream() const noexcept { return stream_->key().stream; }
    [[nodiscard]] std::span<ArrayAccess> accesses() noexcept { return accesses_; }
    [[nodiscard]] std::span<const ArrayAccess> accesses() const noexcept { return accesses_; }

    /// Throws if an earlier call was left half done, or the stream is another thread's.
    void check_usable() const;

    enum class Use { read, change };
    /// The frame's record of an array, which the first use makes. Valid until another is made.
    ArrayAccess& access(const std::shared_ptr<ArrayState>& array, Use use);

    /// Sets `slot` to one that the stream may now write. Under `lockstep` it is the last published
    /// if `in_place` and that is possible, and under `latest` if `in_place` and that is necessary.
    /// `slot` is a member of `access`, so that `end` gives it back even if this throws.
    void claim(ArrayAccess& access, std::shared_ptr<Storage>& slot, std::size_t bytes,
               bool in_place);
    /// Lets the stream read `access.source`.
    void order_read(ArrayAccess& access);
    void enqueue_zero(Storage& storage, std::size_t from, std::size_t to);
    void enqueue_copy(Storage& to, const void* from, std::size_t bytes);

    struct Outcome {
        /// Zero unless it was published.
        std::uint64_t frame = 0;
        /// The bridge's fatal error, which keeps a frame from being published.
        std::optional<Error> failure;
    };
    /// Ends the stream's step, publishes or abandons the changes, and lets go of the arrays.
    Outcome end(bool publishes, const std::optional<Camera>& camera) noexcept;

private:
    /// Lets the stream write a slot. It leaves the mutex unlocked, even if it throws.
    void order_write(BridgeLock& lock, const Storage& storage);
    void commit(const BridgeLock& lock, ArrayAccess& access, bool publishes, std::uint64_t step,
                const std::optional<Camera>& camera);

    /// Runs what must not be left half done. If it throws, the frame can only be abandoned.
    template <class Calls>
    void all_or_nothing(Calls calls) {
        try {
            bridge_->call_driver(calls);
        } catch (const Error& error) {
            earlier_failure_.emplace(error);
            throw;
        } catch (...) {
            earlier_failure_.emplace("a wait was ended, or the host ran out of memory");
            throw;
        }
    }

    BridgeState* bridge_ = nullptr;
    StreamTracker* stream_ = nullptr;
    FrameRequests* requests_ = nullptr;
    OpenFrames::Entry entry_;
    std::vector<ArrayAccess> accesses_;
    Hazards hazards_;
    std::optional<Error> earlier_failure_;
};

} // namespace transom::interop
