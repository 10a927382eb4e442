#pragma once

#include "present/render/cost_meter.hpp"
#include "present/targets/target.hpp"
#include "present/targets/video/recorder.hpp"

namespace transom::present {

/// The control panel's record button: what the window shows, in real time. It waits for nothing,
/// and skips pictures while the encoder is behind.
class LiveRecorder final : public Target {
public:
    /// `changed` is called when the status has.
    LiveRecorder(interop::VulkanDevice& gpu, CostMeter& costs, std::function<void()> changed)
        : gpu_(gpu), costs_(costs), changed_(std::move(changed)) {}
    LiveRecorder(const LiveRecorder&) = delete;
    LiveRecorder& operator=(const LiveRecorder&) = delete;
    ~LiveRecorder() override;

    [[nodiscard]] bool is_recording() const noexcept { return recorder_ && !is_stopping_; }
    /// What is going on, or how the last recording ended.
    [[nodiscard]] const std::string& status() const noexcept { return status_; }

    /// Into a new file in the working folder.
    void start(VkExtent2D size);
    void stop() noexcept;

    Status poll(VkExtent2D picture) override;
    void record(VkCommandBuffer commands, VkImage picture, VkExtent2D size) override;
    void present() override;

private:
    [[nodiscard]] std::uint64_t frames_due() const noexcept;
    /// Waits for the encoder, and tells how it went.
    void collect_result();

    interop::VulkanDevice& gpu_;
    CostMeter& costs_;
    std::function<void()> changed_;
    std::string path_;
    std::string status_;
    std::unique_ptr<Recorder> recorder_;
    bool is_stopping_ = false;
    Clock::time_point started_;
    std::uint64_t frames_put_ = 0;
    /// The picture on the screen. It is queued once it is known how long it was shown.
    std::shared_ptr<ImageReadback> showing_;
    /// The buffer for the next picture, and whether that has been copied into it.
    std::shared_ptr<ImageReadback> next_;
    bool is_recorded_ = false;
};

} // namespace transom::present
