// The memory behind a slot, as each transport has it.
#pragma once

#include "interop/ledger.hpp"
#include "interop/reaper.hpp"
#include "interop/sharing.hpp"
#include "interop/strides.hpp"
#include "interop/texture.hpp"

#include <atomic>
#include <memory>
#include <optional>
#include <string>

namespace transom::interop {

class Core;

/// A resource that counts towards `Stats::bytes_allocated`.
class Counted : public Resource {
public:
    ~Counted() override;
    void count(std::atomic<std::uint64_t>& total, std::uint64_t bytes) noexcept;

private:
    std::atomic<std::uint64_t>* total_ = nullptr;
    std::uint64_t bytes_ = 0;
};

/// The handles never change. The rest is guarded by the bridge's mutex.
struct Storage final : Slot, Counted {
    // Vulkan's side comes first, as it must outlive the compute API's.
    /// Under `staged` a mirror in host memory.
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

    enum class Holds { garbage, zeros, data };
    Holds holds = Holds::garbage;
    /// The lane and step of the last write.
    std::size_t writer = 0;
    std::uint64_t written = 0;
    /// What the frame of that write said of it.
    std::optional<Camera> camera;
    std::optional<Span> span;

    /// How much of which content the mirror has.
    std::uint64_t mirrored_content = 0;
    std::size_t mirrored_bytes = 0;
    bool staging = false;
};

/// One display's copy, in the device's own memory, of what it cannot read well where it is: a
/// texture that is stored as a pitched buffer, or an array that lies across the bus.
struct DeviceCopy final : Counted {
    [[nodiscard]] bool suits(const Storage& storage) const noexcept {
        return storage.texture || capacity >= storage.capacity;
    }

    Image image;
    Buffer buffer;
    std::size_t capacity = 0;
    /// How much of which content it has.
    std::uint64_t content = 0;
    std::size_t bytes = 0;
};

/// A display's timelines, which count its submissions. Under `lockstep`, streams wait for it.
struct Progress final : Resource {
    Progress(const Gpu& gpu, compute::Device* importer) : timeline(gpu, nullptr) {
        if (importer != nullptr) {
            for_streams.emplace(gpu, importer);
        }
    }

    /// The host waits for this one. Vulkan's validation layer learns nothing from a wait for an
    /// exported semaphore, and would take all that is freed after it to be in use still.
    Timeline timeline;
    std::optional<Timeline> for_streams;
    /// The highest value for which a stream waits.
    std::uint64_t awaited = 0;
};

inline std::shared_ptr<Storage> storage_of(const std::shared_ptr<Slot>& slot) noexcept {
    return std::static_pointer_cast<Storage>(slot);
}

/// Shaders read whole words, whatever the element.
constexpr std::size_t padded_size(std::size_t bytes) noexcept {
    return (bytes + 15) / 16 * 16;
}

// These call the drivers, so the bridge's mutex must not be held.
std::shared_ptr<Storage> make_buffer_storage(Core& core, std::size_t bytes,
                                             std::shared_ptr<const TextureLayout> texture);
std::shared_ptr<Storage> make_image_storage(Core& core,
                                            std::shared_ptr<const TextureLayout> texture);
/// Null for an array that the device has no room for, which can still be read where it is.
std::shared_ptr<DeviceCopy> make_device_copy(Core& core, const Storage& storage);

/// "3.2 GiB".
std::string describe_bytes(std::uint64_t bytes);

} // namespace transom::interop
