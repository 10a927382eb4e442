#pragma once

#include "base/file_descriptor.hpp"

#include <transom/error.hpp>

#include <sys/eventfd.h>

namespace transom::base {

/// Ends another thread's `poll`, without blocking.
class PollWakeup {
public:
    PollWakeup() : event_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {
        if (event_.get() < 0) {
            throw Error("no more files can be opened; raise `ulimit -n`");
        }
    }

    /// It is readable from `raise` until `lower`.
    [[nodiscard]] int descriptor() const noexcept { return event_.get(); }
    void raise() const noexcept { eventfd_write(event_.get(), 1); }
    void lower() const noexcept {
        eventfd_t count = 0;
        eventfd_read(event_.get(), &count);
    }

private:
    FileDescriptor event_;
};

} // namespace transom::base
