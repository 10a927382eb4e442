#include "interop/producer/stream_checks.hpp"

#include "compute/runtime.hpp"
#include "interop/bridge/bridge_state.hpp"

#include <fmt/format.h>

namespace transom::interop {

void check_stream(BridgeState& bridge, Stream stream, bool is_own) {
    compute::Device& device = bridge.device();
    const Backend backend = device.info().backend;
    if (stream.backend() != backend) {
        throw Error(
            fmt::format("the stream is a {} stream and the bridge is on {}; make one bridge "
                        "for each device",
                        to_string(stream.backend()), to_string(backend)));
    }
    if (!is_own && !(bridge.owns_default_streams() && compute::is_default(stream))) {
        bridge.call_driver([&] { device.check_owns(compute::handle_of(stream)); });
    } else if (compute::is_default(stream)) {
        bridge.call_driver([&] { device.check_default_streams(); });
    }
    refuse_capture(bridge, compute::handle_of(stream));
}

void refuse_capture(BridgeState& bridge, compute::StreamHandle stream) {
    if (bridge.call_driver([&] { return bridge.device().is_capturing(stream); })) {
        throw Error("the stream is capturing a graph; capture outside frames, and launch the graph "
                    "between begin_frame() and publish()");
    }
}

} // namespace transom::interop
