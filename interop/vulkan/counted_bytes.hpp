#pragma once

#include <atomic>
#include <cstdint>
#include <utility>

namespace transom::interop {

/// Keeps some bytes in a total for as long as it lives. The total must outlive it.
class CountedBytes {
public:
    CountedBytes() = default;
    CountedBytes(std::atomic<std::uint64_t>& total, std::uint64_t bytes) noexcept
        : total_(&total), bytes_(bytes) {
        total += bytes;
    }
    CountedBytes(CountedBytes&& other) noexcept
        : total_(std::exchange(other.total_, nullptr)), bytes_(other.bytes_) {}
    CountedBytes& operator=(CountedBytes&& other) noexcept {
        std::swap(total_, other.total_);
        std::swap(bytes_, other.bytes_);
        return *this;
    }
    ~CountedBytes() {
        if (total_ != nullptr) {
            *total_ -= bytes_;
        }
    }

private:
    std::atomic<std::uint64_t>* total_ = nullptr;
    std::uint64_t bytes_ = 0;
};

} // namespace transom::interop
