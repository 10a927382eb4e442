#pragma once

#include "interop/bridge/deletion_queue.hpp"
#include "interop/bridge/strides.hpp"
#include "interop/slots/slot_table.hpp"
#include "interop/vulkan/external.hpp"
#include "interop/vulkan/texture.hpp"

#include <memory>
#include <optional>
#include <string>
#include <utility>

namespace transom::interop {

/// A slot with its memory. The transport makes it, and decides which of the handles it has.
struct Storage final : Slot, Resource {
    // ---- These never change ----

    /// Counts `memory`, unless that is imported.
    CountedBytes counted;
    // Vulkan's side comes first, as it must outlive the compute API's.
    /// Under `staged` the buffer is a mirror in host memory. With viewing off there is neither.
    Buffer buffer;
    Image image;
    std::unique_ptr<compute::Object> pinned;
    std::unique_ptr<compute::Memory> memory;
    std::unique_ptr<compute::Image> surfaces;

    /// What kernels write, unless they write `surfaces`.
    std::byte* data = nullptr;
    /// Whether it changes hands with VK_QUEUE_FAMILY_EXTERNAL.
    bool exported = false;
    std::shared_ptr<const TextureLayout> texture;

    // ---- This belongs to the frame that has claimed the slot ----

    enum class Holds { garbage, zeros, data };
    Holds holds = Holds::garbage;

    // ---- These are guarded by the bridge's mutex ----

    /// The stream tracker and the step of the last write.
    std::size_t write_stream = 0;
    std::uint64_t write_step = 0;
    /// What the frame of that write said of it.
    std::optional<Camera> camera;
    std::optional<Span> span;

    /// Under `staged`: how many bytes of which write have been copied into `buffer`.
    struct Mirror {
        std::uint64_t write_id = 0;
        std::size_t bytes = 0;
        bool is_being_copied = false;

        [[nodiscard]] std::size_t bytes_of(const Version& version) const noexcept {
            return write_id == version.write_id ? bytes : 0;
        }
    };
    Mirror mirror;
};

/// Every slot of a bridge is a Storage.
inline std::shared_ptr<Storage> storage_of(std::shared_ptr<Slot> slot) noexcept {
    return std::static_pointer_cast<Storage>(std::move(slot));
}

/// Shaders read whole words, whatever the element.
constexpr std::size_t padded_size(std::size_t bytes) noexcept {
    return (bytes + 15) / 16 * 16;
}

/// "3.2 GiB".
std::string describe_bytes(std::uint64_t bytes);

} // namespace transom::interop
