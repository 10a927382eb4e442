#include "present/targets/live_recorder.hpp"

#include <fmt/core.h>

#include <cstdio>
#include <ctime>
#include <filesystem>

namespace transom::present {
namespace {

constexpr double live_fps = 30;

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
        recorder_ = std::make_unique<Recorder>(gpu_, path_, size, RecordOptions{.fps = live_fps});
        status_ = "Recording " + path_;
        is_stopping_ = false;
        started_ = Clock::now();
        frames_put_ = 0;
    } catch (const Error& error) {
        status_ = error.what();
    }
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
    }
}

void LiveRecorder::offer(VkExtent2D size, const std::function<void(Download&)>& fill) {
    if (!is_recording()) {
        return;
    }
    if (size.width != recorder_->size().width || size.height != recorder_->size().height) {
        stop();
        return;
    }
    if (const std::uint64_t due = frames_due(); !showing_ || due > 0) {
        std::shared_ptr<Download> next;
        try {
            next = recorder_->take(false);
        } catch (const Error&) {
            stop(); // `look_after` tells of it.
        }
        if (!next) {
            return;
        }
        if (std::shared_ptr<Download> last = std::exchange(showing_, std::move(next))) {
            recorder_->put(std::move(last), due);
            frames_put_ += due;
        }
    }
    fill(*showing_);
}

void LiveRecorder::look_after() {
    if (recorder_ && recorder_->is_done()) {
        conclude();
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
    showing_.reset();
    recorder_.reset();
}

} // namespace transom::present
