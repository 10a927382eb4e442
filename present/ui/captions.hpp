#pragma once

#include <cstdint>
#include <deque>
#include <string>

namespace transom::present {

/// The caption of each frame. A picture can be of a much older frame than the last, and stays on
/// the screen while thousands more are published.
class Captions {
public:
    /// For this frame and later ones. False if that changes nothing.
    bool set(std::uint64_t frame, const std::string& text);
    /// Empty if a few thousand captions have followed it, unless it is one of the last few frames
    /// that were asked about.
    std::string of(std::uint64_t frame);
    [[nodiscard]] bool has_one() const noexcept {
        return !recent_.empty() && !recent_.back().text.empty();
    }

private:
    struct Caption {
        std::uint64_t frame;
        std::string text;
    };

    /// By the frames that they start at.
    std::deque<Caption> recent_;
    /// The frames that were last asked about. Each gets its text when that leaves `recent_`.
    std::deque<Caption> asked_;
};

} // namespace transom::present
