#pragma once

#include <mutex>

namespace transom::interop {

class BridgeState;
struct ArrayState;

/// A hold on a bridge's mutex, and the proof of it that operations ask for:
///
/// - `const BridgeLock&`: the operation needs the mutex, and keeps it throughout.
/// - `BridgeLock&`: it needs the mutex, and may unlock it to wait or to call a driver. Whatever the
///   caller read before the call may have changed. If it throws, the mutex may be left unlocked.
/// - No lock: call it without the mutex, unless it only reads a constant or an atomic.
///
/// No driver is called under the mutex, so nothing that a consumer does can hold a producer up.
/// Only the friends below can take it. All other code is handed a lock, or calls one of them.
class BridgeLock : public std::unique_lock<std::mutex> {
public:
    BridgeLock(const BridgeLock&) = delete;
    BridgeLock& operator=(const BridgeLock&) = delete;

    /// For a handler of an exception, which cannot know how the lock was left.
    void unlock_if_held() {
        if (owns_lock()) {
            unlock();
        }
    }

private:
    friend class BridgeState;
    friend struct ArrayState;
    friend class StreamTracker;
    friend class Stager;
    friend class Consumer;
    friend class Producer;
    friend class FrameResources;
    friend class HeldFrame;

    /// Defined in bridge_state.hpp.
    explicit inline BridgeLock(const BridgeState& bridge);
};

} // namespace transom::interop
