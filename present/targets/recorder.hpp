#pragma once

#include "present/targets/encoder.hpp"

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

namespace transom::present {

/// Three downloads that go round between whoever fills them and a thread that encodes them.
/// Thread-safe.
class Recorder {
public:
    /// Is told the CPU time that went into each download, and how many frames that made.
    using Spent = std::function<void(interop::Seconds, std::uint64_t frames)>;

    Recorder(interop::Gpu& gpu, const std::string& path, VkExtent2D size,
             const RecordOptions& options, Spent spent);
    Recorder(const Recorder&) = delete;
    Recorder& operator=(const Recorder&) = delete;
    /// Waits for the file to be closed.
    ~Recorder();

    [[nodiscard]] VkExtent2D size() const noexcept { return size_; }

    /// A free download; without `waits`, null if there is none. Throws the encoder's failure.
    std::shared_ptr<Download> take(bool waits);
    /// Queues it to be written so many times, which may be none.
    void put(std::shared_ptr<Download> download, std::uint64_t times);

    /// Nothing more will be put.
    void end() noexcept;
    [[nodiscard]] bool is_done() const;
    /// Ends, waits, and throws the encoder's failure.
    void finish();

private:
    void run() noexcept;

    const VkExtent2D size_;
    const Spent spent_;
    std::vector<std::shared_ptr<Download>> free_;
    std::unique_ptr<Encoder> encoder_;

    mutable std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<std::pair<std::shared_ptr<Download>, std::uint64_t>> queue_;
    bool ending_ = false;
    bool done_ = false;
    std::string failure_;
    std::thread thread_;
};

} // namespace transom::present
