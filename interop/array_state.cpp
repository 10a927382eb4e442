#include "interop/array_state.hpp"

#include "interop/adapter.hpp"
#include "interop/consumer.hpp"
#include "interop/core.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace transom::interop {
namespace {

/// How many dropped slots may await their streams before a new allocation waits for them.
constexpr std::size_t longest_backlog = 64;

} // namespace

bool is_valid(const Element& element) noexcept {
    const std::size_t each = size_of(element.scalar);
    return element.scalar == Scalar::none
               ? element.size > 0
               : each > 0 && element.components > 0 && element.components <= element.size / each;
}

ArrayState::ArrayState(std::shared_ptr<Core> owner, std::string label, const Shape& shape,
                       Element type, std::optional<unsigned> levels)
    : core(std::move(owner)), name(std::move(label)), element(type),
      is_texture(levels.has_value()) {
    const Core::Visit visit(*core);
    if (levels) {
        try {
            texture = std::make_shared<TextureLayout>(
                lay_out_texture(*core->gpu, shape, element, *levels));
        } catch (const Error& problem) {
            throw error(problem.what());
        }
    }
    first_bytes = checked_bytes(shape);
    std::shared_ptr<Storage> first = make_first_slot();
    const std::scoped_lock lock(core->mutex);
    slots.push_back(std::move(first));
    core->ledger.add(*this, shape);
}

ArrayState::~ArrayState() {
    const std::scoped_lock lock(core->mutex);
    for (Consumer* consumer : core->consumers) {
        consumer->forget(id);
    }
    core->ledger.remove(*this);
    // The slots go back to the bridge's reaper, and this may be the bridge's last owner.
    history.clear();
    slots.clear();
    core->notify();
}

Error ArrayState::error(std::string_view what) const {
    return Error{fmt::format("{} \"{}\": {}", is_texture ? "texture" : "array", name, what)};
}

std::size_t ArrayState::checked_bytes(const Shape& shape) const {
    const std::size_t count = shape.size();
    if (count == 0) {
        throw error(fmt::format("the shape {} has no elements; make every extent at least 1, and "
                                "use set_count(0) to show nothing",
                                to_string(shape)));
    }
    if (count == SIZE_MAX || count > SIZE_MAX / element.size) {
        throw error(fmt::format("the size of shape {} overflows; look for a negative number that "
                                "became unsigned",
                                to_string(shape)));
    }
    const std::size_t bytes = bytes_of(count);
    const VkDeviceSize limit = core->gpu->adapter().max_allocation;
    if (bytes > limit) {
        throw error(fmt::format("shape {} takes {}, more than this device's {} limit for one "
                                "allocation; use a smaller shape or a narrower type",
                                to_string(shape), describe_bytes(bytes), describe_bytes(limit)));
    }
    return bytes;
}

std::shared_ptr<Storage> ArrayState::allocate(std::size_t bytes) const {
    return core->guard([&] {
        return maps_image ? make_image_storage(*core, texture)
                          : make_buffer_storage(*core, bytes, texture);
    });
}

std::shared_ptr<Storage> ArrayState::make_slot(std::size_t bytes) const {
    core->reaper.drain(longest_backlog);
    // An array that has grown is likely to grow again.
    const std::size_t limit = core->gpu->adapter().max_allocation;
    std::size_t wanted = bytes > first_bytes ? std::min(bytes + bytes / 2, limit) : first_bytes;
    while (true) {
        try {
            return allocate(wanted);
        } catch (const Error& problem) {
            core->check();
            if (!core->reaper.drain() && wanted == bytes) {
                throw error(fmt::format(
                    "no room for {}, beside the {} that the bridge holds: {}; drop other arrays, "
                    "use a smaller shape, or use Pacing::lockstep, which keeps one buffer",
                    describe_bytes(bytes), describe_bytes(core->bytes_allocated), problem.what()));
            }
            wanted = bytes;
        }
    }
}

std::shared_ptr<Storage> ArrayState::make_first_slot() {
    maps_image = is_texture && core->device->info().imports_images &&
                 core->transport != Transport::staged && core->gpu->can_submit_setup();
    if (maps_image) {
        try {
            return allocate(first_bytes);
        } catch (const Error&) {
            // Drivers do not share every format, and a pitched buffer does the same job.
            maps_image = false;
        }
    }
    return make_slot(first_bytes);
}

} // namespace transom::interop
