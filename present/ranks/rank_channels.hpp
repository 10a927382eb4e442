#pragma once

#include "present/ranks/picture_channel.hpp"
#include "present/ranks/step_channel.hpp"

namespace transom::present {

/// A viewer's two channels, and waiting on both. None of its members throws the transport's
/// errors. Only the thread that made the group uses it.
class RankChannels {
public:
    using Clock = std::chrono::steady_clock;

    using Listener = std::function<void(const Error&)>;

    /// `failed` is called once if a step's collective fails, which breaks both channels off.
    /// `picture_failed` is called once if a picture's does, and the steps can then tell the others.
    RankChannels(Group& group, Listener failed, Listener picture_failed)
        : group_(group), failed_(std::move(failed)), picture_failed_(std::move(picture_failed)),
          steps_(group), pictures_(group.rank(), group.size()) {}

    [[nodiscard]] const StepChannel& steps() const noexcept { return steps_; }
    [[nodiscard]] PictureChannel& pictures() noexcept { return pictures_; }

    void post(const StepMessage& message);
    /// The oldest verdict, which must have come. Nothing if the transport has failed.
    std::optional<StepMessage> take();

    /// Tests and starts collectives. True if any has begun or ended.
    bool advance();
    /// False if the time has run out. `keep_waiting` is called 20 times a second, and may throw.
    bool advance_until(const std::function<bool()>& is_done, Clock::time_point deadline,
                       const std::function<void()>& keep_waiting = nullptr);

private:
    void use_transport(const std::function<void()>& use);

    Group& group_;
    const Listener failed_;
    const Listener picture_failed_;
    StepChannel steps_;
    PictureChannel pictures_;
    bool is_broken_ = false;
};

} // namespace transom::present
