// To make a swapchain, a Vulkan loader before 1.4.345 walks all the process's drivers and devices
// without the lock under which it changes them, and can crash on another bridge's. These two scopes
// keep Transom's own walks and changes apart.
#pragma once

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

/// Around making a swapchain. It waits for every change.
class DeviceListWalk {
public:
    DeviceListWalk();
    DeviceListWalk(const DeviceListWalk&) = delete;
    DeviceListWalk& operator=(const DeviceListWalk&) = delete;
    ~DeviceListWalk();
};

} // namespace transom::interop
