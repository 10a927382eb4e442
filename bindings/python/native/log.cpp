// Hands the library's messages to Python. The library's threads must never wait for the GIL, so
// they put each message in a queue and signal an eventfd, on which a thread of _log.py waits.
#include "native.hpp"

#include <sys/eventfd.h>

#include <cerrno>
#include <mutex>
#include <system_error>

namespace transom::python {
namespace {

/// A queue this long means that Python has stopped reading, so further messages are dropped.
constexpr std::size_t max_queued = 1024;

int open_event_fd() {
    const int fd = eventfd(0, EFD_CLOEXEC);
    if (fd < 0) {
        throw Error("cannot make an eventfd for the log: " +
                    std::generic_category().message(errno));
    }
    return fd;
}

struct Queue {
    std::mutex mutex;
    std::vector<std::pair<LogLevel, std::string>> messages;
    const int event_fd = open_event_fd();
};

// Never destroyed, as a viewer's threads can outlive the interpreter.
Queue& queue() {
    static auto* const instance = new Queue;
    return *instance;
}

void enqueue(LogLevel level, const std::string& message) {
    const std::scoped_lock lock(queue().mutex);
    if (queue().messages.size() < max_queued) {
        queue().messages.emplace_back(level, message);
    }
    eventfd_write(queue().event_fd, 1);
}

nb::list take_messages() {
    nb::list taken;
    // In a forked child the mutex may be locked for good, by a thread that the child lacks.
    if (is_forked()) {
        return taken;
    }
    std::unique_lock lock(queue().mutex);
    const auto messages = std::exchange(queue().messages, {});
    lock.unlock();
    for (const auto& [level, text] : messages) {
        taken.append(nb::make_tuple(static_cast<int>(level), text_from(text)));
    }
    return taken;
}

} // namespace

void bind_log(nb::module_& module) {
    module.def("queue_messages", [](bool queues) {
        const int event_fd = queue().event_fd;
        if (!is_forked()) {
            set_log_callback(queues ? enqueue : nullptr);
        }
        return event_fd;
    });
    module.def("take_messages", take_messages);
}

} // namespace transom::python
