#pragma once

#include "bench/rounds.hpp"
#include "probe/queue.hpp"

#include <barrier>
#include <thread>
#include <vector>

namespace bench {

/// A simulation that fills its device, in steps of about a millisecond.
///
/// On the host it is a heat equation with a thread on every core. Each has its own rows, and all
/// meet after every step, as under OpenMP or MPI, so holding up one core holds up all. On a GPU it
/// is memsets, back to back.
class FullLoad {
public:
    explicit FullLoad(const Settings& settings);
    FullLoad(const FullLoad&) = delete;
    FullLoad& operator=(const FullLoad&) = delete;
    ~FullLoad();

    [[nodiscard]] probe::Queue& queue() const { return *queue_; }

    void step();
    /// With no Transom at all.
    double steps_a_second(Seconds length);

private:
    void work(std::size_t thread);

    std::unique_ptr<probe::Queue> queue_;
    probe::Queue::Memory scratch_;
    /// Sweeps of each thread's rows, or words to set.
    std::size_t work_;

    const std::size_t threads_;
    std::vector<std::vector<float>> grids_;
    std::barrier<> meeting_;
    std::atomic<bool> stopping_ = false;
    std::vector<std::jthread> team_;
};

} // namespace bench
