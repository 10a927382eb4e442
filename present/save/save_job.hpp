#pragma once

#include "interop/api/held_frame.hpp"

#include <atomic>
#include <future>
#include <thread>

namespace transom::present {

/// Saves a frame to a folder, on a thread of its own.
class SaveJob {
public:
    /// `done` is called on that thread, after `is_done` has become true.
    SaveJob(std::unique_ptr<interop::HeldFrame> frame, const std::string& folder,
            std::function<void()> done = nullptr);
    SaveJob(const SaveJob&) = delete;
    SaveJob& operator=(const SaveJob&) = delete;
    /// Cancels an unfinished save, which leaves no file, and joins the thread.
    ~SaveJob();

    [[nodiscard]] bool is_done(std::chrono::milliseconds timeout = {}) const;
    /// Waits for the save, and throws if it failed. Call it at most once.
    void finish();

private:
    std::atomic<bool> is_cancelled_ = false;
    std::future<void> outcome_;
    std::thread thread_;
};

} // namespace transom::present
