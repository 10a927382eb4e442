#include "interop/bridge/array_state.hpp"

#include "base/wording.hpp"
#include "interop/bridge/bridge_state.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace transom::interop {
namespace {

/// Each level starts as an allocation of a GPU's runtime would, since frameworks count on that.
constexpr std::size_t level_alignment = 256;

TextureLayout with_packed_rows(TextureLayout layout) {
    layout.bytes = 0;
    for (TextureLayout::Level& level : layout.levels) {
        level.offset = layout.bytes;
        level.pitch = level.extent.width * layout.element.size;
        const std::size_t bytes = level.pitch * level.extent.height;
        layout.bytes += (bytes + level_alignment - 1) / level_alignment * level_alignment;
    }
    return layout;
}

} // namespace

bool is_valid(const Element& element) noexcept {
    const std::size_t each = base::size_of(element.scalar);
    return element.scalar == Scalar::none
               ? element.size > 0
               : each > 0 && element.components > 0 && element.components <= element.size / each;
}

ArrayState::ArrayState(std::shared_ptr<BridgeState> bridge, std::string name, const Shape& shape,
                       Element element, std::optional<unsigned> levels,
                       std::optional<Layout> layout, TextureMemory memory)
    : bridge_(std::move(bridge)), name_(std::move(name)), element_(element),
      layout_(std::move(layout)), is_texture_(levels.has_value()) {
    const BridgeState::CallGuard call(*bridge_);
    const bool is_packed = memory == TextureMemory::packed;
    if (levels) {
        try {
            const TextureLayout pitched = lay_out_texture(bridge_->gpu(), shape, element_, *levels);
            texture_ =
                std::make_shared<TextureLayout>(is_packed ? with_packed_rows(pitched) : pitched);
        } catch (const Error& problem) {
            throw error(problem.what());
        }
    }
    first_bytes_ = checked_bytes(shape);
    std::shared_ptr<Storage> first = is_texture_ && !is_packed ? try_image_slot() : nullptr;
    has_image_slots_ = first != nullptr;
    BridgeLock lock(*bridge_);
    if (!first) {
        first = bridge_->shortage().make_slot(lock, *this, first_bytes_);
    }
    slots.push_back(std::move(first));
    bridge_->slots(lock).add(*this, shape);
    lifespan_.made_after = bridge_->slots(lock).published();
}

ArrayState::~ArrayState() {
    const BridgeLock lock(*bridge_);
    for (AttachedConsumer* consumer : bridge_->consumers(lock)) {
        consumer->forget(lock, id);
    }
    bridge_->slots(lock).remove(*this);
    // The slots go to the bridge's deletion queue, and this may be the bridge's last owner.
    history.clear();
    slots.clear();
    bridge_->notify(lock);
}

Shape ArrayState::shape() const {
    const BridgeLock lock(*bridge_);
    return last().shape;
}

std::size_t ArrayState::count() const {
    const BridgeLock lock(*bridge_);
    return last().count;
}

std::string ArrayState::label() const {
    return fmt::format("{} \"{}\"", is_texture_ ? "texture" : "array", name_);
}

Error ArrayState::error(std::string_view what) const {
    return Error{fmt::format("{}: {}", label(), what)};
}

std::size_t ArrayState::checked_bytes(const Shape& shape) const {
    const std::size_t count = shape.size();
    if (count == 0) {
        throw error(fmt::format("the shape {} has no elements; make every extent at least 1, and "
                                "use set_count(0) to show nothing",
                                base::worded(shape)));
    }
    if (count == SIZE_MAX || count > SIZE_MAX / element_.size) {
        throw error(fmt::format("the size of shape {} overflows; look for a negative number that "
                                "became unsigned",
                                base::worded(shape)));
    }
    const std::size_t bytes = bytes_of(count);
    const std::size_t limit = bridge_->allocation_limit();
    if (bytes > limit) {
        throw error(fmt::format("shape {} takes {}, more than this device's {} limit for one "
                                "allocation; use a smaller shape or a narrower type",
                                base::worded(shape), describe_bytes(bytes), describe_bytes(limit)));
    }
    return bytes;
}

std::size_t ArrayState::preferred_capacity(std::size_t bytes) const noexcept {
    // An array that has grown is likely to grow again.
    return bytes > first_bytes_ ? std::min(bytes + bytes / 2, bridge_->allocation_limit())
                                : first_bytes_;
}

std::shared_ptr<Storage> ArrayState::allocate_slot(std::size_t bytes) const {
    FrameTransport& transport = bridge_->transport();
    return manage(bridge_->call_driver([&] {
        return has_image_slots_ ? transport.make_image_slot(texture_)
                                : transport.make_buffer_slot(bytes, texture_);
    }));
}

std::shared_ptr<Storage> ArrayState::manage(std::unique_ptr<Storage> slot) const {
    if (const VulkanDevice* gpu = bridge_->gpu()) {
        gpu->labels().name(slot->buffer.handle.get(), label());
        gpu->labels().name(slot->image.handle.get(), label());
    }
    return bridge_->deletions().manage(std::move(slot));
}

std::shared_ptr<Storage> ArrayState::try_image_slot() {
    try {
        std::unique_ptr<Storage> storage =
            bridge_->call_driver([&] { return bridge_->transport().make_image_slot(texture_); });
        return storage ? manage(std::move(storage)) : nullptr;
    } catch (const Error&) {
        // Drivers do not share every format, and a pitched buffer does the same job.
        return nullptr;
    }
}

void ArrayState::check_access(const BridgeLock&, bool is_counted, bool changes) const {
    const bool has_others = frames_ > (is_counted ? 1 : 0);
    if (has_others && (changes || is_being_changed_)) {
        throw error("another open frame uses it, and one of the two would change it; "
                    "publish or drop that frame first");
    }
}

bool ArrayState::has_generation() const {
    const BridgeLock lock(*bridge_);
    return lifespan_.generation > 0;
}

void ArrayState::set_generation(std::uint64_t generation) {
    const BridgeLock lock(*bridge_);
    lifespan_.generation = generation;
    for (ArrayHistory* array : bridge_->slots(lock).arrays()) {
        Lifespan& other = of(*array).lifespan_;
        if (other.generation == 0) {
            continue;
        }
        if (of(*array).name_ != name_) {
            // There are several layers, and each one's update is a frame of its own.
            bridge_->step_marks(lock).expect_splits();
        } else if (other.generation < generation) {
            other.replaced_after = std::min(other.replaced_after, lifespan_.made_after);
        }
    }
}

} // namespace transom::interop
