#pragma once

#include "interop/api/subscription.hpp"

#include <functional>
#include <span>
#include <vector>

namespace transom::interop {

/// Keeps all arrays of one frame as they are, so that they can be copied out at leisure. Under
/// `latest` producers go on in other slots. Under `lockstep` no frame begins meanwhile.
///
/// It pins the frame's slots, as a lease does, but covers every array and is read by the host.
///
/// Use it from one thread at a time. It works with viewing off too.
class TRANSOM_API HeldFrame {
public:
    /// Called 20 times a second during a wait, which it can end by throwing.
    using KeepWaiting = std::function<void()>;

    struct Array {
        std::string name;
        Element element;
        std::optional<Layout> layout;
        Shape shape;
        /// How many leading elements are live.
        std::size_t count = 0;
        /// Where they lie among the bytes that `read` gives. No strides: in order, from the start.
        std::optional<Strides> strides = std::nullopt;
        std::size_t origin = 0;
        std::size_t bytes = 0;
        /// A texture that only Vulkan can read, and not `read`. The compute device owns it.
        VkImage image = VK_NULL_HANDLE;
    };

    enum class Which {
        /// The last that was published.
        last,
        /// The one that the consumer is on, if its arrays are all still there, or else the last.
        shown
    };

    /// Never waits. Call `await` before anything else.
    HeldFrame(const Subscription& subscription, Which which);
    HeldFrame(const HeldFrame&) = delete;
    HeldFrame& operator=(const HeldFrame&) = delete;
    ~HeldFrame();

    /// Waits until it has a whole frame, and the streams have done that. Throws if only the calling
    /// thread could publish one.
    void await(const KeepWaiting& keep_waiting);

    /// Whether this frame is the last of its step. It may wait for the next frame to begin.
    [[nodiscard]] bool ends_step(const KeepWaiting& keep_waiting);
    /// How long to try for a frame that ends a step.
    static constexpr std::chrono::seconds whole_step_patience{5};
    /// Holds and awaits the last frame, and tries for one that ends a step.
    static std::unique_ptr<HeldFrame> hold_last(const Subscription& subscription,
                                                const KeepWaiting& keep_waiting);
    /// The newest finished frame. If a watched array was made after that frame, the first frame
    /// that can have the array.
    static std::uint64_t oldest_whole(const Subscription& subscription);

    [[nodiscard]] std::uint64_t number() const noexcept;
    /// Whether the consumer still shows a layer's arrays of which this frame has newer ones.
    [[nodiscard]] bool has_replaced_arrays() const noexcept;
    /// The arrays that were made before the frame was published, in the order of their making.
    [[nodiscard]] const std::vector<Array>& arrays() const noexcept;
    [[nodiscard]] VulkanDevice& gpu() const noexcept;

    /// Copies some of an array's bytes to the host. Call it on a thread of the library's.
    void read(std::size_t array, std::size_t offset, std::span<std::byte> into);
    /// Runs `copy`, which reads the array's image in submissions that wait for these semaphores.
    void read_image(std::size_t array,
                    const std::function<void(std::span<const VkSemaphoreSubmitInfo>)>& copy);

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace transom::interop
