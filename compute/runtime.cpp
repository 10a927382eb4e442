#include "compute/runtime.hpp"

#include <fmt/format.h>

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

bool is_default(Stream stream) {
    return handle_of(stream) == nullptr || is_per_thread(stream.handle());
}

std::unique_ptr<Device> open_device(Stream stream, std::optional<int> ordinal) {
    const Runtime& chosen = runtime(stream.backend());
    if (ordinal && (*ordinal < 0 || *ordinal >= chosen.device_count())) {
        throw Error(fmt::format("there is no {} device {}; give one from 0 to {}",
                                to_string(stream.backend()), *ordinal, chosen.device_count() - 1));
    }
    auto device = chosen.open(ordinal ? *ordinal : chosen.device_of(handle_of(stream)));
    if (!ordinal || !is_default(stream)) {
        device->check_owns(handle_of(stream));
    }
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

std::unique_ptr<Timeline> Device::import_timeline(base::FileDescriptor /*semaphore*/) {
    throw Error(info_.no_timelines);
}
// NOLINTEND(performance-unnecessary-value-param)

} // namespace transom::compute
