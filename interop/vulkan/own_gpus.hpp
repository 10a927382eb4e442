// Which of a shared node's GPUs are this job's. Vulkan lists all that the process can open, and
// heeds none of the variables by which schedulers and users hand GPUs out.
#pragma once

#include "interop/vulkan/adapter.hpp"

#include <optional>
#include <vector>

namespace transom::interop {

/// The variable which shows that the job has only some of the node's GPUs, or null.
const char* restricting_variable();

/// Whether the variables alone show that this one of the adapters is the job's.
bool is_granted(const Adapter& adapter, const std::vector<Adapter>& adapters);

/// The first device that CUDA, or else HIP, shows a job for which its variable lists any. That
/// starts it, which a job that computes on the CPU does not expect and after which its forked
/// children cannot use it, so it is a last resort.
std::optional<compute::DeviceInfo> find_granted_device();

} // namespace transom::interop
