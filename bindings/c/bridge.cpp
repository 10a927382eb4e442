#include "handles.hpp"

#include <utility>

using namespace transom;
using namespace transom::c;

namespace {

constexpr std::array pacings = {Pacing::latest, Pacing::lockstep};
constexpr std::array<std::optional<Transport>, 4> transports = {
    std::nullopt, Transport::shared, Transport::relayed, Transport::staged};

thread_local bool is_in_callback = false;

std::function<void()> interrupter(transom_wait_callback callback, void* context) {
    if (callback == nullptr) {
        return nullptr;
    }
    return [callback, context] {
        const bool was_in_callback = std::exchange(is_in_callback, true);
        const bool ends = callback(context) != 0;
        is_in_callback = was_in_callback;
        if (ends) {
            throw Interrupted("while_waiting ended the wait");
        }
    };
}

} // namespace

transom_status transom_bridge_create(const transom_bridge_options* options,
                                     transom_bridge** bridge) {
    return create(__func__, bridge, [&] {
        const auto given = read_or_default(options, "options");
        const Stream stream = convert(given.stream);
        const BridgeOptions chosen = {.pacing = choose(pacings, given.pacing, "pacing"),
                                      .transport = choose(transports, given.transport, "transport"),
                                      .vulkan_device = maybe<int>(given.vulkan_device),
                                      .device = maybe<int>(given.device),
                                      .while_waiting =
                                          interrupter(given.while_waiting, given.context)};
        return transom_bridge{Bridge(stream, chosen)};
    });
}

void transom_bridge_destroy(transom_bridge* bridge) {
    delete bridge;
}

transom_status transom_bridge_get_info(const transom_bridge* bridge, transom_bridge_info* info) {
    return fill(__func__, info, [&] {
        const Bridge& own = need(bridge, "bridge").bridge;
        return transom_bridge_info{.backend = constant_of(backends, own.backend()),
                                   .device = own.device(),
                                   .pacing = constant_of(pacings, own.pacing()),
                                   .transport = constant_of(transports, own.transport()),
                                   .transport_reason = own.transport_reason().c_str(),
                                   .compute_device_name = own.compute_device_name().c_str(),
                                   .vulkan_device_name = own.vulkan_device_name().c_str()};
    });
}

transom_status transom_bridge_get_stats(const transom_bridge* bridge, transom_stats* stats) {
    return fill(__func__, stats, [&] {
        const Stats now = need(bridge, "bridge").bridge.stats();
        return transom_stats{.frames_published = now.frames_published,
                             .frames_shown = now.frames_shown,
                             .last_frame_shown = now.last_frame_shown,
                             .last_frame_finished = now.last_frame_finished,
                             .bytes_copied = now.bytes_copied,
                             .bytes_allocated = now.bytes_allocated,
                             .values_fetched = now.values_fetched,
                             .stream_wait_seconds = now.stream_wait_seconds,
                             .display_wait_seconds = now.display_wait_seconds,
                             .watching_seconds = now.watching_seconds,
                             .watching_share = now.watching_share};
    });
}

transom_status transom_bridge_wants_frame(transom_bridge* bridge, const transom_stream* stream,
                                          transom_bool* wanted) {
    return answer(__func__, wanted, [&] {
        Bridge& own = need(bridge, "bridge").bridge;
        return stream != nullptr ? own.wants_frame(convert(*stream)) : own.wants_frame();
    });
}

transom_status transom_bridge_close(transom_bridge* bridge) {
    return guard(__func__, [&] {
        Bridge& own = need(bridge, "bridge").bridge;
        if (is_in_callback) {
            throw Error("it was called from while_waiting, and would wait for the call that is "
                        "waiting; return true from that, and close the bridge afterwards");
        }
        own.close();
    });
}
