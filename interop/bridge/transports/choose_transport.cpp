#include "interop/bridge/transports/choose_transport.hpp"

#include "interop/bridge/bridge_state.hpp"
#include "interop/bridge/transports/null_transport.hpp"
#include "interop/bridge/transports/relayed_transport.hpp"
#include "interop/bridge/transports/shared_transport.hpp"
#include "interop/bridge/transports/staged_transport.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <optional>
#include <string_view>

namespace transom::interop {
namespace {

std::optional<Transport> transport_from_environment() {
    const char* text = std::getenv("TRANSOM_TRANSPORT");
    if (text == nullptr || *text == '\0') {
        return std::nullopt;
    }
    for (const Transport transport : {Transport::shared, Transport::relayed, Transport::staged}) {
        if (std::string_view(text) == to_string(transport)) {
            return transport;
        }
    }
    throw Error(fmt::format(
        "TRANSOM_TRANSPORT is \"{}\"; set it to shared, relayed or staged, or unset it{}", text,
        std::string_view(text) == "none" ? " and set TRANSOM_VIEW=off" : ""));
}

/// `source` names the setting that asks for it.
std::unique_ptr<FrameTransport> make_forced(BridgeState& bridge, Transport forced,
                                            const char* source) {
    std::string reason = fmt::format("{} asks for it", source);
    const auto refuse = [&](const std::string& obstacle) {
        if (!obstacle.empty()) {
            throw Error(fmt::format("{} asks for {}, but {}; unset it to get the best that works",
                                    source, to_string(forced), obstacle));
        }
    };
    if (forced == Transport::staged) {
        return std::make_unique<StagedTransport>(bridge, std::move(reason));
    }
    auto probe = ZeroCopyTransport::probe_memory(*bridge.gpu(), bridge.device());
    refuse(probe.obstacle);
    if (forced == Transport::relayed) {
        return std::make_unique<RelayedTransport>(bridge, std::move(reason), std::move(probe));
    }
    refuse(SharedTransport::probe_timelines(*bridge.gpu(), bridge.device()));
    return std::make_unique<SharedTransport>(bridge, std::move(reason), std::move(probe));
}

std::unique_ptr<FrameTransport> make_best(BridgeState& bridge) {
    auto probe = ZeroCopyTransport::probe_memory(*bridge.gpu(), bridge.device());
    if (!probe.obstacle.empty()) {
        return std::make_unique<StagedTransport>(bridge,
                                                 "memory cannot be shared: " + probe.obstacle);
    }
    const std::string obstacle = SharedTransport::probe_timelines(*bridge.gpu(), bridge.device());
    if (!obstacle.empty()) {
        return std::make_unique<RelayedTransport>(
            bridge, "memory is shared, but semaphores are not: " + obstacle, std::move(probe));
    }
    return std::make_unique<SharedTransport>(bridge, "memory and semaphores are shared",
                                             std::move(probe));
}

} // namespace

std::unique_ptr<FrameTransport> choose_transport(BridgeState& bridge, const BridgeOptions& options,
                                                 std::string why_off) {
    if (bridge.gpu() == nullptr) {
        return std::make_unique<NullTransport>(bridge, std::move(why_off));
    }
    if (options.transport) {
        return make_forced(bridge, *options.transport, "the transport option");
    }
    if (const std::optional<Transport> forced = transport_from_environment()) {
        return make_forced(bridge, *forced, "TRANSOM_TRANSPORT");
    }
    return make_best(bridge);
}

} // namespace transom::interop
