#pragma once

#include "interop/storage.hpp"

#include <condition_variable>
#include <thread>
#include <vector>

namespace transom::interop {

/// The `staged` transport: copies what displays are about to show into the slots' mirrors, on a
/// thread and a stream of its own. It copies finished frames only, so it waits for no producer.
class Stager {
public:
    /// Without the bridge's mutex, as is destruction.
    explicit Stager(Core& core);
    Stager(const Stager&) = delete;
    Stager& operator=(const Stager&) = delete;
    ~Stager();

    /// With the mutex: looks for work.
    void notify() noexcept;

private:
    struct Job {
        std::shared_ptr<Storage> storage;
        std::uint64_t content;
        std::size_t from;
        std::size_t to;
    };

    [[nodiscard]] bool has_work() const noexcept;
    void run();
    void gather();
    [[nodiscard]] bool copy() noexcept;

    Core& core_;
    std::unique_ptr<compute::OwnStream> stream_;
    std::unique_ptr<compute::Event> done_;
    std::vector<Job> jobs_;
    bool stopping_ = false;
    std::condition_variable work_;
    std::thread thread_;
};

} // namespace transom::interop
