#pragma once

#include <transom/api.hpp>
#include <transom/stream.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

namespace transom::interop {

class BridgeState;

/// How a viewer gets the numbers that it plots from device memory. Thread-safe.
class TRANSOM_API ScalarReader {
public:
    /// Gives `receiver` up to eight bytes of device memory, on another thread, once the stream has
    /// reached this point. `receiver` must not throw.
    void fetch(Stream stream, const void* source, std::size_t bytes,
               std::function<void(std::uint64_t)> receiver);
    /// Waits until every receiver so far has been called or dropped. Calls the bridge's
    /// `while_waiting` meanwhile, and throws its fatal error.
    void await_fetches() const;
    /// The same wait for a destructor: nothing ends it early.
    void drain_fetches() const noexcept;

protected:
    explicit ScalarReader(std::shared_ptr<BridgeState> bridge) noexcept;

private:
    std::shared_ptr<BridgeState> bridge_;
};

} // namespace transom::interop
