#pragma once

#include <unistd.h>

#include <utility>

namespace transom::present {

/// Closes it, unless it is negative.
class FileDescriptor {
public:
    explicit FileDescriptor(int number = -1) noexcept : number_(number) {}
    FileDescriptor(const FileDescriptor&) = delete;
    FileDescriptor& operator=(const FileDescriptor&) = delete;
    ~FileDescriptor() { reset(); }

    void reset(int number = -1) noexcept {
        if (const int old = std::exchange(number_, number); old >= 0) {
            close(old);
        }
    }
    [[nodiscard]] int get() const noexcept { return number_; }
    /// For a call that takes it over.
    [[nodiscard]] int release() noexcept { return std::exchange(number_, -1); }

private:
    int number_;
};

} // namespace transom::present
