#include "present/ranks/step_channel.hpp"

namespace transom::present {

static_assert(sizeof(StepMessage) == 1024, "docs/ranks.md has this size");

bool is_last_verdict(const StepMessage& verdict) noexcept {
    return verdict.ends != 0 || verdict.failed_rank != 0 || verdict.call.odd_rank() ||
           verdict.frames.odd_rank() || verdict.layers.odd_rank();
}

void StepChannel::post(const StepMessage& message) {
    WordList words;
    append_words(words, message);
    group_.start(Group::steps, untaken_.emplace_back(std::make_shared<Transfer>(
                                   TRANSOM_COLLECTIVE_ALL_MAX, std::move(words))));
}

bool StepChannel::advance() {
    const std::size_t before = done_;
    while (done_ < untaken_.size() && group_.test(untaken_[done_])) {
        ++done_;
    }
    return done_ > before;
}

StepMessage StepChannel::take() {
    std::span<const Word> words = untaken_.front()->words;
    const auto verdict = take_words<StepMessage>(words);
    untaken_.pop_front();
    --done_;
    ++taken_;
    if (is_last_verdict(verdict) && !std::exchange(has_ended_, true)) {
        while (verdict.is_stepping != 0 && untaken_.size() < lag) {
            post({});
        }
    }
    return verdict;
}

void StepChannel::break_off() {
    std::ranges::for_each(std::exchange(untaken_, {}), Group::abandon);
    done_ = 0;
    has_ended_ = true;
}

} // namespace transom::present
