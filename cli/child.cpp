#include "cli/child.hpp"

#include <fmt/format.h>

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <optional>
#include <system_error>
#include <thread>

namespace cli {
namespace {

using Deadline = std::chrono::steady_clock::time_point;

Deadline after(std::chrono::seconds time) {
    return std::chrono::steady_clock::now() + time;
}

bool has_passed(Deadline deadline) {
    return std::chrono::steady_clock::now() >= deadline;
}

[[noreturn]] void be_child(pid_t parent, File pipe,
                           const std::function<void(const MessageHandler&)>& work) {
    // A child that hangs must not keep the GPU once the command has been killed.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) {
        std::_Exit(1);
    }
    int status = 0;
    try {
        work([&](const Json& message) { write_line(*pipe, message); });
    } catch (const std::exception& error) {
        std::fprintf(stderr, "transom: %s\n", error.what());
        status = 1;
    }
    // The drivers' exit handlers run too, as they would in a user's program.
    std::exit(status);
}

/// Passes on each line until the pipe closes or stays silent. Returns the last deadline.
Deadline relay(int pipe, std::chrono::seconds timeout, const MessageHandler& receive) {
    Deadline deadline = after(timeout);
    std::string text;
    std::array<char, 4096> buffer{};
    while (!has_passed(deadline)) {
        pollfd readable = {.fd = pipe, .events = POLLIN};
        if (poll(&readable, 1, 100) <= 0) {
            continue;
        }
        const ssize_t bytes = read(pipe, buffer.data(), buffer.size());
        if (bytes <= 0) {
            break;
        }
        text.append(buffer.data(), static_cast<std::size_t>(bytes));
        for (auto end = text.find('\n'); end != std::string::npos; end = text.find('\n')) {
            receive(Json::parse(text.substr(0, end)));
            text.erase(0, end + 1);
            deadline = after(timeout);
        }
    }
    return deadline;
}

/// The child's wait status, unless it outlasts the deadline.
std::optional<int> wait_for(pid_t child, Deadline deadline) {
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        if (has_passed(deadline)) {
            return std::nullopt;
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
    return status;
}

} // namespace

std::string run_in_child(std::chrono::seconds timeout,
                         const std::function<void(const MessageHandler& send)>& work,
                         const MessageHandler& receive) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) {
        throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
    }
    const File from_child(fdopen(ends[0], "r"));
    File to_parent(fdopen(ends[1], "w"));
    // If this process inherited SIGCHLD as ignored, a child's status would be lost.
    std::signal(SIGCHLD, SIG_DFL);
    // The child would print a second copy of what is buffered.
    std::fflush(nullptr);
    const pid_t parent = getpid();
    const pid_t child = from_child && to_parent ? fork() : -1;
    if (child < 0) {
        throw std::system_error(errno, std::generic_category(), "cannot start a process");
    }
    if (child == 0) {
        be_child(parent, std::move(to_parent), work);
    }
    to_parent.reset();

    const std::optional<int> status = wait_for(child, relay(ends[0], timeout, receive));
    if (!status) {
        kill(child, SIGKILL);
        // A process that is stuck in the kernel's part of a driver may never end.
        wait_for(child, after(std::chrono::seconds(2)));
        return fmt::format("it hung for {} seconds", timeout.count());
    }
    if (WIFSIGNALED(*status)) {
        return fmt::format("it crashed ({})", strsignal(WTERMSIG(*status)));
    }
    return *status == 0 ? "" : fmt::format("it exited with status {}", WEXITSTATUS(*status));
}

} // namespace cli
