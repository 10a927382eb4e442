#pragma once

#include "interop/bridge/bridge_lock.hpp"
#include "interop/bridge/storage.hpp"

#include <condition_variable>
#include <thread>
#include <vector>

namespace transom::interop {

/// Copies what consumers are about to show into the slots' mirrors, on a thread and a stream of its
/// own. It asks each consumer which versions it cannot read yet, pins their slots, copies them
/// without the mutex, and then wakes the consumers. It copies finished frames only, so it waits for
/// no producer.
class Stager {
public:
    explicit Stager(BridgeState& bridge);
    Stager(const Stager&) = delete;
    Stager& operator=(const Stager&) = delete;
    ~Stager();

    /// Wakes the thread, if there is anything to copy.
    void notify(const BridgeLock& lock) noexcept;
    /// Waits for the copies under way, and frees the thread and the stream.
    void stop() noexcept;

private:
    /// A range of a slot's bytes to copy.
    struct Job {
        std::shared_ptr<Storage> storage;
        std::uint64_t write_id;
        std::size_t from;
        std::size_t to;
    };

    [[nodiscard]] bool has_work(const BridgeLock& lock) const noexcept;
    void run();
    void gather(const BridgeLock& lock);
    [[nodiscard]] bool copy() noexcept;

    BridgeState& bridge_;
    std::unique_ptr<compute::OwnStream> stream_;
    std::unique_ptr<compute::Event> done_;
    // These two change under the bridge's mutex.
    std::vector<Job> jobs_;
    bool stopping_ = false;
    std::condition_variable work_;
    std::thread thread_;
};

} // namespace transom::interop
