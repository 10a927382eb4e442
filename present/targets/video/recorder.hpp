// Feeds a recording's pictures to its Encoder, on a thread of its own.
//
// Three readback buffers go round. The caller takes a free one, has a picture copied into it, and
// puts it in the queue. The thread, "transom-encode", writes it out and frees it again. So an
// encoder that is behind shows as a lack of free buffers, for which the caller can wait (`take`) or
// skip a picture (`try_take`).
//
// The encoder is made on that thread too, as trying ffmpeg takes a while. Any failure ends the
// thread, and is thrown by the next call that can throw, or else logged by `close`.
#pragma once

#include "present/targets/video/encoder.hpp"

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

namespace transom::present {

/// Thread-safe.
class Recorder {
public:
    /// Is told the CPU time that went into each picture, and how many frames that made.
    using CostCallback = std::function<void(Seconds, std::uint64_t frames)>;

    /// Is called 20 times a second during a wait, with no lock held. It may throw to end the wait,
    /// and the recording goes on.
    using KeepWaiting = std::function<void()>;

    /// Throws what `check_recording` does. It does not wait for the encoder to be made.
    Recorder(interop::VulkanDevice& gpu, const std::string& path, VkExtent2D size,
             const RecordOptions& options, CostCallback report_cost);
    Recorder(const Recorder&) = delete;
    Recorder& operator=(const Recorder&) = delete;
    /// Calls `close`.
    ~Recorder();

    [[nodiscard]] VkExtent2D size() const noexcept { return size_; }

    /// Waits until the encoder has been made, and throws if it cannot be.
    void await_start(const KeepWaiting& keep_waiting);

    /// A free readback, or null if there is none. Throws the encoder's failure.
    std::shared_ptr<ImageReadback> try_take();
    /// The same after waiting for one. Null only once the recording is done.
    std::shared_ptr<ImageReadback> take(const KeepWaiting& keep_waiting);
    /// Queues a readback to be written so many times, which may be none.
    void put(std::shared_ptr<ImageReadback> readback, std::uint64_t times);

    /// Nothing more will be put.
    void end() noexcept;
    [[nodiscard]] bool is_done() const;
    /// Ends, waits, and throws the encoder's failure.
    void finish(const KeepWaiting& keep_waiting);
    /// Ends and waits, but soon gives up an ffmpeg that has stopped working. A failure that has not
    /// been thrown is logged.
    void close() noexcept;
    /// The encoder's failure, once it is done. Empty if there was none.
    [[nodiscard]] std::string failure() const;

private:
    template <class Condition>
    void await(const KeepWaiting& keep_waiting, Condition is_met);
    /// Call it with the mutex held.
    void throw_failure();
    void log_warning() noexcept;
    void run(const EncoderRequest& request) noexcept;
    void encode_queue(Encoder& encoder);

    const VkExtent2D size_;
    const CostCallback report_cost_;
    std::vector<std::shared_ptr<ImageReadback>> free_;
    std::atomic<bool> is_hurried_ = false;

    mutable std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<std::pair<std::shared_ptr<ImageReadback>, std::uint64_t>> queue_;
    bool has_started_ = false;
    bool ending_ = false;
    bool done_ = false;
    std::string failure_;
    bool has_reported_failure_ = false;
    std::string warning_;
    std::thread thread_;
};

} // namespace transom::present
