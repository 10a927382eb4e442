// The one owner of a file descriptor, be it a file, a socket, or memory that Vulkan exported.
//
// A forked child inherits every descriptor, whatever FD_CLOEXEC says, and a data loader's workers
// never call exec. They would keep a pipe from ending, a port taken, and memory or a deleted file
// allocated. So the numbers that we own are marked in a table, and a fork handler points them at
// /dev/null in the child.
#pragma once

#include <transom/api.hpp>

#include <array>
#include <mutex>
#include <utility>

namespace transom::base {

/// Closes its descriptor, unless that is negative. In a child of fork() it refers to /dev/null.
class TRANSOM_API FileDescriptor {
public:
    explicit FileDescriptor(int number = -1) noexcept { reset(number); }
    FileDescriptor(FileDescriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    FileDescriptor& operator=(FileDescriptor&& other) noexcept {
        FileDescriptor taken(std::move(other));
        std::swap(number_, taken.number_);
        return *this;
    }
    ~FileDescriptor() { reset(); }

    /// Owns what `open` returns, with no moment at which another thread's fork could inherit it.
    /// Forks wait meanwhile, so `open` is one system call that does not block. Its errno is kept.
    template <class Open>
    [[nodiscard]] static FileDescriptor make(Open open) noexcept {
        const auto lock = block_forks();
        FileDescriptor made;
        made.number_ = mark(open(), true);
        return made;
    }

    /// The same for a call that fills in two, such as pipe2. Both are negative if it fails.
    template <class Open>
    [[nodiscard]] static std::array<FileDescriptor, 2> make_pair(Open open) noexcept {
        const auto lock = block_forks();
        std::array<FileDescriptor, 2> made = {FileDescriptor(), FileDescriptor()};
        if (std::array<int, 2> ends = {}; open(ends.data()) == 0) {
            made[0].number_ = mark(ends[0], true);
            made[1].number_ = mark(ends[1], true);
        }
        return made;
    }

    /// Owns a descriptor that a driver made, and sets FD_CLOEXEC, which Vulkan does not promise.
    [[nodiscard]] static FileDescriptor adopt(int number) noexcept;

    /// Closes the descriptor, and owns `number` instead. It leaves errno as it was.
    void reset(int number = -1) noexcept;
    [[nodiscard]] int get() const noexcept { return number_; }
    /// Gives up the descriptor to a call that takes it over. Forked children inherit it from now
    /// on.
    [[nodiscard]] int release() noexcept;

private:
    static std::unique_lock<std::mutex> block_forks() noexcept;
    static int mark(int number, bool is_owned) noexcept;

    int number_ = -1;
};

} // namespace transom::base
