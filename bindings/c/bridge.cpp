#include "handles.hpp"

#include <utility>

using namespace transom;
using namespace transom::c;

namespace {

constexpr std::array pacings = {Pacing::latest, Pacing::lockstep};
constexpr std::array<std::optional<Transport>, 5> transports = {
    std::nullopt, Transport::shared, Transport::relayed, Transport::staged, Transport::none};

/// Whether this thread is inside the program's `while_waiting`, where closing would deadlock.
thread_local bool is_in_callback = false;

/// Adapts a C callback, which returns true to end a wait, to C++'s, which throws to end it.
std::function<void()> wait_hook(transom_wait_callback callback, void* context) {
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

BridgeOptions bridge_options_of(const transom_bridge_options& given) {
    return {.pacing = from_constant(pacings, given.pacing, "pacing"),
            .transport = from_constant(transports, given.transport, "transport"),
            .vulkan_device = optional_from<int>(given.vulkan_device),
            .device = optional_from<int>(given.device),
            .while_waiting = wait_hook(given.while_waiting, given.context),
            .optional = given.optional != 0};
}

} // namespace

transom_status transom_bridge_create(const transom_bridge_options* options,
                                     transom_bridge** bridge) {
    return store_handle(__func__, bridge, [&] {
        const auto given = read_optional_struct(options, "options");
        const Stream stream = convert(given.stream);
        return transom_bridge{Bridge(stream, bridge_options_of(given))};
    });
}

void transom_bridge_destroy(transom_bridge* bridge) {
    delete bridge;
}

transom_status transom_bridge_get_info(const transom_bridge* bridge, transom_bridge_info* info) {
    return store_struct(__func__, info, [&] {
        const Bridge& object = non_null(bridge, "bridge").bridge;
        return transom_bridge_info{.backend = to_constant(backends, object.backend()),
                                   .device = object.device(),
                                   .pacing = to_constant(pacings, object.pacing()),
                                   .transport = to_constant(transports, object.transport()),
                                   .transport_reason = object.transport_reason().c_str(),
                                   .compute_device_name = object.compute_device_name().c_str(),
                                   .vulkan_device_name = object.vulkan_device_name().c_str()};
    });
}

transom_status transom_bridge_get_stats(const transom_bridge* bridge, transom_stats* stats) {
    return store_struct(__func__, stats, [&] {
        const Stats now = non_null(bridge, "bridge").bridge.stats();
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
    return store_value(__func__, wanted, [&] {
        Bridge& object = non_null(bridge, "bridge").bridge;
        return stream != nullptr ? object.wants_frame(convert(*stream)) : object.wants_frame();
    });
}

transom_status transom_bridge_close(transom_bridge* bridge) {
    return guard(__func__, [&] {
        Bridge& object = non_null(bridge, "bridge").bridge;
        if (is_in_callback) {
            throw Error("it was called from while_waiting, and would wait for the call that is "
                        "waiting; return true from that, and close the bridge afterwards");
        }
        object.close();
    });
}
