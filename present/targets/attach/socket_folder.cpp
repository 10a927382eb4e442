#include "present/targets/attach/socket_folder.hpp"

#include <fmt/format.h>

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <filesystem>

namespace transom::present::attach {
namespace {

constexpr std::string_view socket_extension = ".sock";

base::FileDescriptor make_socket() {
    return base::FileDescriptor::make(
        [] { return socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0); });
}

/// Calls `bind` or `connect`.
bool call_with_path(int (*call)(int, const sockaddr*, socklen_t),
                    const base::FileDescriptor& socket, const std::string& path) {
    sockaddr_un address = {.sun_family = AF_UNIX, .sun_path = {}};
    if (path.size() >= sizeof address.sun_path) {
        errno = ENAMETOOLONG;
        return false;
    }
    path.copy(address.sun_path, path.size());
    return socket.get() >= 0 &&
           call(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
}

} // namespace

std::vector<SocketFolder> SocketFolder::open_all(std::string& problems) {
    std::vector<std::string> paths = {fmt::format("/tmp/transom-{}", geteuid())};
    if (const char* runtime = std::getenv("XDG_RUNTIME_DIR"); runtime && *runtime == '/') {
        paths.insert(paths.begin(), fmt::format("{}/transom", runtime));
    }
    std::vector<SocketFolder> folders;
    for (const std::string& path : paths) {
        const int mkdir_error = mkdir(path.c_str(), S_IRWXU) == 0 || errno == EEXIST ? 0 : errno;
        base::FileDescriptor folder(open(path.c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC));
        struct stat status = {};
        std::string problem;
        if (mkdir_error != 0 || folder.get() < 0 || fstat(folder.get(), &status) != 0) {
            problem = std::generic_category().message(mkdir_error != 0 ? mkdir_error : errno);
        } else if (!S_ISDIR(status.st_mode) || status.st_uid != geteuid() ||
                   (status.st_mode & ACCESSPERMS) != S_IRWXU) {
            problem = "it is not a folder of this user's with mode 0700";
        } else {
            folders.push_back(SocketFolder(std::move(folder)));
            continue;
        }
        problems += fmt::format("{}{}: {}", problems.empty() ? "" : ", and ", path, problem);
    }
    return folders;
}

// Processes in different containers can have one pid, and share a folder.
std::string SocketFolder::new_name() {
    return fmt::format("{}-{:x}{}", getpid(),
                       std::chrono::steady_clock::now().time_since_epoch().count(),
                       socket_extension);
}

std::string SocketFolder::path_of(const std::string& name) const {
    return fmt::format("/proc/self/fd/{}/{}", folder_.get(), name);
}

// The socket gets its final name only once it listens, or another process could take it for a dead
// one. The sticky bit keeps systemd-tmpfiles from removing it after ten days.
base::FileDescriptor SocketFolder::listen(const std::string& name) const {
    const std::string draft = name + ".new";
    base::FileDescriptor socket = make_socket();
    if (!call_with_path(bind, socket, path_of(draft)) || ::listen(socket.get(), SOMAXCONN) != 0 ||
        fchmodat(folder_.get(), draft.c_str(), S_ISVTX | S_IRUSR | S_IWUSR, 0) != 0 ||
        renameat(folder_.get(), draft.c_str(), folder_.get(), name.c_str()) != 0) {
        remove(draft);
        socket.reset();
    }
    return socket;
}

base::FileDescriptor SocketFolder::connect(const std::string& name) const {
    base::FileDescriptor socket = make_socket();
    if (!call_with_path(::connect, socket, path_of(name))) {
        if (errno == ECONNREFUSED) {
            remove(name);
        }
        socket.reset();
    }
    return socket;
}

void SocketFolder::remove(const std::string& name) const noexcept {
    const int before = errno;
    unlinkat(folder_.get(), name.c_str(), 0);
    errno = before;
}

std::vector<std::string> SocketFolder::names() const {
    std::vector<std::string> names;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(path_of(""), error), end; !error && entry != end;
         entry.increment(error)) {
        if (std::error_code gone;
            entry->path().extension() == socket_extension && entry->is_socket(gone)) {
            names.push_back(entry->path().filename());
        }
    }
    return names;
}

// Only a refused connection proves that a job has died. The pid saves waking the live ones.
void SocketFolder::sweep() const {
    for (const std::string& name : names()) {
        const auto pid = static_cast<pid_t>(std::strtol(name.c_str(), nullptr, 10));
        if (pid > 0 && kill(pid, 0) != 0) {
            std::ignore = connect(name);
        }
    }
}

std::optional<pid_t> own_peer(const base::FileDescriptor& socket) noexcept {
    ucred peer = {};
    socklen_t size = sizeof peer;
    const bool is_known = getsockopt(socket.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0;
    return is_known && peer.uid == geteuid() ? std::optional(peer.pid) : std::nullopt;
}

} // namespace transom::present::attach
