// To make a swapchain or set a debug label, a Vulkan loader before 1.4.345 walks all the process's
// drivers and devices without the lock under which it changes them, and can crash on another
// bridge's. These two scopes keep Transom's own walks and changes apart.
#pragma once

#include <mutex>

namespace transom::interop {

/// Around making an instance, and making or destroying a device. It waits a second at most: a
/// swapchain that takes longer is stuck in the window system, which comes after the walk.
class DeviceListChange {
public:
    DeviceListChange();
    DeviceListChange(const DeviceListChange&) = delete;
    DeviceListChange& operator=(const DeviceListChange&) = delete;
    ~DeviceListChange();
};

/// Around a call in which the loader walks the list.
class DeviceListWalk {
public:
    /// Waits for every change.
    DeviceListWalk();
    /// Never waits. The result is false during a change, and the call must then be left out.
    explicit DeviceListWalk(std::try_to_lock_t);
    DeviceListWalk(const DeviceListWalk&) = delete;
    DeviceListWalk& operator=(const DeviceListWalk&) = delete;
    ~DeviceListWalk();

    explicit operator bool() const noexcept { return has_entered_; }

private:
    bool has_entered_ = true;
};

} // namespace transom::interop
