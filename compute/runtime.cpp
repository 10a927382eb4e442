#include "compute/runtime.hpp"

#include <fmt/core.h>

namespace transom::compute {

const Runtime& runtime(Backend backend) {
    switch (backend) {
    case Backend::host:
        return host::runtime;
    case Backend::cuda:
        return cuda::runtime;
    case Backend::hip:
        return hip::runtime;
    }
    throw Error(fmt::format("{} is no Backend; use host, cuda or hip", static_cast<int>(backend)));
}

StreamHandle handle_of(Stream stream) {
    constexpr std::uintptr_t legacy = 1;
    return reinterpret_cast<std::uintptr_t>(stream.handle()) == legacy ? nullptr : stream.handle();
}

std::unique_ptr<Device> open_device(Stream stream) {
    const Runtime& chosen = runtime(stream.backend());
    auto device = chosen.open(chosen.device_of(handle_of(stream)));
    device->check_owns(handle_of(stream));
    return device;
}

// The handles come by value because an import consumes them.
// NOLINTBEGIN(performance-unnecessary-value-param)
std::unique_ptr<Memory> Device::import_memory(ExportedMemory /*memory*/) {
    throw Error(fmt::format("{} cannot import Vulkan memory", info_.name));
}

std::unique_ptr<Image> Device::import_image(ExportedMemory /*memory*/, const ImageInfo& /*image*/) {
    throw Error(fmt::format("{} cannot import Vulkan images", info_.name));
}

std::unique_ptr<Timeline> Device::import_timeline(OsHandle /*semaphore*/) {
    throw Error(info_.no_timelines);
}
// NOLINTEND(performance-unnecessary-value-param)

} // namespace transom::compute
