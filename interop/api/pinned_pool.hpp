#pragma once

#include <transom/bridge.hpp>

#include <cstddef>
#include <memory>

namespace transom::interop {

/// Page-locked host memory to upload from, since an upload from pageable memory can wait for all of
/// its stream's work. The Python package puts its copies of CPU arrays here. Thread-safe.
///
/// The pool pins memory as it is needed, and unpins none until the pool and its blocks have gone,
/// as unpinning can wait for the whole device. Until then it keeps the bridge's device alive.
class TRANSOM_API PinnedPool {
public:
    /// It never pins more than `limit` bytes.
    PinnedPool(const Bridge& bridge, std::size_t limit);

    /// A block that is used again once its last copy has gone, so keep it until the frame that
    /// reads it has finished. Null if there is no room, or the driver pins none. Never waits for a
    /// stream.
    [[nodiscard]] std::shared_ptr<void> take(std::size_t bytes);

private:
    class State;
    std::shared_ptr<State> state_;
};

} // namespace transom::interop
