#pragma once

#include "compute/device.hpp"

#include <memory>

namespace transom::interop {

/// Makes events that can be waited for whatever becomes of the user's stream. Where a driver's own
/// need their stream, each is passed on to a stream that is ours. It must outlive them.
class Relay {
public:
    explicit Relay(compute::Device& device);

    [[nodiscard]] std::unique_ptr<compute::Event> make_event() const;

private:
    compute::Device& device_;
    std::unique_ptr<compute::OwnStream> stream_;
};

} // namespace transom::interop
