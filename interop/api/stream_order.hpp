#pragma once

#include <transom/bridge.hpp>

#include <memory>

namespace transom::interop {

/// Makes one stream of a bridge's device wait for another, as DLPack asks of whoever exports
/// memory. Thread-safe. It keeps the bridge's device alive.
class TRANSOM_API StreamOrder {
public:
    explicit StreamOrder(const Bridge& bridge);

    /// Later work on `second` waits for the work that `first` has now. The host does not wait.
    /// Throws for a stream that is capturing or of another device, and the bridge's fatal error.
    void order(Stream first, Stream second);

private:
    struct State;
    std::shared_ptr<State> state_;
};

} // namespace transom::interop
