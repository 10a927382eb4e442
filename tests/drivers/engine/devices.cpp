// Devices, CUDA's contexts, and which of them a thread has made current.
#include "drivers/engine/state.hpp"

#include <fmt/format.h>
#include <pthread.h>

#include <algorithm>
#include <cstring>

namespace rig::engine {
namespace {

void end_thread(void* pointer) {
    const std::unique_ptr<ThreadState> thread(static_cast<ThreadState*>(pointer));
    std::unique_lock lock(state().mutex);
    for (const auto& [device, stream] : thread->default_streams) {
        stop_stream(lock, stream);
    }
}

struct GreenContext : Object {};

Context find_context(Call& call, Handle context) {
    if (state().objects.contains(context)) {
        return {call.find<GreenContext>(context)->device, context};
    }
    for (auto& [key, device] : state().devices) {
        if (&device == context && device.retains > 0) {
            return {&device};
        }
    }
    call.breach("the context is invalid or has been released");
    fail(Status::invalid_context);
}

} // namespace

// A thread_local would be destroyed before the static objects that still call the driver.
ThreadState& this_thread() {
    static const pthread_key_t key = [] {
        pthread_key_t created = 0;
        pthread_key_create(&created, end_thread);
        return created;
    }();
    auto* thread = static_cast<ThreadState*>(pthread_getspecific(key));
    if (thread == nullptr) {
        thread = new ThreadState;
        pthread_setspecific(key, thread);
    }
    return *thread;
}

int device_count() {
    return static_cast<int>(core::current()->compute_devices.size());
}

ComputeDevice device_info(int ordinal) {
    const auto settings = core::current();
    const auto index = static_cast<std::size_t>(ordinal);
    if (index >= settings->compute_devices.size()) {
        fail(Status::invalid_device);
    }
    return settings->compute_devices[index];
}

void copy_text(Call& call, const std::string& text, char* out, int capacity) {
    require(call, out != nullptr && capacity > 0, "no room for the text");
    const std::size_t length = std::min(text.size(), static_cast<std::size_t>(capacity) - 1);
    std::memcpy(out, text.c_str(), length);
    out[length] = '\0';
}

std::string bus_id(const PciAddress& pci) {
    return fmt::format("{:04x}:{:02x}:{:02x}.{:x}", pci.domain, pci.bus, pci.device, pci.function);
}

Device& device_at(bool hip, int ordinal) {
    const auto [entry, added] = state().devices.try_emplace({hip, ordinal});
    if (added) {
        entry->second.hip = hip;
        entry->second.ordinal = ordinal;
    }
    return entry->second;
}

Device* find_current_device(bool hip) {
    const ThreadState& thread = this_thread();
    if (hip) {
        return &device_at(true, thread.hip_device < device_count() ? thread.hip_device : 0);
    }
    return thread.contexts.empty() ? nullptr : thread.contexts.back().device;
}

Handle current_green_context() {
    const auto& contexts = this_thread().contexts;
    return contexts.empty() ? nullptr : contexts.back().green;
}

int current_device(Call& call) {
    const Device* device = find_current_device(call.hip());
    if (device == nullptr) {
        fail(Status::invalid_context);
    }
    return device->ordinal;
}

void set_device(int ordinal) {
    device_info(ordinal);
    this_thread().hip_device = ordinal;
}

void synchronize_device(Call& call) {
    Device& device = call.device();
    for (const auto& stream : device.streams) {
        refuse_if_capturing(call, *stream);
    }
    core::count(&Counters::device_synchronizations);
    call.wait(all_work(device));
    call.meet_fault(device);
}

Handle retain_context(Call& call, int ordinal) {
    device_info(ordinal);
    Device& device = device_at(call.hip(), ordinal);
    ++device.retains;
    core::track("CUcontext", &device);
    return &device;
}

void release_context(Call& call, int ordinal) {
    Device& device = device_at(call.hip(), ordinal);
    require(call, device.retains > 0, "released more often than retained", Status::invalid_context);
    core::untrack("CUcontext", &device);
    // Objects that are destroyed with the context stay tracked, and so show as leaks.
    --device.retains;
}

Handle create_green_context(Call& call, int ordinal) {
    auto green = std::make_shared<GreenContext>();
    green->device = static_cast<Device*>(retain_context(call, ordinal));
    return call.add(green, "CUgreenCtx");
}

void destroy_green_context(Call& call, Handle green) {
    release_context(call, call.find<GreenContext>(green)->device->ordinal);
    call.remove(green);
}

Handle current_context() {
    const auto& contexts = this_thread().contexts;
    return contexts.empty() ? nullptr : contexts.back().handle();
}

void push_context(Call& call, Handle context) {
    this_thread().contexts.push_back(find_context(call, context));
}

Handle pop_context(Call& call) {
    auto& contexts = this_thread().contexts;
    require(call, !contexts.empty(), "no context is current", Status::invalid_context);
    Handle popped = contexts.back().handle();
    contexts.pop_back();
    return popped;
}

void set_context(Call& call, Handle context) {
    const Context found = context == nullptr ? Context{} : find_context(call, context);
    auto& contexts = this_thread().contexts;
    if (!contexts.empty()) {
        contexts.pop_back();
    }
    if (found.device != nullptr) {
        contexts.push_back(found);
    }
}

void reset() {
    Call call(Api::cuda, "rig::reset", Role::unconditional);
    for (auto& [key, device] : state().devices) {
        call.wait(all_work(device));
        device.faulted = false;
    }
    this_thread().hip_device = 0;
}

} // namespace rig::engine
