// What the Python package needs of a bridge, beyond the public interface.
#pragma once

#include <transom/bridge.hpp>

namespace transom::interop {

/// Waits until the streams have done every frame and fetch so far. Throws the fatal error.
TRANSOM_API void await_streams(const Bridge& bridge);

/// Says that an array is the copy which the layer of its name shows, and takes the place of those
/// with a lower number. They can live on for a while in viewers, and only one set is saved.
TRANSOM_API void set_generation(const AnyArray& array, std::uint64_t generation);
/// Whether it has a generation. Such an array has a count of zero only if what it copies is empty,
/// since an array cannot have an extent of zero itself.
TRANSOM_API bool is_layers_copy(const AnyArray& array);

} // namespace transom::interop
