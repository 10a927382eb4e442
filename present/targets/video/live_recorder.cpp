#include "present/targets/live_recorder.hpp"

#include <fmt/format.h>

#include <cstdio>
#include <ctime>
#include <filesystem>

namespace transom::present {
namespace {

constexpr double live_fps = 30;
/// How often an encoder that is behind, or finishing, is looked at.
constexpr std::chrono::milliseconds between_looks{100};

std::string unused_name() {
    const std::time_t now = std::time(nullptr);
    std::tm local = {};
    std::array<char, 32> stamp = {};
    std::strftime(stamp.data(), stamp.size(), "%Y%m%d-%H%M%S", localtime_r(&now, &local));
    std::string name = fmt::format("transom-{}.mp4", stamp.data());
    std::error_code unknown;
    for (int copy = 2; std::filesystem::exists(name, unknown); ++copy) {
        name = fmt::format("transom-{}-{}.mp4", stamp.data(), copy);
    }
    return name;
}

} // namespace

LiveRecorder::~LiveRecorder() {
    stop();
    if (recorder_) {
        conclude();
    }
}

void LiveRecorder::start(VkExtent2D size) {
    if (recorder_) {
        return;
    }
    try {
        path_ = unused_name();
        // The longer a picture stays, the more frames it makes. If all of those delayed the next,
        // an encoder that is dearer than the budget would stop the pictures altogether.
        const auto spent = [&costs = costs_](interop::Seconds time, std::uint64_t frames) {
            const double budgeted = live_fps / std::max(static_cast<double>(frames), live_fps);
            costs.add_cpu_time(time * budgeted, true);
            costs.add_cpu_time(time * (1 - budgeted), false);
        };
        recorder_ =
            std::make_unique<Recorder>(gpu_, path_, size, RecordOptions{.fps = live_fps}, spent);
        status_ = "Recording " + path_;
        is_stopping_ = false;
        started_ = Clock::now();
        frames_put_ = 0;
    } catch (const Error& error) {
        status_ = error.what();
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
        conclude();
    }
    if (is_recording() &&
        (picture.width != recorder_->size().width || picture.height != recorder_->size().height)) {
        stop();
    }
    try {
        next_ = next_ || !is_recording() ? next_ : recorder_->take(false);
    } catch (const Error&) {
        stop(); // A later poll tells of it.
    }
    return {.is_watched = is_recording(),
            .wants_picture = is_recording() && next_,
            .next_poll = recorder_ ? Clock::now() + between_looks : Clock::time_point::max(),
            .has_lost_picture = !showing_};
}

void LiveRecorder::record(VkCommandBuffer commands, VkImage picture, VkExtent2D size) {
    is_recorded_ = is_recording() && next_ && size.width == recorder_->size().width &&
                   size.height == recorder_->size().height;
    if (is_recorded_) {
        next_->record(commands, picture, size);
    }
}

void LiveRecorder::present() {
    if (!is_recorded_) {
        return;
    }
    // A picture that was shown for no whole frame gives its download to the next.
    std::swap(showing_, next_);
    if (const std::uint64_t due = frames_due(); next_ && due > 0) {
        recorder_->put(std::exchange(next_, nullptr), due);
        frames_put_ += due;
    }
}

void LiveRecorder::conclude() {
    try {
        recorder_->finish();
        status_ = "Saved " + path_;
    } catch (const Error& error) {
        status_ = error.what();
    }
    std::fprintf(stderr, "transom: %s\n", status_.c_str());
    showing_ = next_ = nullptr;
    recorder_.reset();
    changed_();
}

} // namespace transom::present
