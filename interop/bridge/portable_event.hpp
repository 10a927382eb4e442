#pragma once

#include "compute/device.hpp"

#include <memory>

namespace transom::interop {

/// Makes events that can be waited for whatever becomes of the user's stream. HIP's events fail
/// once their stream is destroyed or begins a capture. There, a stream of the library's own waits
/// for each event at once, and records a second one in its place. It must outlive its events.
class PortableEvents {
public:
    explicit PortableEvents(compute::Device& device);

    [[nodiscard]] std::unique_ptr<compute::Event> make_event() const;

private:
    compute::Device& device_;
    std::unique_ptr<compute::OwnStream> stream_;
};

} // namespace transom::interop
