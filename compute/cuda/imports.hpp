// Vulkan's memory and semaphores, as CUDA sees them.
#pragma once

#include "compute/cuda/api.hpp"
#include "compute/device.hpp"

namespace transom::compute::cuda {

std::unique_ptr<Memory> import_memory(Handle context, ExportedMemory& memory);
std::unique_ptr<Image> import_image(Handle context, ExportedMemory& memory, const ImageInfo& image);
std::unique_ptr<Timeline> import_timeline(Handle context, base::FileDescriptor& semaphore);

} // namespace transom::compute::cuda
