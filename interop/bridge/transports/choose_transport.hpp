#pragma once

#include "interop/bridge/transports/frame_transport.hpp"

#include <transom/bridge.hpp>

#include <memory>
#include <string>

namespace transom::interop {

/// The best transport that works between the bridge's devices. Each is tried for real, since what
/// drivers advertise and what they import differ. Throws if the options or TRANSOM_TRANSPORT force
/// one that does not work. A bridge with no Vulkan device gets `none`, with `why_off` as its
/// reason.
std::unique_ptr<FrameTransport> choose_transport(BridgeState& bridge, const BridgeOptions& options,
                                                 std::string why_off);

} // namespace transom::interop
