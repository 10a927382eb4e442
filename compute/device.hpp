// What the bridge needs of CUDA, HIP or the CPU.
//
// Every call is thread-safe, throws Error on failure, and leaves the calling thread's current
// device and context as they were. A Device outlives all that it makes, and nothing that it makes
// may be destroyed under pending work.
//
// Making and destroying objects spoils no thread's graph capture. Destroying memory, an image or a
// pin can wait for every stream of the device, so do that only on the deletion queue's thread, or
// while the bridge closes.
#pragma once

#include "base/file_descriptor.hpp"

#include <transom/element.hpp>
#include <transom/error.hpp>
#include <transom/stream.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

namespace transom::compute {

/// An error after which the device does no more work, such as a kernel's illegal address.
class Fault : public Error {
public:
    using Error::Error;
};

using StreamHandle = void*;

/// Whether it is cudaStreamPerThread or hipStreamPerThread.
inline bool is_per_thread(StreamHandle stream) {
    return reinterpret_cast<std::uintptr_t>(stream) == 2;
}

using Uuid = std::array<std::uint8_t, 16>;

struct PciAddress {
    std::uint32_t domain = 0;
    std::uint32_t bus = 0;
    std::uint32_t device = 0;
    std::uint32_t function = 0;

    bool operator==(const PciAddress&) const = default;
};

struct DeviceInfo {
    Backend backend = Backend::host;
    int ordinal = 0;
    std::string name = {};
    /// What finds the same card in Vulkan: CUDA gives a UUID, and HIP a bus address.
    std::optional<Uuid> uuid = {};
    std::optional<PciAddress> pci = {};
    /// Whether work is done when the call that enqueues it returns, in memory that the CPU reaches.
    bool is_cpu = false;
    bool imports_images = false;
    /// Whether waiting for an event goes wrong once its stream is destroyed, or begins a capture.
    bool events_need_their_stream = false;
    /// Why the device imports no timeline semaphore; empty if it does.
    std::string no_timelines = {};
};

/// A whole Vulkan allocation.
struct ExportedMemory {
    base::FileDescriptor handle;
    std::size_t bytes;
    bool dedicated;
};

struct ImageInfo {
    std::size_t width;
    std::size_t height;
    unsigned levels;
    Element element;
};

/// Releases something of the driver's when destroyed.
class Object {
public:
    Object() = default;
    Object(const Object&) = delete;
    Object& operator=(const Object&) = delete;
    virtual ~Object() = default;
};

class Memory : public Object {
public:
    [[nodiscard]] virtual void* data() const noexcept = 0;
};

class Image : public Object {
public:
    [[nodiscard]] virtual std::uint64_t surface(unsigned level) const noexcept = 0;
};

class Timeline : public Object {
public:
    virtual void enqueue_signal(StreamHandle stream, std::uint64_t value) = 0;
    /// The signal must have been enqueued already, or the device can deadlock.
    virtual void enqueue_wait(StreamHandle stream, std::uint64_t value) = 0;
};

class Event : public Object {
public:
    virtual void record(StreamHandle stream) = 0;
    virtual void enqueue_wait(StreamHandle stream) = 0;
    /// Sleeps until the work before the last record is done and visible outside the device.
    /// Call it on a thread that `Device::adopt_thread` has prepared.
    virtual void synchronize() = 0;
};

/// A stream of the library's own, which does not synchronise with the default stream.
class OwnStream : public Object {
public:
    [[nodiscard]] virtual StreamHandle handle() const noexcept = 0;
};

class Device : public Object {
public:
    [[nodiscard]] const DeviceInfo& info() const noexcept { return info_; }

    /// Throws unless the stream, as the calling thread means it, belongs to this device.
    virtual void check_owns(StreamHandle stream) = 0;
    /// Throws if the calling thread's default streams are on this device but in another context,
    /// where the library's work on "the default stream" would not be ordered with the caller's.
    virtual void check_default_streams() {}
    [[nodiscard]] virtual bool is_capturing(StreamHandle stream) = 0;
    /// Tells apart streams that have had the same handle. Zero where the driver cannot.
    [[nodiscard]] virtual std::uint64_t stream_id(StreamHandle /*stream*/) { return 0; }

    /// Call on each of the library's threads, so that its waits spoil no graph capture elsewhere.
    virtual void adopt_thread() noexcept = 0;

    virtual std::unique_ptr<Memory> allocate(std::size_t bytes) = 0;
    /// Page-locks host memory until the result is destroyed. Null where the driver cannot.
    virtual std::unique_ptr<Object> pin(void* data, std::size_t bytes) = 0;
    virtual std::unique_ptr<Event> make_event() = 0;
    virtual std::unique_ptr<OwnStream> make_stream() = 0;

    /// With pageable memory at either end, it can wait for all of the stream's earlier work.
    virtual void enqueue_copy(StreamHandle stream, void* to, const void* from,
                              std::size_t bytes) = 0;
    virtual void enqueue_zero(StreamHandle stream, void* to, std::size_t bytes) = 0;

    // These throw, unless a back end overrides them.
    virtual std::unique_ptr<Memory> import_memory(ExportedMemory memory);
    virtual std::unique_ptr<Image> import_image(ExportedMemory memory, const ImageInfo& image);
    virtual std::unique_ptr<Timeline> import_timeline(base::FileDescriptor semaphore);

protected:
    DeviceInfo info_;
};

} // namespace transom::compute
