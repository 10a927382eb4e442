// What the link to one client can carry, from when its messages are acknowledged. It is plain
// logic.
//
// A message takes a round trip, and some time for each byte. The round trip is the shortest that
// has been seen. What a message takes beyond that, or beyond the end of the one before it, is put
// down to its bytes.
#pragma once

#include <chrono>
#include <cstddef>
#include <deque>
#include <optional>

namespace transom::present {

class Link {
public:
    using Clock = std::chrono::steady_clock;
    using Seconds = std::chrono::duration<double>;

    /// Of a message that is too small to count.
    void note_round_trip(Seconds time) noexcept;
    void note_sent(std::size_t bytes, Clock::time_point now);
    /// The oldest message had arrived by then. If that is unset, it tells nothing of the link.
    /// False if none was on its way.
    bool note_arrived(std::optional<Clock::time_point> time);

    /// Whether another message would keep the link busy without waiting in it.
    [[nodiscard]] bool has_room() const noexcept;
    [[nodiscard]] Clock::time_point last_sent() const noexcept { return last_sent_; }
    /// The size at which it carries 30 pictures a second, or down to 10 if they come rarely.
    /// Unlimited until it has been measured.
    [[nodiscard]] std::size_t picture_bytes() const noexcept;

private:
    struct Sent {
        std::size_t bytes;
        Clock::time_point time;
    };

    std::deque<Sent> in_flight_;
    Clock::time_point last_sent_ = {};
    /// Between the last two messages.
    Seconds last_pause_ = {};
    Clock::time_point last_arrived_ = {};
    std::optional<Seconds> round_trip_;
    /// Fading sums over the messages that have arrived.
    double bytes_ = 0;
    Seconds busy_ = {};
};

} // namespace transom::present
