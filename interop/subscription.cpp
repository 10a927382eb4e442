#include "interop/subscription.hpp"

#include "compute/runtime.hpp"
#include "interop/access.hpp"
#include "interop/fetcher.hpp"
#include "interop/producer.hpp"

#include <algorithm>

namespace transom::interop {

using detail::Access;

void count_headless_as_watched(const Bridge& bridge) {
    Core& core = *Access::state(bridge).core;
    const std::scoped_lock lock(core.mutex);
    core.headless_is_watched = true;
}

Subscription::Subscription(const Bridge& bridge, bool rereads) {
    const Access::BridgeState& state = Access::state(bridge);
    if (state.renderer) {
        throw Error("a bridge from vulkan::make_bridge takes no Viewer; draw with vulkan::acquire, "
                    "or make a plain Bridge");
    }
    consumer_ = std::make_shared<Consumer>(state.core, 1, rereads);
}

Subscription::~Subscription() {
    pause(false);
}

Gpu& Subscription::gpu() const noexcept {
    return *consumer_->core().gpu;
}

Pacing Subscription::pacing() const noexcept {
    return consumer_->core().pacing;
}

bool Subscription::computes_on_cpu() const noexcept {
    return consumer_->core().device->info().is_cpu;
}

bool Subscription::shares_device() const noexcept {
    return interop::shares_device(gpu(), consumer_->core().device->info());
}

bool Subscription::headless_is_watched() const {
    const std::scoped_lock lock(consumer_->core().mutex);
    return consumer_->core().headless_is_watched;
}

void Subscription::fetch(Stream stream, const void* source, std::size_t bytes,
                         std::function<void(std::uint64_t)> receiver) {
    Core& core = consumer_->core();
    const Core::Visit visit(core);
    check_stream(core, stream, false);
    core.fetcher().fetch(compute::handle_of(stream), source, bytes, std::move(receiver));
}

void Subscription::await_fetches() const {
    Core& core = consumer_->core();
    Core::Lock lock(core.mutex);
    double waited = 0;
    core.wait_patiently(lock, waited,
                        [&, asked = core.fetches] { return core.stats.values_fetched >= asked; });
}

void Subscription::drain_fetches() const noexcept {
    Core& core = consumer_->core();
    Core::Lock lock(core.mutex);
    core.changed.wait(lock,
                      [&, asked = core.fetches] { return core.stats.values_fetched >= asked; });
}

void Subscription::keep_waiting() const {
    if (const auto& call = consumer_->core().while_waiting) {
        call();
    }
}

void Subscription::watch(const AnyArray& array) {
    consumer_->watch(*Access::state(array));
}

void Subscription::unwatch(const AnyArray& array) {
    consumer_->unwatch(*Access::state(array));
}

void Subscription::set_active(bool active) noexcept {
    consumer_->set_active(active);
}

vulkan::Lease Subscription::acquire(bool then_holds) {
    return Access::acquire(consumer_, then_holds);
}

void Subscription::ask_for_frame() {
    consumer_->ask_for_frame();
}

void Subscription::keep_recent(double budget) noexcept {
    const std::scoped_lock lock(consumer_->core().mutex);
    consumer_->upkeep.budget = budget;
}

void Subscription::request_frames() noexcept {
    const std::scoped_lock lock(consumer_->core().mutex);
    ++consumer_->core().frame_requests;
    consumer_->core().stalls.skip_step();
}

void Subscription::count_recordings(int more) noexcept {
    const std::scoped_lock lock(consumer_->core().mutex);
    consumer_->upkeep.recordings += more;
}

Activity Subscription::activity() const {
    Core& core = consumer_->core();
    const std::scoped_lock lock(core.mutex);
    Activity activity = {.copying = core.copying,
                         .budgeted_copying = core.budgeted_copying,
                         .steps = core.steps,
                         .is_paused = core.pauses > 0,
                         .active_displays = static_cast<int>(
                             std::ranges::count_if(core.consumers, &Consumer::is_active))};
    const auto now = std::chrono::steady_clock::now();
    activity.contention = core.stalls.contention(now);
    for (const auto& lane : core.lanes) {
        activity.streaming += lane->busy_time(now);
    }
    return activity;
}

void Subscription::add_cost(Seconds cost) noexcept {
    const std::scoped_lock lock(consumer_->core().mutex);
    consumer_->core().watching.add(std::chrono::steady_clock::now(), cost);
}

double Subscription::begin_work() noexcept {
    const std::scoped_lock lock(consumer_->core().mutex);
    return consumer_->core().stalls.begin_work();
}

void Subscription::end_work(Seconds took, Seconds least) noexcept {
    const std::scoped_lock lock(consumer_->core().mutex);
    consumer_->core().stalls.end_work(std::chrono::steady_clock::now(), took, least);
}

bool Subscription::poll() {
    return consumer_->poll();
}

void Subscription::sleep(std::chrono::steady_clock::time_point deadline) {
    consumer_->sleep(deadline);
}

bool Subscription::wait(std::chrono::steady_clock::time_point deadline) {
    return consumer_->wait(deadline);
}

void Subscription::wake() noexcept {
    consumer_->wake();
}

std::uint64_t Subscription::last_published() const {
    const std::scoped_lock lock(consumer_->core().mutex);
    return consumer_->core().ledger.published();
}

Stats Subscription::stats() const {
    const std::scoped_lock lock(consumer_->core().mutex);
    return consumer_->core().current_stats();
}

Transport Subscription::transport() const noexcept {
    return consumer_->core().transport;
}

void Subscription::pause(bool paused) noexcept {
    Core& core = consumer_->core();
    const std::scoped_lock lock(core.mutex);
    if (std::exchange(paused_, paused) != paused) {
        core.pauses += paused ? 1 : -1;
        core.single_steps = 0;
        core.changed.notify_all();
    }
}

void Subscription::step() noexcept {
    Core& core = consumer_->core();
    const std::scoped_lock lock(core.mutex);
    core.single_steps += paused_ ? 1 : 0;
    core.changed.notify_all();
}

bool Subscription::is_paused() const noexcept {
    const std::scoped_lock lock(consumer_->core().mutex);
    return paused_;
}

void Subscription::check() const {
    consumer_->core().check();
}

bool Subscription::bridge_closed() const {
    const std::scoped_lock lock(consumer_->core().mutex);
    return consumer_->core().was_closed();
}

bool Subscription::has_ended() const noexcept {
    return consumer_->core().has_failed();
}

bool Subscription::was_overwritten() const noexcept {
    return consumer_->reading().overwritten;
}

void Subscription::report(const Error& error) noexcept {
    if (Core::is_fatal(error)) {
        consumer_->core().fail(error);
    }
}

} // namespace transom::interop
