#include "interop/subscription.hpp"

#include "compute/runtime.hpp"
#include "interop/access.hpp"
#include "interop/fetcher.hpp"
#include "interop/producer.hpp"

namespace transom::interop {

using detail::Access;

Subscription::Subscription(const Bridge& bridge) {
    const Access::BridgeState& state = Access::state(bridge);
    if (state.renderer) {
        throw Error("a bridge from vulkan::make_bridge takes no Viewer; draw with vulkan::acquire, "
                    "or make a plain Bridge");
    }
    consumer_ = std::make_shared<Consumer>(state.core, 1);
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

vulkan::Lease Subscription::acquire() {
    return Access::acquire(consumer_);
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
    return consumer_->core().stats;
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
