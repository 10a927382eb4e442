#pragma once

#include "interop/bridge/bridge_lock.hpp"
#include "interop/bridge/storage.hpp"

#include <cstdint>
#include <map>
#include <memory>

namespace transom::interop {

/// One consumer's copy, in the Vulkan device's own memory, of what it cannot read well where it is:
/// a texture that lies in a pitched buffer, or an array that lies across the bus.
struct DeviceCopy final : Resource {
    [[nodiscard]] bool suits(const Storage& storage) const noexcept {
        return storage.texture || capacity >= storage.capacity;
    }

    Image image;
    Buffer buffer;
    std::size_t capacity = 0;
    /// How many bytes of which write it has.
    std::uint64_t write_id = 0;
    std::size_t bytes = 0;
};

/// Calls the driver. Null for an array that the device has no room for, which can still be read
/// where it is.
std::shared_ptr<DeviceCopy> make_device_copy(BridgeState& bridge, const Storage& storage);

/// A consumer's device copies, by their arrays' ids. They are kept from one lease to the next.
class DeviceCopies {
public:
    /// With `rereads`, the consumer reads an array often enough to gain from copying it over the
    /// bus.
    explicit DeviceCopies(bool rereads) noexcept : rereads_(rereads) {}

    [[nodiscard]] bool is_needed_for(const Storage& storage) const noexcept {
        return storage.texture ? !storage.image.handle : rereads_ && storage.buffer.is_remote();
    }

    /// The array's copy, or null. From now until `forget`, `store` keeps one for that array.
    [[nodiscard]] std::shared_ptr<DeviceCopy> request(const BridgeLock&, std::uint64_t array) {
        return copies_[array];
    }
    void store(const BridgeLock&, std::uint64_t array, const std::shared_ptr<DeviceCopy>& copy) {
        if (const auto requested = copies_.find(array); requested != copies_.end()) {
            requested->second = copy;
        }
    }
    void forget(const BridgeLock&, std::uint64_t array) noexcept { copies_.erase(array); }
    void clear(const BridgeLock&) noexcept { copies_.clear(); }

private:
    const bool rereads_;
    std::map<std::uint64_t, std::shared_ptr<DeviceCopy>> copies_;
};

} // namespace transom::interop
