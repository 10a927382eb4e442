// The compute driver behind both stand-ins. CUDA and HIP differ in names and in a few rules, so a
// stand-in only translates its arguments and calls these functions from inside `run`.
#pragma once

#include "drivers/core/core.hpp"
#include "drivers/core/exports.hpp"

#pragma GCC visibility push(default)
namespace rig::engine {

enum class Api : std::uint8_t { cuda, hip5, hip6 };

/// The two vendors use the same numbers.
enum class Status : std::uint16_t {
    invalid_value = 1,
    out_of_memory = 2,
    not_initialized = 3,
    no_device = 100,
    invalid_device = 101,
    invalid_context = 201,
    invalid_handle = 400,
    illegal_state = 401,
    not_ready = 600,
    illegal_address = 700,
    already_registered = 712,
    not_registered = 713,
    not_permitted = 800,
    not_supported = 801,
    capture_unsupported = 900,
    capture_invalidated = 901,
    capture_implicit = 906,
    unknown = 999,
};

/// What an entry point does, which decides the checks and faults that apply to it.
enum class Role : std::uint8_t {
    unconditional, ///< Works before initialisation and with no device.
    initialize,
    query, ///< Needs no context, and ignores kernel faults.
    work,
    create,
    allocate,
    release, ///< Takes effect even when it returns an error.
};

/// One call of an entry point. The functions below end it early by throwing.
class Call;
using Handle = void*;

/// Returns the CUresult or hipError_t.
int run(Api api, const char* entry_point, Role role, const std::function<void(Call&)>& body);

/// Ends the call with an error that a correct program may meet.
[[noreturn]] void fail(Status status);
/// Unless `holds`, reports a breach and ends the call.
void require(Call& call, bool holds, std::string_view otherwise,
             Status status = Status::invalid_value);

struct ErrorText {
    int code;
    const char* cuda_name;
    const char* hip_name;
    const char* text;
};
const ErrorText* describe(int code);

void reset();

// ---- Devices and contexts ----

int device_count();
ComputeDevice device_info(int ordinal);
void copy_text(Call& call, const std::string& text, char* out, int capacity);
std::string bus_id(const PciAddress& pci);

int current_device(Call& call);
void set_device(int ordinal);
void synchronize_device(Call& call);

Handle retain_context(Call& call, int ordinal);
void release_context(Call& call, int ordinal);
Handle current_context();
void push_context(Call& call, Handle context);
Handle pop_context(Call& call);
void set_context(Call& call, Handle context);
Handle create_green_context(Call& call, int ordinal);
void destroy_green_context(Call& call, Handle green);

// ---- Streams and events ----

Handle create_stream(Call& call, bool non_blocking);
void destroy_stream(Call& call, Handle stream);
int stream_device(Call& call, Handle stream);
std::uint64_t stream_id(Call& call, Handle stream);
Handle stream_context(Call& call, Handle stream);
Handle stream_green_context(Call& call, Handle stream);
void synchronize_stream(Call& call, Handle stream);
void query_stream(Call& call, Handle stream);

/// `function` is given the device's error. It is skipped after one, unless `even_after_error`.
void launch_host_function(Call& call, Handle stream, std::function<void(int)> function,
                          bool even_after_error);

/// In the vendors' order.
enum class CaptureMode : std::uint8_t { global, per_thread, relaxed };
enum class CaptureStatus : std::uint8_t { none, active, invalidated };

void begin_capture(Call& call, Handle stream, CaptureMode mode);
void end_capture(Call& call, Handle stream);
CaptureStatus capture_status(Call& call, Handle stream);
CaptureMode exchange_capture_mode(Call& call, CaptureMode mode);

Handle create_event(Call& call, bool visible_to_host);
void destroy_event(Call& call, Handle event);
void record_event(Call& call, Handle event, Handle stream);
void query_event(Call& call, Handle event);
void synchronize_event(Call& call, Handle event);
void wait_for_event(Call& call, Handle stream, Handle event);

// ---- Memory ----

void* allocate_device(Call& call, std::size_t bytes);
void free_device(Call& call, void* data);
void* allocate_pinned(Call& call, std::size_t bytes);
void free_pinned(Call& call, void* data);
void register_host(Call& call, void* data, std::size_t bytes);
void unregister_host(Call& call, void* data);

struct Copy {
    void* to = nullptr;
    std::size_t to_pitch = 0;
    const void* from = nullptr;
    std::size_t from_pitch = 0;
    std::size_t row_bytes = 0;
    std::size_t rows = 1;
    /// The caller said that this end is device memory.
    bool to_device = false;
    bool from_device = false;
};

void copy(Call& call, Handle stream, const Copy& request);
/// `width` is 1 or 4 bytes.
void fill(Call& call, Handle stream, void* data, std::uint32_t value, std::size_t width,
          std::size_t count);

// ---- Imports ----

Handle import_memory(Call& call, int fd, std::uint64_t bytes, bool dedicated);
void* map_buffer(Call& call, Handle memory, std::uint64_t offset, std::uint64_t bytes);
void destroy_import(Call& call, Handle memory);

Handle import_semaphore(Call& call, int fd);
void signal_semaphore(Call& call, Handle stream, Handle semaphore, std::uint64_t value);
void wait_for_semaphore(Call& call, Handle stream, Handle semaphore, std::uint64_t value);
void destroy_semaphore(Call& call, Handle semaphore);

struct ArrayRequest {
    std::uint64_t offset = 0;
    std::size_t width = 0;
    std::size_t height = 0;
    std::size_t depth = 0;
    core::TexelFormat format;
    unsigned levels = 0;
    bool color_attachment = false;
    bool surface_access = false;
};

struct Rows {
    void* data = nullptr;
    std::size_t pitch = 0;
};

Handle map_array(Call& call, Handle memory, const ArrayRequest& request);
Handle array_level(Call& call, Handle array, unsigned level);
void destroy_array(Call& call, Handle array);
/// The rectangle of a level that starts `x` bytes into row `y`.
Rows level_rows(Call& call, Handle level, std::size_t x, std::size_t y, std::size_t row_bytes,
                std::size_t rows);
Handle create_surface(Call& call, Handle level);
Handle surface_level(Call& call, Handle surface);
void destroy_surface(Call& call, Handle surface);

} // namespace rig::engine
#pragma GCC visibility pop
