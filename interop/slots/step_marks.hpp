#pragma once

#include <bitset>
#include <chrono>
#include <cstdint>
#include <optional>

namespace transom::interop {

/// Which frames end a step, where a program publishes a step in several. That is known only once
/// the next frame begins. It is plain logic, and not thread-safe.
class StepMarks {
public:
    using Clock = std::chrono::steady_clock;

    /// A thread is about to begin the frame after `published`.
    void note_begin(std::uint64_t published, bool continues_step, std::uint64_t thread) noexcept {
        is_continued_[published % is_continued_.size()] = continues_step;
        is_split_ = is_split_ || continues_step;
        newest_ = published;
        thread_ = thread;
        begun_at_ = is_split_ ? Clock::now() : begun_at_;
    }

    /// Says that the program will publish steps in several frames, though it has not done so yet.
    void expect_splits() noexcept {
        is_split_ = true;
        begun_at_ = Clock::now();
    }

    /// Empty if it is too soon to tell. A program that asks of its own last frame, or that has
    /// begun none for a while, is taken to be between steps.
    [[nodiscard]] std::optional<bool> ends_step(std::uint64_t frame, std::uint64_t thread) const {
        if (!is_split_ || thread == thread_) {
            return true;
        }
        if (frame <= newest_) {
            return newest_ - frame >= is_continued_.size() ||
                   !is_continued_[frame % is_continued_.size()];
        }
        return Clock::now() - begun_at_ > std::chrono::seconds(1) ? std::optional(true)
                                                                  : std::nullopt;
    }

private:
    std::bitset<1 << 16> is_continued_;
    bool is_split_ = false;
    std::uint64_t newest_ = 0;
    std::uint64_t thread_ = 0;
    Clock::time_point begun_at_;
};

} // namespace transom::interop
