#include "bench/full_load.hpp"

#include <sched.h>

#include <algorithm>

namespace bench {
namespace {

constexpr std::size_t columns = 512;
constexpr std::size_t cells_a_thread = 64 * columns;
constexpr std::size_t scratch_words = std::size_t{64} << 20U;

std::size_t count_cores() {
    cpu_set_t allowed = {};
    sched_getaffinity(0, sizeof allowed, &allowed);
    return static_cast<std::size_t>(std::max(CPU_COUNT(&allowed), 1));
}

} // namespace

FullLoad::FullLoad(const Settings& settings)
    : queue_(probe::Queue::open(settings.backend, settings.ordinal)),
      threads_(settings.backend == transom::Backend::host ? count_cores() : 0),
      grids_(2 * threads_, std::vector<float>(cells_a_thread, 1)),
      meeting_(static_cast<std::ptrdiff_t>(threads_)) {
    work_ = threads_ > 0 ? 50 : 1'000'000;
    if (threads_ == 0) {
        scratch_ = queue_->allocate(4 * scratch_words);
    }
    for (std::size_t thread = 1; thread < threads_; ++thread) {
        team_.emplace_back([this, thread] {
            while (meeting_.arrive_and_wait(), !stopping_) {
                work(thread);
                meeting_.arrive_and_wait();
            }
        });
    }
    for (int round = 0; round < 3; ++round) {
        const double per_millisecond = steps_a_second(Seconds(0.05)) / 1000;
        work_ = static_cast<std::size_t>(static_cast<double>(work_) * per_millisecond) + 1;
    }
}

FullLoad::~FullLoad() {
    stopping_ = true;
    if (threads_ > 0) {
        meeting_.arrive_and_wait();
    }
}

void FullLoad::work(std::size_t thread) {
    for (std::size_t sweep = 0; sweep < work_; ++sweep) {
        const float* from = grids_[2 * thread + sweep % 2].data();
        float* to = grids_[2 * thread + 1 - sweep % 2].data();
        for (std::size_t at = columns; at < cells_a_thread - columns; ++at) {
            to[at] =
                0.25F * (from[at - 1] + from[at + 1] + from[at - columns] + from[at + columns]);
        }
    }
}

void FullLoad::step() {
    if (threads_ > 0) {
        meeting_.arrive_and_wait();
        work(0);
        meeting_.arrive_and_wait();
        return;
    }
    for (std::size_t done = 0; done < work_; done += scratch_words) {
        queue_->fill(scratch_.get(), 0, std::min(work_ - done, scratch_words));
    }
}

double FullLoad::steps_a_second(Seconds length) {
    const Clock::time_point start = Clock::now();
    int steps = 0;
    while (Clock::now() - start < length) {
        step();
        // The host waits only now and then, and the round ends soon after its time.
        if (++steps % 128 == 0) {
            queue_->synchronize();
        }
    }
    queue_->synchronize();
    return steps / seconds_since(start);
}

} // namespace bench
