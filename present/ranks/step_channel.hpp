// The one collective of each step. Every rank says the same few things, and the maximum of each
// word is the verdict. A step reads the verdict of `lag` steps before, so all ranks act on it in
// the same step, and none waits unless it is further ahead than that.
//
// Every collective that one rank starts, all must. So when a verdict ends the viewer, and some rank
// was stepping and cannot have looked yet, all go on to just `lag` more messages.
#pragma once

#include "present/ranks/group.hpp"

#include <deque>

namespace transom::present {

/// A flag is 0 or 1, and a rank is as `word_of_rank` gives it.
struct StepMessage {
    static constexpr std::size_t news_words = 102;

    /// The function that each rank is in, how many frames it has published, and its layers.
    Agreement call = {};
    Agreement frames = {};
    Agreement layers = {};
    Word is_stepping = 0;
    Word ends = 0;
    Word failed_rank = 0;
    /// Whether a rank has dropped out of a picture, whose collectives can then never finish.
    Word breaks_off = 0;
    /// Whether this call has failed, which is no failure of the viewer's.
    Word refusing_rank = 0;
    Word is_drawing = 0;
    Word is_in_debt = 0;
    Word asks_for_pause = 0;

    // Only rank 0 says these.
    Word wants_picture = 0;
    Word wants_frame = 0;
    Word is_paused = 0;
    /// Whether the ranks are to go on waiting, in a pause or in `wait`.
    Word holds = 0;
    Word is_closed = 0;
    Word is_headless = 0;
    /// The share of its time that a rank may spend, in millionths.
    Word share = 0;
    /// A piece of the user's input, and whether more of it follows.
    Word news_bytes = 0;
    Word has_more_news = 0;
    std::array<Word, news_words> news = {};
};

class StepChannel {
public:
    static constexpr std::uint64_t lag = 4;

    explicit StepChannel(Group& group) : group_(group) {}

    /// How many messages have been posted, and how many verdicts taken.
    [[nodiscard]] std::uint64_t posted() const noexcept { return taken_ + untaken_.size(); }
    [[nodiscard]] std::uint64_t taken() const noexcept { return taken_; }

    void post(const StepMessage& message);
    /// Tests the oldest message that is under way. True if that was done.
    bool advance();
    [[nodiscard]] bool has_verdict() const noexcept { return done_ > 0; }
    /// The oldest. If it is the first that ends the viewer, this posts the rest.
    StepMessage take();

    [[nodiscard]] bool has_ended() const noexcept { return has_ended_; }
    /// Whether no message is under way.
    [[nodiscard]] bool is_quiet() const noexcept { return done_ == untaken_.size(); }
    void break_off();

private:
    Group& group_;
    std::deque<std::shared_ptr<Transfer>> untaken_;
    /// So many of those are done.
    std::size_t done_ = 0;
    std::uint64_t taken_ = 0;
    bool has_ended_ = false;
};

/// Whether the viewer cannot go on after it.
bool is_last_verdict(const StepMessage& verdict) noexcept;

} // namespace transom::present
