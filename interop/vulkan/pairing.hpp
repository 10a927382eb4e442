// Which Vulkan device goes with a compute device, and which transport joins them.
#pragma once

#include "interop/adapter.hpp"
#include "interop/gpu.hpp"

#include <transom/bridge.hpp>

#include <memory>
#include <string>
#include <vector>

namespace transom::interop {

/// The device that the options name, else the compute device's twin, else the best there is.
const Adapter& choose_adapter(const std::vector<Adapter>& adapters,
                              const compute::DeviceInfo& device, const BridgeOptions& options);

/// Whether drawing takes its time from the device that computes.
bool shares_device(const Gpu& gpu, const compute::DeviceInfo& device);

struct Route {
    Transport transport;
    std::string reason;
    /// The memory whose import was tried. Freeing it can wait for every stream of the device, so
    /// keep it until the bridge closes.
    std::unique_ptr<compute::Object> probe = nullptr;
};

/// Tries each transport for real, since what drivers advertise and what they import differ.
/// Throws if the options or TRANSOM_TRANSPORT force one that does not work.
Route choose_route(const Gpu& gpu, compute::Device& device, const BridgeOptions& options);

std::string to_string(const compute::Uuid& uuid);
std::string to_string(const compute::PciAddress& pci);

} // namespace transom::interop
