#pragma once

#include <utility>

namespace transom::compute {

/// The one owner of an operating system's handle to exported memory or an exported semaphore.
class OsHandle {
public:
    using Native = int;

    explicit OsHandle(Native native) noexcept : native_(native) {}
    OsHandle(OsHandle&& other) noexcept : native_(std::exchange(other.native_, none)) {}
    OsHandle& operator=(OsHandle&&) = delete;
    ~OsHandle();

    [[nodiscard]] Native get() const noexcept { return native_; }

    /// Call when a driver has taken the handle over.
    void disown() noexcept { native_ = none; }

private:
    static constexpr Native none = -1;
    Native native_;
};

} // namespace transom::compute
