#include "drivers/engine/state.hpp"

namespace rig::engine {
namespace {

struct Event : Object {
    bool visible_to_host = true;
    Handle green = nullptr;
    Point recorded;
};

/// HIP's events keep a bare pointer to their stream, and ask it whether it is capturing.
void check_stream_of(Call& call, const Event& event) {
    if (call.hip() && event.recorded.stream) {
        require(call, !event.recorded.stream->destroyed, "the event's stream has been destroyed");
        refuse_if_capturing(call, *event.recorded.stream);
    }
}

/// The point that the host has to wait for.
Point observe(Call& call, const Event& event) {
    check_stream_of(call, event);
    refuse_during_capture(call);
    if (!event.visible_to_host) {
        call.breach("the host relies on an event made without hipEventReleaseToSystem");
    }
    return core::current()->events_complete_early ? Point{} : event.recorded;
}

} // namespace

Handle create_event(Call& call, bool visible_to_host) {
    call.use(call.device());
    auto event = std::make_shared<Event>();
    event->visible_to_host = visible_to_host;
    event->green = call.hip() ? nullptr : current_green_context();
    return call.add(event, call.pick("CUevent", "hipEvent_t"));
}

void destroy_event(Call& call, Handle event) {
    call.use(*call.find<Event>(event)->device);
    call.remove(event);
}

void record_event(Call& call, Handle event, Handle stream) {
    const auto found = call.find<Event>(event);
    const auto target = use_stream(call, stream);
    refuse_if_capturing(call, *target);
    require(call, found->device == target->device, "the event and the stream are on two devices",
            Status::invalid_handle);
    require(call, call.hip() || found->green == stream_green_context(call, stream),
            "the event and the stream are in two contexts", Status::invalid_handle);
    found->recorded = submit(call, target, {});
}

void query_event(Call& call, Handle event) {
    const auto found = call.find<Event>(event);
    call.meet_fault(*found->device); // Alone among the event calls, it needs no context.
    if (!reached(observe(call, *found))) {
        fail(Status::not_ready);
    }
}

void synchronize_event(Call& call, Handle event) {
    const auto found = call.find<Event>(event);
    call.use(*found->device);
    if (call.hip()) {
        call.breach("it spins a core and holds the event's lock: poll hipEventQuery instead");
    }
    call.wait({observe(call, *found)});
    call.meet_fault(*found->device);
}

void wait_for_event(Call& call, Handle stream, Handle event) {
    const auto found = call.find<Event>(event);
    const auto target = use_stream(call, stream);
    refuse_if_capturing(call, *target);
    check_stream_of(call, *found);
    submit(call, target, {.after = {found->recorded}});
}

} // namespace rig::engine
