// Runs a program, such as ffmpeg, without making it a child of this process.
//
// A child would hold up a job that waits for all of its children, and a job that ignores SIGCHLD or
// reaps with wait(-1) would take its exit status. So we spawn a shell, which starts a subshell and
// exits at once. The orphaned subshell runs the program. Three channels lead to it:
//
//   input     a socket, which is the program's standard input
//   messages  a pipe from its standard error
//   reports   a pipe on which the subshell writes the program's pid, and later its exit status
//
// The end of `reports` means that the program has ended. While we wait, we read the program's CPU
// clock ten times a second, and kill its process group if that stands still for too long.
#include "base/subprocess.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <charconv>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <system_error>

namespace transom::base {
namespace {

// The words are the shell's arguments, and it interprets none of them. Descriptor 3 is for the
// reports, and 4 is the input, as a background command's own is /dev/null. With SIGXFSZ ignored, a
// file that grows past `ulimit -f` gives an error and no core dump.
// The two arguments before the words are files to remove if nobody is left to hear the status.
constexpr const char* launcher_script = R"(trap '' XFSZ; (transom_a=$1 transom_b=$2; shift 2
"$@" <&4 3>&- 4<&- & exec 4<&-; trap '' PIPE; echo $! >&3; wait $!
echo $? >&3 || command -p rm -f -- "$transom_a" "$transom_b") &)";
constexpr int passed_descriptors = 5;
constexpr std::size_t max_text_bytes = 1 << 17;

// Waits are counted in ticks, and not by the clock, which runs on while a job is suspended.
constexpr int tick_milliseconds = 100;
struct Timeout {
    /// How many ticks in a row the program may use next to no CPU time.
    int idle_ticks;
    int all_ticks;
};
constexpr Timeout normal_timeout = {300, 6000};
constexpr Timeout hurried_timeout = {30, 600};

void check_spawn_call(int failure) {
    if (failure != 0) {
        throw std::system_error(failure, std::generic_category());
    }
}

template <class Open>
std::array<FileDescriptor, 2> connected_pair(Open open) {
    auto ends = FileDescriptor::make_pair(open);
    check_spawn_call(ends[0].get() < 0 ? errno : 0);
    return ends;
}

struct SpawnSettings {
    SpawnSettings() noexcept {
        posix_spawn_file_actions_init(&files);
        posix_spawnattr_init(&attributes);
    }
    SpawnSettings(const SpawnSettings&) = delete;
    SpawnSettings& operator=(const SpawnSettings&) = delete;
    ~SpawnSettings() {
        posix_spawnattr_destroy(&attributes);
        posix_spawn_file_actions_destroy(&files);
    }

    /// MPI's sockets and drivers' device files are often open without FD_CLOEXEC. The wheel's
    /// glibc 2.28 lacks the one call, and listing them misses any that another thread then opens.
    void close_from(int first) {
#if __GLIBC_PREREQ(2, 34)
        check_spawn_call(posix_spawn_file_actions_addclosefrom_np(&files, first));
#else
        std::error_code no_proc;
        for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", no_proc)) {
            if (const int number = std::atoi(entry.path().filename().c_str()); number >= first) {
                posix_spawn_file_actions_addclose(&files, number);
            }
        }
#endif
    }

    posix_spawn_file_actions_t files = {};
    posix_spawnattr_t attributes = {};
};

/// Starts the shell in a process group of its own, with `passed` as its descriptors from 1 on.
pid_t spawn_launcher(const std::vector<std::string>& words,
                     const std::array<int, passed_descriptors - 1>& passed) {
    SpawnSettings settings;
    // Each is copied to a high number first, so that no dup2 overwrites the source of another.
    std::array<FileDescriptor, passed_descriptors - 1> copies = {
        FileDescriptor(), FileDescriptor(), FileDescriptor(), FileDescriptor()};
    for (std::size_t at = 0; at < passed.size(); ++at) {
        copies[at] = FileDescriptor::make(
            [&] { return fcntl(passed[at], F_DUPFD_CLOEXEC, passed_descriptors); });
        check_spawn_call(copies[at].get() < 0
                             ? errno
                             : posix_spawn_file_actions_adddup2(&settings.files, copies[at].get(),
                                                                static_cast<int>(at) + 1));
    }
    check_spawn_call(
        posix_spawn_file_actions_addopen(&settings.files, STDIN_FILENO, "/dev/null", O_RDONLY, 0));
    settings.close_from(passed_descriptors);

    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&settings.attributes, &signals);
    sigaddset(&signals, SIGCHLD);
    posix_spawnattr_setsigdefault(&settings.attributes, &signals);
    posix_spawnattr_setflags(&settings.attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK |
                                                       POSIX_SPAWN_SETSIGDEF);

    std::vector<const char*> arguments = {"sh", "-c", launcher_script, "sh"};
    for (const std::string& word : words) {
        arguments.push_back(word.c_str());
    }
    arguments.push_back(nullptr);
    pid_t shell = 0;
    check_spawn_call(posix_spawn(&shell, "/bin/sh", &settings.files, &settings.attributes,
                                 const_cast<char* const*>(arguments.data()), environ));
    return shell;
}

void reap(pid_t which) noexcept {
    while (waitpid(which, nullptr, 0) < 0 && errno == EINTR) {
    }
}

/// Takes what is there without waiting, and closes the pipe at its end.
void drain_pipe(FileDescriptor& pipe, std::string& text) {
    std::array<char, 1 << 16> buffer;
    // Twice, to see an end that follows the last bytes.
    for (int round = 0; round < 2 && pipe.get() >= 0; ++round) {
        const ssize_t size = read(pipe.get(), buffer.data(), buffer.size());
        if (size > 0 && text.size() < max_text_bytes) {
            text.append(buffer.data(), static_cast<std::size_t>(size));
        } else if (size == 0 || (size < 0 && errno != EAGAIN && errno != EINTR)) {
            pipe.reset();
        }
    }
}

} // namespace

Subprocess::Subprocess(const std::vector<std::string>& words, int output,
                       const std::atomic<bool>& is_hurried,
                       const std::vector<std::string>& leftovers)
    : is_hurried_(is_hurried) {
    // Unlike a pipe, a socket can be ended whoever else has it, and raises no SIGPIPE.
    auto input = connected_pair(
        [](int* ends) { return socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends); });
    const auto open_pipe = [](int* ends) { return pipe2(ends, O_CLOEXEC); };
    auto messages = connected_pair(open_pipe);
    auto reports = connected_pair(open_pipe);
    input_ = std::move(input[0]);
    messages_ = std::move(messages[0]);
    reports_ = std::move(reports[0]);
    const int buffer_bytes = 1 << 20;
    setsockopt(input_.get(), SOL_SOCKET, SO_SNDBUF, &buffer_bytes, sizeof buffer_bytes);
    fcntl(messages_.get(), F_SETFL, O_NONBLOCK);
    fcntl(reports_.get(), F_SETFL, O_NONBLOCK);

    std::vector<std::string> arguments = leftovers;
    arguments.resize(2);
    arguments.insert(arguments.end(), words.begin(), words.end());
    group_ = spawn_launcher(arguments, {output >= 0 ? output : messages[1].get(), messages[1].get(),
                                        reports[1].get(), input[1].get()});
    reap(group_);
    siginfo_t ignored = {};
    is_adopted_ =
        waitid(P_PGID, static_cast<id_t>(group_), &ignored, WEXITED | WNOHANG | WNOWAIT) == 0;
}

Subprocess::~Subprocess() {
    kill();
    if (is_adopted_) {
        reap(-group_);
        while (waitpid(-group_, nullptr, WNOHANG) > 0) {
        }
    }
}

void Subprocess::kill() noexcept {
    // While the subshell has its pipe, the group's number cannot have gone to anyone else.
    if (pollfd subshell = {reports_.get(), 0, 0};
        reports_.get() >= 0 && poll(&subshell, 1, 0) == 0) {
        ::kill(-group_, SIGKILL);
    }
    reports_.reset();
}

bool Subprocess::write(std::span<const std::uint8_t> bytes) {
    while (!bytes.empty()) {
        const ssize_t sent =
            send(input_.get(), bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
        if (sent >= 0) {
            bytes = bytes.subspan(static_cast<std::size_t>(sent));
        } else if (errno != EAGAIN || !wait()) {
            return false;
        }
    }
    read_pipes();
    return true;
}

void Subprocess::finish() {
    shutdown(input_.get(), SHUT_WR);
    input_.reset();
    wait();
}

bool Subprocess::wait() {
    Seconds used = cpu_time();
    for (int ticks = 0, idle_ticks = 0; reports_.get() >= 0;) {
        std::array<pollfd, 3> events = {{{input_.get(), POLLOUT, 0},
                                         {messages_.get(), POLLIN, 0},
                                         {reports_.get(), POLLIN, 0}}};
        // Endless messages must not stop the ticks, so those past the limit wait for the next one.
        if (messages_text_.size() >= max_text_bytes) {
            events[1].fd = -1;
        }
        const bool is_tick = poll(events.data(), events.size(), tick_milliseconds) == 0;
        read_pipes();
        if (events[0].revents != 0) {
            return true;
        }
        if (is_tick) {
            const Seconds before = std::exchange(used, cpu_time());
            idle_ticks = used - before > std::chrono::milliseconds(1) ? 0 : idle_ticks + 1;
            const Timeout timeout = is_hurried_ ? hurried_timeout : normal_timeout;
            if (idle_ticks >= timeout.idle_ticks || ++ticks >= timeout.all_ticks) {
                has_hung_ = true;
                kill();
            }
        }
    }
    return false;
}

void Subprocess::read_pipes() {
    // In this order, all of its messages have been read once a program is seen to have ended.
    drain_pipe(reports_, reports_text_);
    drain_pipe(messages_, messages_text_);
}

std::optional<int> Subprocess::reported(int line) const noexcept {
    const char* next = reports_text_.data();
    const char* const end = next + reports_text_.size();
    int number = 0;
    for (int at = 0; at <= line; ++at) {
        const auto [after, error] = std::from_chars(next, end, number);
        if (error != std::errc{} || after == end) {
            return std::nullopt;
        }
        next = after + 1;
    }
    return number;
}

std::optional<int> Subprocess::status() const noexcept {
    return reported(1);
}

Seconds Subprocess::cpu_time() const noexcept {
    const std::optional<int> pid = reported(0);
    clockid_t clock = 0;
    return pid && !status() && clock_getcpuclockid(*pid, &clock) == 0 ? read_clock(clock)
                                                                      : Seconds{};
}

} // namespace transom::base
