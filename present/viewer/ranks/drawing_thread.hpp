#pragma once

#include "present/viewer/ranks/joint_drawer.hpp"

#include <thread>

namespace transom::present {

/// The thread on which a rank draws its part of joint pictures, with a subscription of its own that
/// is active only meanwhile. The thread that steps calls all of this.
class DrawingThread {
public:
    DrawingThread(const interop::Subscription& beside, PictureChannel& channel);
    DrawingThread(const DrawingThread&) = delete;
    DrawingThread& operator=(const DrawingThread&) = delete;
    /// It must not be busy, unless the channel has been broken off.
    ~DrawingThread();

    /// Pins the last published frame, and returns its number. It must not be busy.
    std::uint64_t pin();
    void start(JointDrawer::Task task);
    [[nodiscard]] bool is_busy() const noexcept { return is_busy_; }
    /// That of the last picture, once.
    std::optional<JointDrawer::Outcome> take_outcome();

    /// Has it let go of the layers that are not among these.
    void keep_only(Layers layers);
    /// From now on it does none of its own work, and so waits for nothing but the other ranks.
    /// Any thread may call this one.
    void cancel() noexcept;

private:
    void run();
    JointDrawer::Outcome draw(const JointDrawer::Task& task);

    PictureChannel& channel_;
    std::atomic<bool> is_cancelled_ = false;
    std::atomic<bool> is_busy_ = false;
    interop::Subscription subscription_;
    JointDrawer drawer_;

    std::mutex mutex_;
    std::condition_variable changed_;
    std::optional<JointDrawer::Task> task_;
    std::optional<Layers> kept_;
    std::optional<JointDrawer::Outcome> outcome_;
    bool has_drawn_ = false;
    bool is_stopping_ = false;
    std::thread thread_;
};

} // namespace transom::present
