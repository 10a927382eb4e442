#include "interop/api/scalar_reader.hpp"

#include "compute/runtime.hpp"
#include "interop/bridge/bridge_state.hpp"
#include "interop/producer/stream_checks.hpp"

namespace transom::interop {

ScalarReader::ScalarReader(std::shared_ptr<BridgeState> bridge) noexcept
    : bridge_(std::move(bridge)) {}

void ScalarReader::fetch(Stream stream, const void* source, std::size_t bytes,
                         std::function<void(std::uint64_t)> receiver) {
    const base::FloatGuard floats;
    const BridgeState::CallGuard call(*bridge_);
    check_stream(*bridge_, stream, false);
    bridge_->readback().fetch(compute::handle_of(stream), source, bytes, std::move(receiver));
}

void ScalarReader::await_fetches() const {
    const base::FloatGuard floats;
    bridge_->readback().await(bridge_->readback().enqueued());
}

void ScalarReader::drain_fetches() const noexcept {
    bridge_->readback().drain();
}

} // namespace transom::interop
