#pragma once

#include <transom/array.hpp>
#include <transom/error.hpp>
#include <transom/frame.hpp>
#include <transom/layout.hpp>
#include <transom/stream.hpp>

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>

namespace transom {

enum class Pacing {
    /// The simulation runs free, and a viewer shows the newest finished frame.
    latest,
    /// Every frame is drawn, and an array stays at one address.
    lockstep,
};

enum class Transport {
    /// Shared memory and shared semaphores.
    shared,
    /// Shared memory; the host passes on that a frame has finished.
    relayed,
    /// Frames that are shown are copied through host memory.
    staged,
    /// Viewing is off: Vulkan is not loaded, arrays are plain device memory, and viewers draw
    /// nothing.
    none,
};

/// The enumerator's name.
TRANSOM_API const char* to_string(Pacing pacing) noexcept;
TRANSOM_API const char* to_string(Transport transport) noexcept;

struct BridgeOptions {
    Pacing pacing = Pacing::latest;
    /// Unset: the one that TRANSOM_TRANSPORT names, or else the first that works. With
    /// TRANSOM_VIEW=off it is `none`, whatever is asked for.
    std::optional<Transport> transport = std::nullopt;
    /// An index from `transom info`. Unset: the compute device's twin, or else the best there is.
    std::optional<int> vulkan_device = std::nullopt;
    /// The compute device that default streams mean to this bridge. Unset: the current one.
    std::optional<int> device = std::nullopt;
    /// Called 20 times a second on a thread that waits in `begin_frame`, `wants_frame`, a frame's
    /// writes, a viewer's `capture`, `save`, `record`, `plot` or `wait`, or a recording's
    /// `add_frame` or `finish`. It may throw, to end that call.
    std::function<void()> while_waiting = nullptr;
    /// Where Vulkan cannot be had, the bridge logs one line and goes on with `Transport::none`.
    bool optional = false;
};

struct FrameOptions {
    /// For a step that publishes several frames, in all but the first. The frame then waits neither
    /// for its stream nor for a pause, so the host never waits for the work of the step it is in.
    bool continues_step = false;
};

/// Totals since the bridge was made, except `bytes_allocated` and `watching_share`.
struct Stats {
    std::uint64_t frames_published = 0;
    /// Published frames that at least one viewer drew.
    std::uint64_t frames_shown = 0;
    /// The newest of them, as `publish()` numbered it.
    std::uint64_t last_frame_shown = 0;
    /// By `update`, `copy`, the `staged` transport, textures that the runtime cannot map, and
    /// viewers that bring an array from host memory to their GPU.
    std::uint64_t bytes_copied = 0;
    /// All that the bridge and its viewers have allocated and still hold: arrays, textures,
    /// pictures and what layers need to draw. Drivers keep some more for themselves.
    std::uint64_t bytes_allocated = 0;
    /// Time that producers waited for their own streams, so as not to run far ahead of them.
    double stream_wait_seconds = 0;
    /// Time that producers waited for a viewer. Zero under `latest`, unless memory is short.
    double display_wait_seconds = 0;
    /// The streams have done every frame up to this one, so what those copied from may be freed.
    std::uint64_t last_frame_finished = 0;
    /// How many numbers `Viewer::plot` has read from the device. It reads them in order.
    std::uint64_t values_fetched = 0;
    /// How much of the compute device's time viewers have taken, with the frames that `wants_frame`
    /// asked for. On a CPU, a second is one of all its cores together.
    double watching_seconds = 0;
    /// The same as a share of about the last five seconds, from 0 to 1.
    double watching_share = 0;
};

/// One compute device paired with one Vulkan device. All members are thread-safe. Bridges, arrays,
/// frames and viewers may be destroyed in any order.
///
/// After a kernel fault or the loss of the device, every waiter wakes and every call that needs
/// the device throws that same error.
class TRANSOM_API Bridge {
public:
    /// The stream's type gives the vendor, and the stream the device. It is borrowed, and must
    /// exist whenever `begin_frame()` or `wants_frame()` is called without a stream.
    explicit Bridge(Stream stream, const BridgeOptions& options = {});
    Bridge(Bridge&& other) noexcept;
    Bridge& operator=(Bridge&& other) noexcept;
    ~Bridge();

    /// A zeroed array. The name appears in errors and labels. `Viewer::save` names a struct's
    /// fields if TRANSOM_STRUCT describes it.
    template <class T>
    Array<T> array(const std::string& name, const Shape& shape) {
        static_assert(std::is_trivially_destructible_v<T>, "elements are copied as plain bytes");
        static_assert(alignof(T) <= 64, "shared memory is aligned to 64 bytes");
        return Array<T>(make_array(name, shape, element_of<T>(), layout_of<T>()));
    }

    /// A zeroed texture of shape `{height, width}`. `T` has 1, 2 or 4 components of u8 or u16
    /// (sampled as 0 to 1), half or float. Zero `levels` asks for the whole mip chain.
    template <class T>
    Texture<T> texture(const std::string& name, const Shape& shape, unsigned levels = 1) {
        return Texture<T>(make_texture(name, shape, element_of<T>(), levels));
    }

    /// The same two, for an element type that is known only at run time. `layout` tells
    /// `Viewer::save` what is in an element. If it has a name, that is added to the file's.
    AnyArray make_array(const std::string& name, const Shape& shape, Element element,
                        const std::optional<Layout>& layout = std::nullopt);
    AnyArray make_texture(const std::string& name, const Shape& shape, Element element,
                          unsigned levels);

    /// Opens a frame on the bridge's stream, or on another of the same device. Waits while that
    /// stream has about 8 ms of work queued and, under `lockstep`, for the last frame to be drawn.
    /// It also waits while the user has paused a viewer.
    [[nodiscard]] Frame begin_frame(const FrameOptions& options = {});
    [[nodiscard]] Frame begin_frame(Stream stream, const FrameOptions& options = {});

    /// A hint for skipping visualisation work: true when a viewer has use for a new frame, to show
    /// it or to keep its captures recent. It is always true under `lockstep`, and never with
    /// viewing off. The work from a true answer to `publish()` counts towards the viewers' budget.
    /// Waits for the stream as `begin_frame` does. Publish the final state regardless.
    [[nodiscard]] bool wants_frame();
    [[nodiscard]] bool wants_frame(Stream stream);

    [[nodiscard]] Backend backend() const;
    /// The compute device's ordinal.
    [[nodiscard]] int device() const;
    [[nodiscard]] Pacing pacing() const;
    [[nodiscard]] Transport transport() const;
    /// Why this transport is in use, and why each better one is not.
    [[nodiscard]] const std::string& transport_reason() const;
    [[nodiscard]] const std::string& compute_device_name() const;
    [[nodiscard]] const std::string& vulkan_device_name() const;
    [[nodiscard]] Stats stats() const;

    /// Waits for enqueued work and for other threads' open frames, frees every array, ends every
    /// viewer, and lets go of an embedder's device. Later frames throw. It throws, and changes
    /// nothing, while the calling thread has a frame open or an embedder's lease is.
    void close();

private:
    friend struct detail::Access;
    struct State;
    explicit Bridge(std::unique_ptr<State> state) noexcept;

    std::unique_ptr<State> state_;
};

} // namespace transom
