#pragma once

#include "present/targets/recorder.hpp"

#include <chrono>
#include <functional>

namespace transom::present {

/// The panel's record button: what the window shows, in real time. It waits for nothing, and skips
/// pictures while the encoder is behind. For the display's thread.
class LiveRecorder {
public:
    explicit LiveRecorder(interop::Gpu& gpu) : gpu_(gpu) {}
    LiveRecorder(const LiveRecorder&) = delete;
    LiveRecorder& operator=(const LiveRecorder&) = delete;
    ~LiveRecorder();

    [[nodiscard]] bool is_recording() const noexcept { return recorder_ && !is_stopping_; }
    /// Whether `look_after` has something to wait for.
    [[nodiscard]] bool is_busy() const noexcept { return recorder_ != nullptr; }
    /// What is going on, or how the last recording ended.
    [[nodiscard]] const std::string& status() const noexcept { return status_; }

    /// Into a new file in the working folder.
    void start(VkExtent2D size);
    void stop() noexcept;
    /// `fill` starts the download of the picture that is shown from now on.
    void offer(VkExtent2D size, const std::function<void(Download&)>& fill);
    void look_after();

private:
    using Clock = std::chrono::steady_clock;

    [[nodiscard]] std::uint64_t frames_due() const noexcept;
    /// Waits for the encoder, and tells how it went.
    void conclude();

    interop::Gpu& gpu_;
    std::string path_;
    std::string status_;
    std::unique_ptr<Recorder> recorder_;
    bool is_stopping_ = false;
    Clock::time_point started_;
    std::uint64_t frames_put_ = 0;
    /// It is written once it is known how long it was shown.
    std::shared_ptr<Download> showing_;
};

} // namespace transom::present
