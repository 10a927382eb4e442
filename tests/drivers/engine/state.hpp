// The engine's private state. One mutex guards all of it: a `Call` holds that mutex except while
// it waits, and a stream's thread holds it except while it pauses or runs a piece of work.
#pragma once

#include "drivers/engine/engine.hpp"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

namespace rig::engine {

struct Stream;

struct Device {
    bool hip = false;
    int ordinal = 0;
    /// Of CUDA's primary context, whose handle is this object's address.
    int retains = 0;
    std::atomic<bool> faulted = false;
    /// What calls return once it has faulted.
    std::atomic<Status> fault = Status::illegal_address;
    std::size_t allocated_bytes = 0;
    std::shared_ptr<Stream> legacy_stream;
    /// Every stream that may still have work, destroyed ones included.
    std::vector<std::shared_ptr<Stream>> streams;
};

struct Object {
    virtual ~Object() = default;

    Device* device = nullptr;
    /// The name under which it counts as live, or null.
    const char* kind = nullptr;
    /// Pieces of work that use it and have not finished.
    int pending = 0;
    bool destroyed = false;
};

/// The moment when a stream has finished its first `count` pieces of work.
struct Point {
    std::shared_ptr<Stream> stream;
    std::uint64_t count = 0;
};

struct Work {
    std::function<void()> run = {};
    std::vector<std::shared_ptr<Object>> uses = {};
    std::vector<Point> after = {};
    /// Called as soon as the device faults.
    std::function<void()> cancel = {};
    bool even_after_error = false;
};

struct Stream : Object {
    /// Synchronises with the legacy default stream.
    bool blocking = true;
    std::uint64_t id = 0;
    /// The green context that was current when it was made, or null.
    Handle green = nullptr;
    std::deque<Work> queue;
    std::uint64_t enqueued = 0;
    std::uint64_t finished = 0;
    std::condition_variable wake;
    std::thread worker;

    CaptureStatus capture = CaptureStatus::none;
    CaptureMode capture_mode = CaptureMode::global;
    std::thread::id capture_thread;
};

struct Block : Object {
    enum class Type : std::uint8_t { device, pinned, registered, buffer_mapping, array_mapping };

    Type type = Type::device;
    std::byte* data = nullptr;
    std::size_t bytes = 0;
    /// The pages behind it, unmapped with the last owner. Registered memory has none.
    std::shared_ptr<void> pages;
    std::size_t page_bytes = 0;
};

struct Import : Object {
    std::shared_ptr<core::ExportedMemory> memory;
    /// The whole file, mapped at import; `mapped` once the program has been given it.
    std::shared_ptr<Block> block;
    bool mapped = false;
};

struct Engine {
    std::mutex mutex;
    /// Notified whenever a piece of work finishes.
    std::condition_variable progress;
    bool cuda_initialized = false;
    std::map<std::pair<bool, int>, Device> devices;
    /// Handles are not reused unless a test asks, so that a stale one is noticed.
    std::uintptr_t last_handle = 0x1000;
    Handle last_destroyed_stream = nullptr;
    std::uint64_t last_stream_id = 0;
    std::map<Handle, std::shared_ptr<Object>> objects;
    std::map<const std::byte*, std::shared_ptr<Block>> blocks;
    std::deque<std::shared_ptr<Block>> recently_freed;
};

/// A device's primary context, or one of its green contexts. A green context's CUgreenCtx and
/// CUcontext are the same handle.
struct Context {
    Device* device = nullptr;
    Handle green = nullptr;

    [[nodiscard]] Handle handle() const { return green != nullptr ? green : device; }
};

struct ThreadState {
    std::vector<Context> contexts;
    int hip_device = 0;
    /// CUDA's, then HIP's.
    std::array<CaptureMode, 2> capture_modes = {};
    bool runs_stream = false;
    std::map<Device*, std::shared_ptr<Stream>> default_streams;
};

Engine& state();
ThreadState& this_thread();

struct Failure {
    Status status;
};

class Call {
public:
    Call(Api called, const char* entry_point, Role its_role)
        : api(called), name(entry_point), role(its_role) {}

    [[nodiscard]] bool hip() const { return api != Api::cuda; }
    [[nodiscard]] const char* pick(const char* cuda_name, const char* hip_name) const {
        return hip() ? hip_name : cuda_name;
    }
    void breach(std::string_view what) const { core::breach(name, what); }

    /// The current device, which CUDA must have been given as a context.
    Device& device();
    /// Checks that an object of `owner` may be used now, and reports that device's kernel fault.
    void use(Device& owner);
    void meet_fault(Device& owner);
    void wait(const std::vector<Point>& points);

    Handle add(const std::shared_ptr<Object>& object, const char* kind);
    void remove(Handle handle);

    template <class T>
    std::shared_ptr<T> find(Handle handle) {
        const auto found = state().objects.find(handle);
        auto object =
            found == state().objects.end() ? nullptr : std::dynamic_pointer_cast<T>(found->second);
        if (!object || object->device->hip != hip()) {
            breach("the handle is invalid or has been destroyed");
            fail(Status::invalid_handle);
        }
        return object;
    }

    Api api;
    const char* name;
    Role role;
    /// What a releasing call returns once it has released.
    int late_error = 0;
    std::unique_lock<std::mutex> lock{state().mutex};
};

Device& device_at(bool hip, int ordinal);
/// Null when a CUDA thread has no context.
Device* find_current_device(bool hip);
/// Null unless the thread's current CUDA context is a green one.
Handle current_green_context();

std::shared_ptr<Stream> start_stream(Device& device, bool blocking);
/// The stream's thread ends once its work is done.
void stop_stream(std::unique_lock<std::mutex>& lock, const std::shared_ptr<Stream>& stream);
bool reached(const Point& point);
std::vector<Point> all_work(const Device& device);
/// The stream's own work, and what the legacy default stream's rules make it wait for.
std::vector<Point> work_before(const std::shared_ptr<Stream>& stream);
Point submit(Call& call, const std::shared_ptr<Stream>& stream, Work work);

/// Resolves the default streams too. `use_stream` also applies `Call::use`.
std::shared_ptr<Stream> find_stream(Call& call, Handle handle);
std::shared_ptr<Stream> use_stream(Call& call, Handle handle);

void refuse_if_capturing(Call& call, Stream& stream);
/// For calls that a capture on any stream forbids, unless the thread's capture mode allows them.
void refuse_during_capture(Call& call);
bool legacy_blocked_by_capture(const Stream& stream);

/// The block that holds `data`, perhaps a freed one, or null for pageable memory.
std::shared_ptr<Block> find_block(const void* data);
/// As `find_block`, but refuses a freed block and a range that leaves its block.
std::shared_ptr<Block> check_range(Call& call, const void* data, std::size_t bytes);
/// Maps a file, or fresh memory if `fd` is negative.
std::shared_ptr<Block> map_pages(Device& device, std::size_t bytes, int fd);
void add_block(const std::shared_ptr<Block>& block, const char* kind);
void free_block(Call& call, const std::shared_ptr<Block>& block);
/// The same, once every stream of the device has done the work that it has now.
void free_after_implicit_wait(Call& call, const std::shared_ptr<Block>& block);

/// Checks that the import may be mapped, and hands over its block.
std::shared_ptr<Block> claim_mapping(Call& call, Import& imported, std::uint64_t offset);

} // namespace rig::engine
