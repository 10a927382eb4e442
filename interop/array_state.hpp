#pragma once

#include "interop/scalars.hpp"
#include "interop/storage.hpp"

#include <memory>
#include <string>
#include <string_view>

namespace transom::interop {

class Transaction;

/// Whether it has a size, and room for its components.
bool is_valid(const Element& element) noexcept;

/// What the handles of one array or texture share. Its destructor takes the bridge's mutex, so
/// never let go of one under that mutex.
struct ArrayState final : Track {
    /// With `levels`, a texture. Makes the first slot, so that a lack of memory shows at once.
    ArrayState(std::shared_ptr<Core> owner, std::string label, const Shape& shape, Element type,
               std::optional<unsigned> levels);
    ArrayState(const ArrayState&) = delete;
    ArrayState& operator=(const ArrayState&) = delete;
    ~ArrayState();

    /// An error that starts with the array's name.
    [[nodiscard]] Error error(std::string_view what) const;

    /// Throws for a shape that is empty or too large.
    [[nodiscard]] std::size_t checked_bytes(const Shape& shape) const;
    [[nodiscard]] std::size_t bytes_of(std::size_t count) const noexcept {
        return texture ? texture->bytes : count * element.size;
    }

    /// How much of its slot a display reads. With the bridge's mutex.
    [[nodiscard]] std::size_t live_bytes(const Version& version) const noexcept {
        const auto* storage = static_cast<const Storage*>(version.slot.get());
        return storage != nullptr && storage->span ? storage->span->bytes : bytes_of(version.count);
    }

    /// A new slot of at least that size. The bridge's mutex must not be held.
    [[nodiscard]] std::shared_ptr<Storage> make_slot(std::size_t bytes) const;

    const std::shared_ptr<Core> core;
    const std::string name;
    const Element element;
    const bool is_texture;
    std::shared_ptr<const TextureLayout> texture;
    bool maps_image = false;
    std::size_t first_bytes = 0;

    // Guarded by the bridge's mutex.
    /// The open frames that use it, and the one of them that changes it.
    int open_frames = 0;
    const Transaction* writer = nullptr;
    /// Under `lockstep`: `previous()` has been used, so writes go to the other of two slots.
    bool alternates = false;

private:
    [[nodiscard]] std::shared_ptr<Storage> allocate(std::size_t bytes) const;
    [[nodiscard]] std::shared_ptr<Storage> make_first_slot();
};

} // namespace transom::interop
