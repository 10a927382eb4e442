#include "interop/api/subscription.hpp"

#include "interop/api/access.hpp"

namespace transom::interop {
namespace {

using detail::Access;

const std::shared_ptr<Producer>& producer_for_viewer(const Bridge& bridge) {
    const Access::BridgeHandle& handle = Access::state(bridge);
    if (handle.renderer) {
        throw Error("a bridge from vulkan::make_bridge takes no Viewer; draw with vulkan::acquire, "
                    "or make a plain Bridge");
    }
    return handle.producer;
}

} // namespace

void set_onlooker(const Bridge& bridge, Onlooker onlooker) {
    Access::state(bridge).bridge->set_onlooker(onlooker);
}

Subscription::Subscription(const Bridge& bridge, bool rereads)
    : Subscription(producer_for_viewer(bridge), rereads) {}

Subscription::Subscription(const Subscription& beside, bool rereads)
    : Subscription(beside.producer_, rereads) {}

Subscription::Subscription(const std::shared_ptr<Producer>& producer, bool rereads)
    : BridgeRef(producer->bridge()), CostReporter(producer), PauseSwitch(producer),
      ScalarReader(producer->bridge()), producer_(producer),
      consumer_(base::make_owned<Consumer>(producer->bridge(), 1, rereads)) {}

// The pause ends first, so that the simulation does not wait for the consumer's last draw.
Subscription::~Subscription() {
    if (!is_inherited()) {
        pause(false);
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

std::uint64_t Subscription::pin_last() {
    return consumer_->pin_last();
}

bool Subscription::set_step_hook(std::shared_ptr<const StepHook> hook) noexcept {
    return producer_->set_step_hook(std::move(hook));
}

vulkan::Lease Subscription::acquire(bool then_holds) {
    return Access::acquire(consumer_, then_holds);
}

void Subscription::note_early_acquire(const vulkan::Lease& lease) noexcept {
    Access::consumer(lease).lease().note_copies_made();
}

void Subscription::ask_for_frame() {
    consumer_->ask_for_frame();
}

bool Subscription::was_overwritten() const noexcept {
    return consumer_->cursor().was_overwritten();
}

bool Subscription::wait(std::chrono::steady_clock::time_point deadline) {
    return consumer_->wait(deadline);
}

bool Subscription::poll() {
    return consumer_->poll();
}

void Subscription::sleep(std::chrono::steady_clock::time_point deadline) {
    consumer_->sleep(deadline);
}

void Subscription::wake() noexcept {
    consumer_->wake();
}

void Subscription::keep_recent(double budget) noexcept {
    consumer_->keep_recent(budget);
}

void Subscription::request_frames() noexcept {
    producer_->request_frames();
}

void Subscription::count_recordings(int more) noexcept {
    consumer_->count_recordings(more);
}

} // namespace transom::interop
