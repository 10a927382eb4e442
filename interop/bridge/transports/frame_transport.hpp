// How a frame gets from the compute device to Vulkan. That takes two things: memory which Vulkan
// can read, and a signal that the frame's work has finished.
//
//     transport   memory                                signal
//     shared      Vulkan's, imported by the device      the stream signals a Vulkan timeline
//     relayed     the same, or mapped for host code     the stream tracker's thread signals it
//     staged      the device's, and a mirror on the     none: a version is leased only once the
//                 host that the stager fills            host has seen its copy finish
//     none        the device's alone                    none: nothing is drawn
//
// Each is a class behind the interface below, and choose_transport.cpp picks one for a new bridge.
// The defaults are those of a transport that has no timeline, and whose memory is read in place.
#pragma once

#include "interop/bridge/bridge_lock.hpp"
#include "interop/bridge/consumer_timeline.hpp"
#include "interop/bridge/storage.hpp"

#include <atomic>
#include <memory>
#include <string>

namespace transom::interop {

/// Thread-safe. The functions that take no lock may call the drivers.
class FrameTransport {
public:
    using TexturePtr = std::shared_ptr<const TextureLayout>;

    FrameTransport(const FrameTransport&) = delete;
    FrameTransport& operator=(const FrameTransport&) = delete;
    virtual ~FrameTransport() = default;

    [[nodiscard]] virtual Transport kind() const noexcept = 0;
    /// As `Bridge::transport_reason`.
    [[nodiscard]] const std::string& reason() const noexcept { return reason_; }
    /// False if viewing is off. Consumers then never turn active, and no frame is wanted.
    [[nodiscard]] virtual bool shows_frames() const noexcept { return true; }
    /// Whether the simulation's data stays sound when Vulkan fails.
    [[nodiscard]] virtual bool survives_vulkan() const noexcept { return false; }

    // ---- Storage ----

    /// A slot for an array, or with `texture` for a texture that lies in a pitched buffer.
    [[nodiscard]] virtual std::unique_ptr<Storage> make_buffer_slot(std::size_t bytes,
                                                                    const TexturePtr& texture) = 0;
    /// A slot for a texture that kernels write as a Vulkan image. Null if the transport shares no
    /// images. Throws if the driver does not share this one.
    [[nodiscard]] virtual std::unique_ptr<Storage> make_image_slot(const TexturePtr& /*texture*/) {
        return nullptr;
    }
    /// What the slots hold of the compute API's own memory. The VulkanDevice counts the rest.
    [[nodiscard]] std::uint64_t compute_bytes() const noexcept { return compute_bytes_; }

    // ---- From a stream to Vulkan ----

    /// The timeline that leases wait for before they read one stream's frames, or null. Its value
    /// is a step that published. The next three functions are called only for such a timeline.
    [[nodiscard]] virtual std::unique_ptr<Timeline> make_stream_timeline() { return nullptr; }
    /// On the producer's thread, after the frame's work has been enqueued.
    virtual void on_publish(const Timeline& /*timeline*/, compute::StreamHandle /*stream*/,
                            std::uint64_t /*step*/) {}
    /// On the stream tracker's thread, after the frame's work has finished.
    virtual void on_finish(const Timeline& /*timeline*/, std::uint64_t /*step*/) {}
    /// On that thread, if the stream has failed. Vulkan must not be left waiting for any step.
    virtual void on_stream_failure(const Timeline& /*timeline*/, std::uint64_t /*last_step*/) {}
    /// Whether a frame's signal is enqueued when it is published, so that a lease which waits for
    /// that signal may be submitted before the frame has finished.
    [[nodiscard]] virtual bool signals_in_stream() const noexcept { return false; }

    // ---- From Vulkan back to the streams ----

    /// Null if viewing is off.
    [[nodiscard]] virtual std::unique_ptr<ConsumerTimeline> make_consumer_timeline();

    // ---- Reading ----

    /// Whether a finished frame must be copied before it can be read. Unless so, `is_readable` is
    /// always true, and need not be asked.
    [[nodiscard]] virtual bool copies_frames() const noexcept { return false; }
    /// Whether Vulkan can read the first `bytes` of a version, which has a slot.
    [[nodiscard]] virtual bool is_readable(const BridgeLock&, const Version& /*version*/,
                                           std::size_t /*bytes*/) const noexcept {
        return true;
    }
    /// Called whenever the frames that consumers want may have changed.
    virtual void notify(const BridgeLock&) noexcept {}

    // ---- Closing. Each can be called more than once ----

    /// The first part of closing: ends the transport's own work and threads.
    virtual void stop() noexcept {}
    /// The last part, once no stream has work: frees what trying the transport allocated.
    virtual void free_probe() noexcept {}

protected:
    FrameTransport(BridgeState& bridge, std::string reason) noexcept
        : bridge_(bridge), reason_(std::move(reason)) {}

    [[nodiscard]] BridgeState& bridge() const noexcept { return bridge_; }

    // The steps from which `make_buffer_slot` is put together.
    [[nodiscard]] static std::unique_ptr<Storage> make_empty_slot(std::size_t bytes,
                                                                  const TexturePtr& texture);
    void add_vulkan_buffer(Storage& storage, Placement placement) const;
    void add_compute_memory(Storage& storage);

private:
    BridgeState& bridge_;
    const std::string reason_;
    std::atomic<std::uint64_t> compute_bytes_ = 0;
};

} // namespace transom::interop
