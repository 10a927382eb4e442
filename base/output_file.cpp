#include "base/output_file.hpp"

#include "base/write_signal_guard.hpp"

#include <fmt/format.h>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <system_error>

namespace transom::base {
namespace {

[[noreturn]] void throw_errno(int number = errno) {
    throw std::system_error(number, std::generic_category());
}

/// Unlike weakly_canonical, it also follows a link to a file that is not there yet.
std::filesystem::path resolve_links(std::filesystem::path path) {
    constexpr int max_links = 40;
    for (int links = 0; is_symlink(path); ++links) {
        if (links == max_links) {
            throw_errno(ELOOP);
        }
        path = path.parent_path() / read_symlink(path);
    }
    return path;
}

} // namespace

void write_all(int descriptor, std::string_view bytes) {
    const WriteSignalGuard guard;
    while (!bytes.empty()) {
        if (const ssize_t written = write(descriptor, bytes.data(), bytes.size()); written >= 0) {
            bytes.remove_prefix(static_cast<std::size_t>(written));
        } else if (errno != EINTR) {
            throw_errno();
        }
    }
}

void write_file(const std::string& path, std::string_view bytes, UnreadPipe unread) {
    OutputFile file(path, OutputFile::Kind::whole, unread);
    write_all(file.descriptor(), bytes);
    file.commit();
}

bool resize_file(int descriptor, std::size_t bytes) noexcept {
    const WriteSignalGuard guard;
    return ftruncate(descriptor, static_cast<off_t>(bytes)) == 0;
}

std::string describe_write_failure(const std::system_error& error) {
    const char* remedy = "choose a folder that exists, is writable and has room";
    switch (error.code().value()) {
    case EFBIG:
        remedy = "raise `ulimit -f`, or write less";
        break;
    case EMFILE:
        remedy = "raise `ulimit -n`";
        break;
    case EISDIR:
    case ELOOP:
    case ENAMETOOLONG:
    case ENXIO:
        remedy = "choose another name";
        break;
    default:
        break;
    }
    return fmt::format("{}; {}", error.code().message(), remedy);
}

OutputFile::OutputFile(const std::string& path, Kind kind, UnreadPipe unread) : kind_(kind) {
    struct stat older = {};
    const bool exists = stat(path.c_str(), &older) == 0;
    if (!exists && errno != ENOENT) {
        throw_errno();
    }
    if (exists && !S_ISREG(older.st_mode)) {
        const int no_waiting = unread == UnreadPipe::fail ? O_NONBLOCK : 0;
        file_.reset(open(path.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY | no_waiting));
        if (file_.get() < 0 || fcntl(file_.get(), F_SETFL, 0) != 0) {
            throw_errno();
        }
        return;
    }
    if (exists && access(path.c_str(), W_OK) != 0) {
        throw_errno();
    }
    spares_older_ = exists;
    target_ = resolve_links(std::filesystem::absolute(path));
    const mode_t mode = exists ? older.st_mode & 0777 : 0666;
    const bool is_folder_closed =
        exists && kind == Kind::stream && access(target_.parent_path().c_str(), W_OK) != 0;
    create_draft(is_folder_closed ? std::filesystem::temp_directory_path() : target_.parent_path(),
                 mode);
    if (exists) {
        fchmod(file_.get(), mode); // The umask may have taken some of it.
    }
}

void OutputFile::create_draft(const std::filesystem::path& folder, mode_t mode) {
    for (;;) {
        // Leftovers are removed by name after this process has ended, so no later one may use them.
        const std::string tag = fmt::format(
            "{}-{:x}", getpid(), std::chrono::system_clock::now().time_since_epoch().count());
        const bool is_hidden = kind_ == Kind::whole || spares_older_;
        std::filesystem::path draft =
            is_hidden ? folder / fmt::format(".transom-{}.part", tag) : target_;
        if (kind_ == Kind::stream && spares_older_) {
            // This leaves room for the rest within a name's 255 bytes.
            older_ = target_.parent_path() /
                     fmt::format("{}.older-{}{}", target_.stem().string().substr(0, 200), tag,
                                 target_.extension().string().substr(0, 8));
        }
        file_.reset(open(draft.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode));
        if (file_.get() >= 0) {
            draft_ = std::move(draft);
            return;
        }
        if (errno != EEXIST) {
            throw_errno();
        }
        spares_older_ = spares_older_ || !is_hidden;
    }
}

OutputFile::~OutputFile() {
    remove_draft();
    if (struct stat there = {}; !older_.empty() && lstat(target_.c_str(), &there) != 0) {
        (void)rename(older_.c_str(), target_.c_str());
    } else {
        keep();
    }
}

std::vector<std::string> OutputFile::leftovers() const {
    if (older_.empty()) {
        return {};
    }
    return {draft_.string(), older_.string()};
}

void OutputFile::remove_draft() noexcept {
    // Another recording may have put its file at this path since.
    struct stat ours = {};
    struct stat there = {};
    if (!draft_.empty() && fstat(file_.get(), &ours) == 0 && lstat(draft_.c_str(), &there) == 0 &&
        ours.st_ino == there.st_ino) {
        unlink(draft_.c_str());
    }
    draft_.clear();
}

bool OutputFile::take_path() {
    if (older_.empty()) {
        return true;
    }
    if (rename(target_.c_str(), older_.c_str()) == 0 || errno == ENOENT) {
        if (rename(draft_.c_str(), target_.c_str()) != 0) {
            throw_errno();
        }
        draft_ = target_;
        return true;
    }
    // A file can be writable and yet not movable, as one that is mounted into a container.
    if (errno != EBUSY && errno != EACCES && errno != EPERM && errno != EROFS) {
        throw_errno();
    }
    FileDescriptor in_place(open(target_.c_str(), O_RDWR | O_TRUNC | O_CLOEXEC));
    if (in_place.get() < 0) {
        throw_errno();
    }
    remove_draft();
    file_ = std::move(in_place);
    keep();
    return false;
}

void OutputFile::keep() noexcept {
    if (!older_.empty()) {
        unlink(older_.c_str());
    }
    older_.clear();
    draft_.clear();
    spares_older_ = false;
}

void OutputFile::commit() {
    // A network file system may report a full disk or a quota only when a descriptor is closed.
    if (const int copy = fcntl(file_.get(), F_DUPFD_CLOEXEC, 0);
        copy >= 0 && close(copy) != 0 && errno != EINTR) {
        throw_errno();
    }
    if (!draft_.empty() && draft_ != target_ && rename(draft_.c_str(), target_.c_str()) != 0) {
        throw_errno();
    }
    keep();
}

} // namespace transom::base
