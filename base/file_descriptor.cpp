#include "base/file_descriptor.hpp"

#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <bitset>
#include <cerrno>

namespace transom::base {
namespace {

/// Linux's default ceiling for `ulimit -n`.
constexpr int max_descriptors = 1 << 20;

std::mutex marks_mutex;
std::bitset<max_descriptors> marks;
int highest_mark = -1;

/// The numbers stay taken, so that an owner in the child cannot close something else.
void replace_in_child() noexcept {
    const int before = errno;
    for (int number = 0; number <= highest_mark; ++number) {
        if (marks[static_cast<std::size_t>(number)]) {
            // Closing comes first, as the process may have no descriptor to spare.
            close(number);
            if (const int null = open("/dev/null", O_RDWR | O_CLOEXEC);
                null >= 0 && null != number) {
                dup3(null, number, O_CLOEXEC);
                close(null);
            }
            // A daemon closes all that it inherits, and then uses the numbers for its own.
            marks[static_cast<std::size_t>(number)] = false;
        }
    }
    errno = before;
    marks_mutex.unlock();
}

} // namespace

FileDescriptor FileDescriptor::adopt(int number) noexcept {
    return make([&] {
        fcntl(number, F_SETFD, FD_CLOEXEC);
        return number;
    });
}

void FileDescriptor::reset(int number) noexcept {
    if (number_ < 0 && number < 0) {
        return;
    }
    const int before = errno;
    const auto lock = block_forks();
    if (number_ >= 0) {
        close(mark(number_, false));
    }
    number_ = mark(number, true);
    errno = before;
}

int FileDescriptor::release() noexcept {
    const auto lock = block_forks();
    return mark(std::exchange(number_, -1), false);
}

std::unique_lock<std::mutex> FileDescriptor::block_forks() noexcept {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, [] {
        pthread_atfork([] { marks_mutex.lock(); }, [] { marks_mutex.unlock(); }, replace_in_child);
    });
    return std::unique_lock(marks_mutex);
}

int FileDescriptor::mark(int number, bool is_owned) noexcept {
    if (number >= 0 && number < max_descriptors) {
        marks[static_cast<std::size_t>(number)] = is_owned;
        highest_mark = std::max(highest_mark, number);
    }
    return number;
}

} // namespace transom::base
