#include "interop/vulkan/own_gpus.hpp"

#include "compute/runtime.hpp"
#include "interop/vulkan/pairing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <set>
#include <sstream>

namespace transom::interop {
namespace {

constexpr std::array vendors_variables = {"CUDA_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES",
                                          "ROCR_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL",
                                          "ZE_AFFINITY_MASK"};

bool is_listed_by_uuid(const Adapter& adapter) {
    const char* listed = std::getenv("CUDA_VISIBLE_DEVICES");
    const std::string name = "GPU-" + to_string(adapter.uuid);
    std::istringstream list(listed != nullptr ? listed : "");
    // CUDA takes a UUID's first digits for the whole, and ignores all after an invalid entry.
    for (std::string entry; std::getline(list, entry, ',') && entry.starts_with("GPU-");) {
        if (entry.size() >= std::string_view("GPU-01234567").size() && name.starts_with(entry)) {
            return true;
        }
    }
    return false;
}

/// Ordinals do not say which card is which. That does not matter if there are as many as there are
/// cards, as on a workstation or where a cgroup hides the others.
bool are_all_listed(std::size_t cards) {
    bool is_any_set = false;
    for (const char* name : vendors_variables) {
        const char* listed = std::getenv(name);
        is_any_set = is_any_set || listed != nullptr;
        for (std::size_t card = 0; listed != nullptr && card < cards; ++card) {
            if (fmt::format(",{},", listed).find(fmt::format(",{},", card)) == std::string::npos) {
                return false;
            }
        }
    }
    return is_any_set;
}

} // namespace

// A scheduler's own variables count too, since it may set none of the vendors' for a job that has
// no GPU.
const char* restricting_variable() {
    const auto is_set = [](const char* name) { return std::getenv(name) != nullptr; };
    constexpr std::array schedulers = {"SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID"};
    if (const auto* found = std::ranges::find_if(vendors_variables, is_set);
        found != vendors_variables.end()) {
        return *found;
    }
    const auto* found = std::ranges::find_if(schedulers, is_set);
    return found != schedulers.end() ? *found : nullptr;
}

bool is_granted(const Adapter& adapter, const std::vector<Adapter>& adapters) {
    // One card can appear once for each of its drivers.
    std::set<compute::Uuid> cards;
    for (const Adapter& other : adapters) {
        if (other.properties.vendorID == adapter.properties.vendorID &&
            other.properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU) {
            cards.insert(other.uuid);
        }
    }
    return restricting_variable() == nullptr || is_listed_by_uuid(adapter) ||
           are_all_listed(cards.size());
}

std::optional<compute::DeviceInfo> find_granted_device() {
    const auto lists_any = [](const char* name) {
        const char* listed = std::getenv(name);
        return listed != nullptr && *listed != '\0';
    };
    // HIP heeds CUDA's variable as well as its own.
    const bool is_for_cuda = lists_any("CUDA_VISIBLE_DEVICES");
    const bool is_for_hip = is_for_cuda || lists_any("HIP_VISIBLE_DEVICES") ||
                            lists_any("ROCR_VISIBLE_DEVICES") || lists_any("GPU_DEVICE_ORDINAL");
    for (const Backend backend : {Backend::cuda, Backend::hip}) {
        try {
            const compute::Runtime& runtime = compute::runtime(backend);
            if ((backend == Backend::cuda ? is_for_cuda : is_for_hip) &&
                runtime.device_count() > 0) {
                return runtime.describe(0);
            }
        } catch (const Error&) { // NOLINT(bugprone-empty-catch): that vendor has granted none
        }
    }
    return std::nullopt;
}

} // namespace transom::interop
