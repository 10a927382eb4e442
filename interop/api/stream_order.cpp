#include "interop/stream_order.hpp"

#include "compute/runtime.hpp"
#include "interop/access.hpp"
#include "interop/producer.hpp"

#include <mutex>

namespace transom::interop {

struct StreamOrder::State {
    std::shared_ptr<Core> core;
    std::mutex mutex;
    /// One serves every call, as a wait is not changed by a later record. Made at the first call.
    std::unique_ptr<compute::Event> event;
};

StreamOrder::StreamOrder(const Bridge& bridge) : state_(std::make_shared<State>()) {
    state_->core = detail::Access::state(bridge).core;
}

void StreamOrder::order(Stream first, Stream second) {
    Core& core = *state_->core;
    const Core::Visit visit(core);
    check_stream(core, first, false);
    check_stream(core, second, false);
    const std::scoped_lock lock(state_->mutex);
    core.guard([&] {
        if (!state_->event) {
            state_->event = core.device->make_event();
        }
        state_->event->record(compute::handle_of(first));
        state_->event->enqueue_wait(compute::handle_of(second));
    });
}

} // namespace transom::interop
