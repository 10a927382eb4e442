#include "present/ranks/rank_channels.hpp"

namespace transom::present {
namespace {

constexpr std::chrono::milliseconds between_interruptions{50};
/// A wait spins for the first, and then naps for up to the second.
constexpr std::chrono::microseconds spinning_time{200};
constexpr std::chrono::milliseconds longest_nap{1};

} // namespace

void RankChannels::use_transport(const std::function<void()>& use) {
    try {
        if (!is_broken_) {
            use();
        }
    } catch (const Error& error) {
        is_broken_ = true;
        steps_.break_off();
        pictures_.break_off();
        failed_(error);
    }
}

void RankChannels::post(const StepMessage& message) {
    use_transport([&] { steps_.post(message); });
}

std::optional<StepMessage> RankChannels::take() {
    std::optional<StepMessage> verdict;
    use_transport([&] { verdict = steps_.take(); });
    return verdict;
}

bool RankChannels::advance() {
    bool has_moved = false;
    use_transport([&] { has_moved = steps_.advance(); });
    try {
        return pictures_.advance(group_) || has_moved;
    } catch (const Error& error) {
        pictures_.break_off();
        picture_failed_(error);
        return true;
    }
}

bool RankChannels::advance_until(const std::function<bool()>& is_done, Clock::time_point deadline,
                                 const std::function<void()>& keep_waiting) {
    Clock::time_point moved_at = Clock::now();
    Clock::time_point interrupted_at = moved_at;
    while (!is_done()) {
        const bool has_moved = advance();
        const Clock::time_point now = Clock::now();
        if (is_done()) {
            break;
        }
        if (now >= deadline) {
            return false;
        }
        if (keep_waiting && now >= interrupted_at + between_interruptions) {
            interrupted_at = now;
            keep_waiting();
        }
        moved_at = has_moved ? now : moved_at;
        // MPI moves data only while it is being called.
        if (pictures_.is_under_way() || (!steps_.is_quiet() && now < moved_at + spinning_time)) {
            std::this_thread::yield();
        } else {
            pictures_.sleep(std::min<Clock::duration>(
                {(now - moved_at) / 4 + spinning_time, longest_nap, deadline - now}));
        }
    }
    return true;
}

} // namespace transom::present
