#pragma once

#include "compute/device.hpp"

#include <memory>
#include <string>

namespace transom::compute {

/// A back end's entry points. Each loads the vendor's library if need be, and throws an Error with
/// the remedy when that or a device is missing.
struct Runtime {
    std::string (*version)();
    int (*device_count)();
    /// The ordinal of a stream's device. A default stream is the current device's.
    int (*device_of)(StreamHandle stream);
    /// The `info` that `open` would give, without making a context, which takes device memory.
    DeviceInfo (*describe)(int ordinal);
    std::unique_ptr<Device> (*open)(int ordinal);
};

const Runtime& runtime(Backend backend);

/// One handle for each stream, though the legacy default stream has two spellings.
StreamHandle handle_of(Stream stream);

/// Whether it is a default stream, which belongs to whichever device is current.
bool is_default(Stream stream);

/// Opens a stream's device. For a default stream, `ordinal` chooses it in place of the current one.
std::unique_ptr<Device> open_device(Stream stream, std::optional<int> ordinal = std::nullopt);

namespace cuda {
extern const Runtime runtime;
}
namespace hip {
extern const Runtime runtime;
}
namespace host {
extern const Runtime runtime;
}

} // namespace transom::compute
