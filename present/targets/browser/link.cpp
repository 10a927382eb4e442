#include "present/targets/browser/link.hpp"

#include <algorithm>
#include <utility>

namespace transom::present {
namespace {

constexpr std::size_t fewest_in_flight = 2;
constexpr std::size_t most_in_flight = 8;
constexpr Link::Seconds time_for_a_picture(1.0 / 30);
/// A client that has stopped for a while says little about its link.
constexpr Link::Seconds longest_counted(1);
constexpr double kept_share = 0.8;
constexpr double unlimited_bytes = 1 << 30;

} // namespace

void Link::note_round_trip(Seconds time) noexcept {
    round_trip_ = std::min(round_trip_.value_or(time), time);
}

void Link::note_sent(std::size_t bytes, Clock::time_point now) {
    in_flight_.push_back({bytes, now});
    last_pause_ = now - std::exchange(last_sent_, now);
}

bool Link::note_arrived(std::optional<Clock::time_point> time) {
    if (in_flight_.empty()) {
        return false;
    }
    const Sent sent = in_flight_.front();
    in_flight_.pop_front();
    if (time) {
        const Seconds taken = std::max(*time, sent.time) - sent.time;
        note_round_trip(taken);
        const Seconds own =
            std::min<Seconds>(taken - round_trip_.value_or(taken), *time - last_arrived_);
        busy_ = kept_share * busy_ + std::clamp(own, Seconds{}, longest_counted);
        bytes_ = kept_share * bytes_ + static_cast<double>(sent.bytes);
        last_arrived_ = *time;
    }
    return true;
}

bool Link::has_room() const noexcept {
    if (in_flight_.size() < fewest_in_flight || in_flight_.size() == most_in_flight ||
        bytes_ == 0) {
        return in_flight_.size() < fewest_in_flight;
    }
    double bytes = 0;
    for (const Sent& sent : in_flight_) {
        bytes += static_cast<double>(sent.bytes);
    }
    // More than two are only for a link that is long, and so would stand idle between them.
    const Seconds filled = busy_ * (bytes / bytes_);
    const Seconds round_trip = round_trip_.value_or(Seconds{});
    const auto others = static_cast<double>(in_flight_.size() - 1);
    return others * time_for_a_picture < 2 * round_trip && filled < round_trip + time_for_a_picture;
}

std::size_t Link::picture_bytes() const noexcept {
    // Half of a pause, as all of it would let large pictures justify themselves.
    const Seconds time = std::clamp(last_pause_ / 2, time_for_a_picture, 3 * time_for_a_picture);
    return static_cast<std::size_t>(
        busy_ > Seconds{} ? std::min(bytes_ * (time / busy_), unlimited_bytes) : unlimited_bytes);
}

} // namespace transom::present
