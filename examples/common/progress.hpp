#pragma once

#include <chrono>
#include <optional>

namespace example {

/// A progress line on standard error. It appears after a second, and only on a terminal.
class Progress {
public:
    /// With no total it shows nothing.
    explicit Progress(std::optional<int> total);
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress() { clear(); }

    void show(long long done);
    void clear() noexcept;

private:
    using Clock = std::chrono::steady_clock;

    std::optional<int> total_;
    Clock::time_point start_ = Clock::now();
    Clock::time_point due_ = start_ + std::chrono::seconds(1);
    bool shown_ = false;
};

} // namespace example
