// The stream calls, and the work that tests enqueue in place of kernels.
#include "drivers/engine/state.hpp"

#include <utility>

namespace rig::engine {
namespace {

constexpr std::uintptr_t legacy_handle = 1;
constexpr std::uintptr_t per_thread_handle = 2;

bool is_default(Handle handle) {
    return reinterpret_cast<std::uintptr_t>(handle) <= per_thread_handle;
}

void fault(Device& device, int code) {
    const std::lock_guard lock(state().mutex);
    device.fault = static_cast<Status>(code);
    device.faulted = true;
    for (const auto& stream : device.streams) {
        for (const Work& work : stream->queue) {
            if (work.cancel) {
                work.cancel();
            }
        }
    }
}

void launch(StreamRef ref, const std::function<Work(Call&, Device&)>& make_work) {
    // Like a kernel launch, it has no result: a breach or the device's fault tells what happened.
    try {
        Call call(ref.hip ? Api::hip6 : Api::cuda, "rig::enqueue", Role::work);
        const auto stream = find_stream(call, ref.handle);
        submit(call, stream, make_work(call, *stream->device));
    } catch (const Failure&) {
        return;
    }
}

} // namespace

std::shared_ptr<Stream> find_stream(Call& call, Handle handle) {
    if (!is_default(handle)) {
        return call.find<Stream>(handle);
    }
    const auto number = reinterpret_cast<std::uintptr_t>(handle);
    require(call, call.api != Api::hip5 || number != legacy_handle, "HIP 5 has no hipStreamLegacy",
            Status::invalid_handle);
    Device& device = call.device();
    auto& stream =
        number == per_thread_handle ? this_thread().default_streams[&device] : device.legacy_stream;
    if (!stream) {
        stream = start_stream(device, true);
    }
    return stream;
}

std::shared_ptr<Stream> use_stream(Call& call, Handle handle) {
    auto stream = find_stream(call, handle);
    call.use(*stream->device);
    require(call, !legacy_blocked_by_capture(*stream),
            "the legacy stream was used while a blocking stream is capturing",
            Status::capture_implicit);
    return stream;
}

Handle create_stream(Call& call, bool non_blocking) {
    call.use(call.device());
    const std::uintptr_t last = state().last_handle;
    Handle old = std::exchange(state().last_destroyed_stream, nullptr);
    const bool reuses = old != nullptr && core::current()->reuse_stream_handles;
    if (reuses) {
        state().last_handle = reinterpret_cast<std::uintptr_t>(old) - 16;
    }
    const auto stream = start_stream(call.device(), !non_blocking);
    stream->green = call.hip() ? nullptr : current_green_context();
    Handle made = call.add(stream, call.pick("CUstream", "hipStream_t"));
    state().last_handle = std::max(state().last_handle, last);
    return made;
}

std::uint64_t stream_id(Call& call, Handle stream) {
    return find_stream(call, stream)->id;
}

void destroy_stream(Call& call, Handle stream) {
    const auto found = call.find<Stream>(stream);
    call.use(*found->device);
    call.remove(stream);
    state().last_destroyed_stream = stream;
    stop_stream(call.lock, found);
}

int stream_device(Call& call, Handle stream) {
    return is_default(stream) && !call.hip() ? current_device(call)
                                             : find_stream(call, stream)->device->ordinal;
}

Handle stream_context(Call& call, Handle stream) {
    const Context context = {&device_at(call.hip(), stream_device(call, stream)),
                             stream_green_context(call, stream)};
    return context.handle();
}

Handle stream_green_context(Call& call, Handle stream) {
    return is_default(stream) ? current_green_context() : call.find<Stream>(stream)->green;
}

void synchronize_stream(Call& call, Handle stream) {
    const auto found = use_stream(call, stream);
    refuse_if_capturing(call, *found);
    refuse_during_capture(call);
    call.wait(work_before(found));
    call.meet_fault(*found->device);
}

void query_stream(Call& call, Handle stream) {
    const auto found = use_stream(call, stream);
    refuse_if_capturing(call, *found);
    refuse_during_capture(call);
    const bool legacy = found == found->device->legacy_stream;
    if (legacy ? !work_before(found).empty() : !found->queue.empty()) {
        fail(Status::not_ready);
    }
}

void launch_host_function(Call& call, Handle stream, std::function<void(int)> function,
                          bool even_after_error) {
    const auto found = use_stream(call, stream);
    auto run = [function = std::move(function), device = found->device] {
        function(device->faulted ? static_cast<int>(device->fault.load()) : 0);
    };
    submit(call, found, {.run = std::move(run), .even_after_error = even_after_error});
}

} // namespace rig::engine

namespace rig {

void enqueue_kernel_fault(StreamRef stream, int code) {
    engine::launch(stream, [code](engine::Call&, engine::Device& device) {
        return engine::Work{.run = [&device, code] { engine::fault(device, code); }};
    });
}

} // namespace rig
