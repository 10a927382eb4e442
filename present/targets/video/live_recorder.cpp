#include "present/targets/video/live_recorder.hpp"

#include "base/log.hpp"
#include "base/unused_name.hpp"

#include <fmt/format.h>

namespace transom::present {
namespace {

constexpr double live_fps = 30;
/// How often an encoder that is behind, or finishing, is looked at.
constexpr std::chrono::milliseconds poll_interval{100};

} // namespace

LiveRecorder::~LiveRecorder() {
    stop();
    if (recorder_) {
        collect_result();
    }
}

void LiveRecorder::start(VkExtent2D size) {
    if (recorder_) {
        return;
    }
    try {
        path_ = base::unused_name(".mp4");
        // The longer a picture stays, the more frames it makes. If all of those delayed the next,
        // an encoder that costs more than the budget would stop the pictures altogether.
        const auto report_cost = [&costs = costs_](Seconds time, std::uint64_t frames) {
            const double budgeted = live_fps / std::max(static_cast<double>(frames), live_fps);
            costs.add_cpu_time(time * budgeted, true);
            costs.add_cpu_time(time * (1 - budgeted), false);
        };
        recorder_ = std::make_unique<Recorder>(gpu_, path_, size, RecordOptions{.fps = live_fps},
                                               report_cost);
        status_ = "Recording " + path_;
        is_stopping_ = false;
        started_ = Clock::now();
        frames_put_ = 0;
    } catch (const std::exception& error) {
        status_ = error.what();
        base::log(LogLevel::error, status_);
    }
    changed_();
}

std::uint64_t LiveRecorder::frames_due() const noexcept {
    return static_cast<std::uint64_t>(
               std::chrono::duration<double>(Clock::now() - started_).count() * live_fps) -
           frames_put_;
}

void LiveRecorder::stop() noexcept {
    if (is_recording()) {
        if (showing_) {
            recorder_->put(std::move(showing_), frames_due() + 1);
        }
        recorder_->end();
        is_stopping_ = true;
        status_ = "Finishing " + path_;
        changed_();
    }
}

Target::Status LiveRecorder::poll(VkExtent2D picture) {
    if (recorder_ && recorder_->is_done()) {
        collect_result();
    }
    if (is_recording() &&
        (picture.width != recorder_->size().width || picture.height != recorder_->size().height)) {
        stop();
    }
    try {
        next_ = next_ || !is_recording() ? next_ : recorder_->try_take();
    } catch (const Error& error) {
        base::log(LogLevel::error, error.what());
        stop();
    }
    return {.is_watched = is_recording(),
            .wants_picture = is_recording() && next_,
            .next_poll = recorder_ ? Clock::now() + poll_interval : Clock::time_point::max(),
            .has_lost_picture = !showing_};
}

void LiveRecorder::record(VkCommandBuffer commands, VkImage picture, VkExtent2D size) {
    is_recorded_ = is_recording() && next_ && size.width == recorder_->size().width &&
                   size.height == recorder_->size().height;
    try {
        if (is_recorded_) {
            next_->record(commands, picture, size);
        }
    } catch (const std::exception& error) {
        // There is no memory for the readback, which the viewer itself does not need.
        is_recorded_ = false;
        base::log(LogLevel::error,
                  fmt::format("the recording \"{}\" ends here: {}", path_, error.what()));
        stop();
    }
}

void LiveRecorder::present() {
    if (!is_recorded_) {
        return;
    }
    // A picture that was shown for no whole frame gives its readback to the next.
    std::swap(showing_, next_);
    if (const std::uint64_t due = frames_due(); next_ && due > 0) {
        recorder_->put(std::exchange(next_, nullptr), due);
        frames_put_ += due;
    }
}

void LiveRecorder::collect_result() {
    recorder_->close();
    status_ = recorder_->failure();
    if (status_.empty()) {
        status_ = "Saved " + path_;
        base::log(LogLevel::info, status_);
    }
    showing_ = next_ = nullptr;
    recorder_.reset();
    changed_();
}

} // namespace transom::present
