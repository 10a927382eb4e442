// Which Vulkan device goes with a compute device.
#pragma once

#include "interop/vulkan/adapter.hpp"
#include "interop/vulkan/device.hpp"

#include <transom/bridge.hpp>

#include <string>
#include <vector>

namespace transom::interop {

/// The device that the options name, else the compute device's twin, else the best there is that
/// cannot be another job's.
const Adapter& choose_adapter(const std::vector<Adapter>& adapters,
                              const compute::DeviceInfo& device, const BridgeOptions& options);

/// What to tell the user if `choose_adapter` passed over a GPU for the CPU; otherwise empty.
std::string explain_choice(const std::vector<Adapter>& adapters, const Adapter& chosen,
                           const BridgeOptions& options);

/// Whether drawing takes its time from the device that computes.
bool shares_device(const VulkanDevice& gpu, const compute::DeviceInfo& device);

std::string to_string(const compute::Uuid& uuid);
std::string to_string(const compute::PciAddress& pci);

} // namespace transom::interop
