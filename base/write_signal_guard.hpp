#pragma once

#include <transom/api.hpp>

#include <csignal>

namespace transom::base {

/// Keeps a failed write on this thread from ending the process. Within its scope SIGPIPE and
/// SIGXFSZ are blocked, and at its end those that arrived meanwhile are discarded. One that was
/// pending beforehand is the program's, and stays pending. It leaves errno as it was.
///
/// Calls into xcb need one too, as xcb writes to its socket without MSG_NOSIGNAL.
class TRANSOM_API WriteSignalGuard {
public:
    WriteSignalGuard() noexcept;
    WriteSignalGuard(const WriteSignalGuard&) = delete;
    WriteSignalGuard& operator=(const WriteSignalGuard&) = delete;
    ~WriteSignalGuard();

private:
    sigset_t to_discard_ = {};
    sigset_t to_unblock_ = {};
};

} // namespace transom::base
