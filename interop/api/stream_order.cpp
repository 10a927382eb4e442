#include "interop/api/stream_order.hpp"

#include "compute/runtime.hpp"
#include "interop/api/access.hpp"
#include "interop/producer/stream_checks.hpp"

#include <mutex>

namespace transom::interop {

struct StreamOrder::State {
    std::shared_ptr<BridgeState> bridge;
    std::mutex mutex;
    /// One serves every call, as a wait is not changed by a later record. Made at the first call.
    std::unique_ptr<compute::Event> event;
};

StreamOrder::StreamOrder(const Bridge& bridge) : state_(base::make_owned<State>()) {
    state_->bridge = detail::Access::state(bridge).bridge;
}

void StreamOrder::order(Stream first, Stream second) {
    const base::FloatGuard floats;
    BridgeState& bridge = *state_->bridge;
    const BridgeState::CallGuard call(bridge);
    check_stream(bridge, first, false);
    check_stream(bridge, second, false);
    const std::scoped_lock lock(state_->mutex);
    bridge.call_driver([&] {
        if (!state_->event) {
            state_->event = bridge.device().make_event();
        }
        state_->event->record(compute::handle_of(first));
        state_->event->enqueue_wait(compute::handle_of(second));
    });
}

} // namespace transom::interop
