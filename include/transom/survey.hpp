#pragma once

#include <transom/bridge.hpp>

#include <optional>
#include <string>
#include <vector>

namespace transom {

/// What this machine offers. Each `problem` is empty, or says what is missing and the remedy.
struct Survey {
    struct VulkanDevice {
        std::string name;
        /// "discrete", "integrated", "virtual", "cpu" or "other".
        std::string type;
        std::string driver;
        std::string api_version;
        std::string uuid;
        /// Empty where the driver does not tell.
        std::string pci_address;
        std::string problem;
    };

    struct ComputeDevice {
        int ordinal = 0;
        std::string name;
        /// An index into `vulkan_devices`, and the transport that a bridge gets. Unset on a
        /// problem.
        std::optional<int> vulkan_device;
        std::optional<Transport> transport;
        std::string transport_reason;
        std::string problem;
    };

    struct Runtime {
        Backend backend = Backend::host;
        std::string version;
        std::vector<ComputeDevice> devices;
        std::string problem;
    };

    std::vector<VulkanDevice> vulkan_devices;
    std::string vulkan_problem;
    /// CUDA, HIP and host, in that order.
    std::vector<Runtime> runtimes;
};

/// Loads every driver and tries a bridge on every compute device, which can take seconds.
TRANSOM_API Survey survey();

} // namespace transom
