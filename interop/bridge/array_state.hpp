#pragma once

#include "base/scalar_size.hpp"
#include "interop/bridge/bridge_lock.hpp"
#include "interop/bridge/shortage.hpp"
#include "interop/bridge/storage.hpp"

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace transom::interop {

/// Whether it has a size, and room for its components.
bool is_valid(const Element& element) noexcept;

/// Where a texture's texels lie.
enum class TextureMemory {
    /// In images that kernels write as surfaces if the runtime can, and else in pitched buffers.
    fastest,
    /// In buffers with no gap between rows.
    packed,
};

/// What the handles of one array or texture share. Its slots and versions, in the base class,
/// belong to the slot table. Its destructor takes the bridge's mutex, so never let go of one under
/// that mutex.
struct ArrayState final : ArrayHistory {
    /// With `levels`, a texture. Makes the first slot, so that a lack of memory shows at once.
    ArrayState(std::shared_ptr<BridgeState> bridge, std::string name, const Shape& shape,
               Element element, std::optional<unsigned> levels,
               std::optional<Layout> layout = std::nullopt,
               TextureMemory memory = TextureMemory::fastest);
    ArrayState(const ArrayState&) = delete;
    ArrayState& operator=(const ArrayState&) = delete;
    ~ArrayState();

    /// Every array in a bridge's slot table is an ArrayState.
    static ArrayState& of(ArrayHistory& array) noexcept { return static_cast<ArrayState&>(array); }

    // ---- Constants ----

    [[nodiscard]] BridgeState& bridge() const noexcept { return *bridge_; }
    [[nodiscard]] const std::string& name() const noexcept { return name_; }
    [[nodiscard]] const Element& element() const noexcept { return element_; }
    /// What is in an element, if the program has said.
    [[nodiscard]] const std::optional<Layout>& layout() const noexcept { return layout_; }
    [[nodiscard]] bool is_texture() const noexcept { return is_texture_; }
    /// Null unless it is a texture.
    [[nodiscard]] const TextureLayout* texture() const noexcept { return texture_.get(); }
    /// An error that starts with the array's name.
    [[nodiscard]] Error error(std::string_view what) const;

    // ---- Sizes ----

    /// As last published.
    [[nodiscard]] Shape shape() const;
    [[nodiscard]] std::size_t count() const;

    /// Throws for a shape that is empty or too large.
    [[nodiscard]] std::size_t checked_bytes(const Shape& shape) const;
    [[nodiscard]] std::size_t bytes_of(std::size_t count) const noexcept {
        return texture_ ? texture_->bytes : count * element_.size;
    }
    /// How much of a version's slot a consumer reads.
    [[nodiscard]] std::size_t live_bytes(const BridgeLock&, const Version& version) const noexcept {
        const auto* storage = static_cast<const Storage*>(version.slot.get());
        return storage != nullptr && storage->span ? storage->span->bytes : bytes_of(version.count);
    }

    // ---- New slots. `Shortage` decides when to make one ----

    /// How large to make a slot that must hold that much.
    [[nodiscard]] std::size_t preferred_capacity(std::size_t bytes) const noexcept;
    /// Asks the driver once. Throws if it refuses.
    [[nodiscard]] std::shared_ptr<Storage> allocate_slot(std::size_t bytes) const;
    [[nodiscard]] Backoff& backoff(const BridgeLock&) noexcept { return backoff_; }

    /// Whether `previous()` has been used on it. It then needs two slots, and is not written in
    /// place.
    [[nodiscard]] bool is_double_buffered() const noexcept { return is_double_buffered_; }
    void set_double_buffered() noexcept { is_double_buffered_ = true; }

    // ---- Open frames. Any number can read the array, or else one can change it ----

    [[nodiscard]] bool is_in_open_frame(const BridgeLock&) const noexcept { return frames_ > 0; }
    /// Throws if a frame may not use it so. `is_counted`: that frame has called `add_frame`.
    void check_access(const BridgeLock& lock, bool is_counted, bool changes) const;
    void add_frame(const BridgeLock&) noexcept { ++frames_; }
    void note_change(const BridgeLock&) noexcept { is_being_changed_ = true; }
    void remove_frame(const BridgeLock&) noexcept {
        --frames_;
        is_being_changed_ = false;
    }

    // ---- Which frames it belongs to, for saving ----

    struct Lifespan {
        /// How many frames had been published when it was made.
        std::uint64_t made_after = 0;
        /// As `set_generation` has it. Zero for the program's own arrays.
        std::uint64_t generation = 0;
        /// How many frames had been published when the next generation was made.
        std::uint64_t replaced_after = UINT64_MAX;
    };
    [[nodiscard]] const Lifespan& lifespan(const BridgeLock&) const noexcept { return lifespan_; }
    /// See api/interpreter.hpp.
    void set_generation(std::uint64_t generation);
    [[nodiscard]] bool has_generation() const;

private:
    /// Its kind and its name, for errors and debuggers.
    [[nodiscard]] std::string label() const;
    /// Labels a new slot, and has the deletion queue free it once its last owner has gone.
    [[nodiscard]] std::shared_ptr<Storage> manage(std::unique_ptr<Storage> slot) const;
    /// Null if a texture is to lie in pitched buffers.
    [[nodiscard]] std::shared_ptr<Storage> try_image_slot();

    const std::shared_ptr<BridgeState> bridge_;
    const std::string name_;
    const Element element_;
    const std::optional<Layout> layout_;
    const bool is_texture_;
    // The constructor sets these three.
    std::shared_ptr<const TextureLayout> texture_;
    bool has_image_slots_ = false;
    std::size_t first_bytes_ = 0;

    std::atomic<bool> is_double_buffered_ = false;
    // Guarded by the bridge's mutex.
    Backoff backoff_;
    int frames_ = 0;
    bool is_being_changed_ = false;
    Lifespan lifespan_;
};

} // namespace transom::interop
