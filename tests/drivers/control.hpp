// What a test can set, break and observe in the stand-in drivers and the Vulkan layer.
// Every function here is thread-safe. ../README.md describes the rig as a whole.
#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

struct CUstream_st;
struct ihipStream_t;

#pragma GCC visibility push(default)
namespace rig {

// ---- The simulated machine ----

using Uuid = std::array<std::uint8_t, 16>;

struct PciAddress {
    std::uint32_t domain = 0;
    std::uint32_t bus = 0;
    std::uint32_t device = 0;
    std::uint32_t function = 0;

    bool operator==(const PciAddress&) const = default;
};

/// The identity of card number `card`. A compute device and a Vulkan device are twins when their
/// UUIDs (CUDA) or PCI addresses (HIP) are equal. HIP reports a UUID of its own, as AMD's does.
Uuid uuid(int card);
PciAddress pci(int card);

struct ComputeDevice {
    std::string name = "Stand-in GPU";
    Uuid uuid = rig::uuid(0);
    PciAddress pci = rig::pci(0);
    std::size_t memory_bytes = std::size_t{8} << 30U;
    bool timeline_semaphores = true;
};

enum class DeviceType : std::uint8_t { other, integrated, discrete, virtual_gpu, cpu };

/// A device that the layer reports. Lavapipe does the work of every one.
struct VulkanDevice {
    std::string name = "Stand-in GPU (lavapipe)";
    DeviceType type = DeviceType::discrete;
    Uuid uuid = rig::uuid(0);
    PciAddress pci = rig::pci(0);
    std::vector<std::string> hidden_extensions = {};
};

struct Extent {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
};

enum class SurfaceFormats : std::uint8_t { all, srgb_only, unorm_only };

struct Settings {
    // CUDA and HIP.
    std::vector<ComputeDevice> compute_devices = {ComputeDevice{}};
    std::uint64_t seed = 1;
    /// The longest random pause before each piece of a stream's work; may be zero.
    std::chrono::microseconds max_delay{100};
    /// Enqueueing blocks while a stream holds this many unfinished pieces of work.
    std::size_t launch_queue = 1024;
    /// Event queries and waits report completion at once: a negative control for tearing tests.
    bool events_complete_early = false;
    /// A new stream gets the handle of the last one destroyed, though that may still have work.
    bool reuse_stream_handles = false;

    /// As on NVIDIA's cards, streams and Vulkan take turns: streams stand still from a submission
    /// with a fence until that is reset. Under `lockstep` they would wait for each other.
    bool time_sliced = false;
    /// Set by the layer while the streams stand still.
    bool is_vulkans_turn = false;

    // Vulkan. An instance keeps the values that this group had when it was created.
    std::vector<VulkanDevice> vulkan_devices = {VulkanDevice{}};
    bool semaphore_export = true;
    bool int64_atomics = true;
    /// A discrete GPU's memory types and heaps, in place of lavapipe's one type.
    bool discrete_memory = false;
    bool dedicated_only = false;
    /// The layer says that it is a tool which reads debug labels, as RenderDoc does.
    bool is_debugger = false;

    /// Calls to this entry point block until the setting is cleared: "vkCreateInstance",
    /// "vkCreateDevice", "vkCreateSwapchainKHR", "vkCreateGraphicsPipelines",
    /// "vkCreateComputePipelines" or "vkDestroyDevice". The last blocks after the driver has freed
    /// the device, while the loader still lists it. See `blocked_calls`.
    std::string block_call = {};

    // Presentation. These take effect at once, also in calls that are blocked.
    std::chrono::microseconds present_delay{0};
    /// No image is ever available: acquire waits out its timeout.
    bool acquire_times_out = false;
    /// The call blocks, whatever its timeout, until this is cleared. See `blocked_calls`.
    bool block_acquire = false;
    bool block_present = false;
    /// How many of the next calls give that result. Each counts down to zero.
    int out_of_date_acquires = 0;
    int suboptimal_acquires = 0;
    int out_of_date_presents = 0;
    int suboptimal_presents = 0;
    bool surface_lost = false;
    /// Replaces every surface's size; swapchains of another size become out of date.
    std::optional<Extent> surface_extent = std::nullopt;
    /// As if the X server had DRI3. Without, only a CPU can present to it, as in Mesa.
    bool gpu_presents = false;
    /// The modes that a surface has beside FIFO.
    bool mailbox = true;
    bool immediate = true;
    /// As for a hidden window under Wayland: a present in FIFO mode blocks until this is cleared.
    bool block_fifo = false;
    SurfaceFormats surface_formats = SurfaceFormats::all;
};

Settings settings();

/// `rig::configure([](rig::Settings& s) { s.discrete_memory = true; });`
/// `change` runs under a lock, and must not call a driver.
void configure(const std::function<void(Settings&)>& change);

/// Call between tests. Restores the default settings, waits for all streams, clears kernel faults,
/// disarms every `Fault` and zeroes the counters. Breaches and leaks stay until they are taken.
void reset();

// ---- Faults ----

/// A failure that has been armed. It stays armed, with or without this handle, until `reset()`.
class Fault {
public:
    struct State;
    explicit Fault(std::shared_ptr<State> state);

    [[nodiscard]] bool fired() const;
    void disarm() const;

private:
    std::shared_ptr<State> state_;
};

/// Fails the `nth` call from now, counting from 1, of an entry point under its exported name:
/// "cuMemAlloc_v2", "hipInit", "vkCreateBuffer". `code` is the CUresult, hipError_t or VkResult to
/// return; zero picks what that call usually fails with.
Fault fail_call(std::string_view entry_point, int nth = 1, int code = 0);
Fault fail_every_call(std::string_view entry_point, int code = 0);

/// Fails the `nth` from now of all allocations, exports, imports and mappings of imports, across
/// compute and Vulkan.
Fault fail_allocation(int nth);

/// The same, also counting every other object made: streams, events, buffers, pipelines...
Fault fail_creation(int nth);

/// `wait` is vkWaitSemaphores, vkGetSemaphoreCounterValue, vkWaitForFences, vkGetFenceStatus,
/// vkQueueWaitIdle and vkDeviceWaitIdle.
enum class Moment : std::uint8_t { submit, wait, acquire, present };

/// The VkDevice that makes the `nth` such call from now is lost for good. Work already submitted
/// still finishes, and vkSignalSemaphore and destruction still work.
Fault lose_device(Moment moment, int nth = 1);

// ---- Work on streams, in place of kernels ----

/// A stream of either vendor. A default stream is that of the calling thread's current device.
struct StreamRef {
    StreamRef(CUstream_st* stream) : handle(stream) {}             // NOLINT(*-explicit-*)
    StreamRef(ihipStream_t* stream) : handle(stream), hip(true) {} // NOLINT(*-explicit-*)

    void* handle;
    bool hip = false;
};

/// When the stream gets here, its device fails until `reset()`, by default with an illegal address.
/// Later work and signals are skipped and every call returns `code`; destroying and freeing still
/// release.
void enqueue_kernel_fault(StreamRef stream, int code = 700);

// ---- Observations ----

struct Counters {
    /// By the compute APIs' memcpy calls.
    std::uint64_t bytes_copied = 0;
    /// cuCtxSynchronize, hipDeviceSynchronize, and the implicit ones in freeing and unpinning.
    std::uint64_t device_synchronizations = 0;
    /// Submitted barriers from and to VK_QUEUE_FAMILY_EXTERNAL on exported buffers and images.
    std::uint64_t ownership_acquires = 0;
    std::uint64_t ownership_releases = 0;
    /// Recorded render passes, and pipelines that were built with no pipeline cache.
    std::uint64_t render_passes = 0;
    std::uint64_t uncached_pipelines = 0;
    /// Swapchains that were made in immediate mode.
    std::uint64_t tearing_swapchains = 0;
    /// What `fail_allocation` and `fail_creation` count.
    std::uint64_t allocations = 0;
    std::uint64_t creations = 0;
};

Counters counters();

/// Calls of one entry point since `reset()`. Of Vulkan's, only those that the layer intercepts are
/// counted: creation, destruction, memory, barriers, submits, waits and presentation.
std::uint64_t calls(std::string_view entry_point);

/// Threads now held by a `block_` setting or by `acquire_times_out`.
int blocked_calls();

/// Indices into `Settings::vulkan_devices`: of each device made since `reset()`.
std::vector<int> opened_vulkan_devices();

/// The debug names of Vulkan objects, and the labels in command buffers, since `reset()`.
std::set<std::string> debug_labels();

/// How many objects of each kind ("CUevent", "hipStream_t", "VkBuffer"...) exist. No count is zero.
std::map<std::string, std::size_t> live_objects();

/// Broken rules since the last call, as "entry point: what was wrong". Each was also printed.
/// A process that ends with breaches or leaks that nobody took exits with `failure_status`.
std::vector<std::string> take_breaches();

/// One line for each kind of live object. Those objects are not counted again.
std::vector<std::string> take_leaks();

inline constexpr int failure_status = 70;

} // namespace rig
#pragma GCC visibility pop
