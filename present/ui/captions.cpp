#include "present/ui/captions.hpp"

#include <algorithm>

namespace transom::present {
namespace {

constexpr std::size_t most_recent_captions = 4096;
constexpr std::size_t most_asked_frames = 16;

} // namespace

bool Captions::set(std::uint64_t frame, const std::string& text) {
    if (!recent_.empty() && recent_.back().text == text) {
        return false;
    }
    if (recent_.empty() || recent_.back().frame < frame) {
        recent_.push_back({frame, ""});
    }
    recent_.back().text = text;
    if (recent_.size() > most_recent_captions) {
        for (Caption& asked : asked_) {
            if (asked.frame >= recent_[0].frame && asked.frame < recent_[1].frame) {
                asked.text = recent_[0].text;
            }
        }
        recent_.pop_front();
    }
    return true;
}

std::string Captions::of(std::uint64_t frame) {
    Caption asked = {frame, ""};
    if (const auto known = std::ranges::find(asked_, frame, &Caption::frame);
        known != asked_.end()) {
        asked = std::move(*known);
        asked_.erase(known);
    } else if (asked_.size() == most_asked_frames) {
        asked_.pop_front();
    }
    asked_.push_back(std::move(asked));
    const auto later = std::ranges::upper_bound(recent_, frame, {}, &Caption::frame);
    return later == recent_.begin() ? asked_.back().text : std::prev(later)->text;
}

} // namespace transom::present
