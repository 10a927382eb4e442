#include "present/render/cost_meter.hpp"

namespace transom::present {
namespace {

/// The calling thread's CPU time since its last call.
Seconds take_thread_time() noexcept {
    thread_local Seconds taken = {};
    const Seconds total = base::read_clock(CLOCK_THREAD_CPUTIME_ID);
    return total - std::exchange(taken, total);
}

} // namespace

CostMeter::CostMeter(interop::Subscription& subscription)
    : subscription_(subscription), load_(subscription.computes_on_cpu(), cores_),
      copying_taken_(subscription.activity().budgeted_copying) {}

bool CostMeter::times_device() const noexcept {
    return subscription_.shares_device() && !subscription_.computes_on_cpu();
}

Seconds CostMeter::count(Seconds cpu_time) const noexcept {
    LoadMeter::exclude(cpu_time);
    return subscription_.computes_on_cpu() ? cpu_time / cores_.count() : Seconds{};
}

Seconds CostMeter::take_drawing_time() {
    return take_thread_time() + subscription_.gpu().driver_threads().take_time();
}

CostMeter::Work::Work(CostMeter& meter) noexcept
    : meter_(meter), factor_(meter.subscription_.begin_work()) {}

CostMeter::Work::~Work() {
    meter_.subscription_.end_work(Clock::now() - start_, least_);
}

Seconds CostMeter::Work::finish(Seconds cpu_time) noexcept {
    least_ = meter_.count(cpu_time);
    return least_ * factor_;
}

Seconds CostMeter::Work::finish_picture() {
    const Seconds on_gpu = std::exchange(meter_.device_time_, {});
    const Seconds cost = finish(meter_.take_drawing_time()) + on_gpu;
    least_ += on_gpu;
    meter_.subscription_.add_cost(cost);
    return cost;
}

void CostMeter::Work::finish_encoding() noexcept {
    const Seconds cost = finish(take_thread_time());
    meter_.subscription_.add_cost(cost);
    meter_.encoding_seconds_ += cost.count();
}

void CostMeter::add_cpu_time(Seconds time, bool is_budgeted) noexcept {
    const Seconds cost = count(time);
    subscription_.add_cost(cost);
    encoding_seconds_ += is_budgeted ? cost.count() : 0;
}

void CostMeter::add_capture() {
    subscription_.add_cost(count(take_drawing_time()) + std::exchange(device_time_, {}));
}

Seconds CostMeter::take_copying_cost(const interop::Activity& activity) noexcept {
    // Viewers that are watched at once share the frames, and what they cost.
    const Seconds copying =
        activity.budgeted_copying - std::exchange(copying_taken_, activity.budgeted_copying);
    return copying / std::max(activity.active_consumers, 1);
}

} // namespace transom::present
