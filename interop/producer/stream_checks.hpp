// What a program's stream must be like before the bridge enqueues anything on it. These call the
// driver, so they need a `CallGuard` or an open frame.
#pragma once

#include "compute/device.hpp"

namespace transom::interop {

class BridgeState;

/// Throws for a stream that is capturing a graph, or is of another device. `is_own` skips the
/// second check, for the stream that the bridge was made from.
void check_stream(BridgeState& bridge, Stream stream, bool is_own);
/// The first check alone.
void refuse_capture(BridgeState& bridge, compute::StreamHandle stream);

} // namespace transom::interop
