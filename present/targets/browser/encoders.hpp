#pragma once

#include "present/render/cost_meter.hpp"
#include "present/render/image_readback.hpp"

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace transom::present {

/// Makes a JPEG of each picture that differs from the last, and a PNG of one that has stayed a
/// while after the budget would have paid for the next. Each has a thread, so that a slow PNG holds
/// up no new picture. Thread-safe.
class Encoders {
public:
    struct Listener {
        /// A file, never of an older picture than the one before.
        std::function<void(std::string file)> encoded;
        /// It has become ready for another picture.
        std::function<void()> ready;
    };

    Encoders(interop::VulkanDevice& gpu, CostMeter& costs, Listener listener);
    Encoders(const Encoders&) = delete;
    Encoders& operator=(const Encoders&) = delete;
    ~Encoders();

    [[nodiscard]] bool is_ready();
    /// Once it is ready, and from one thread: record a copy into the readback, and then call
    /// `encode`.
    [[nodiscard]] ImageReadback& readback() noexcept { return readback_; }
    void encode();
    /// Drops the last picture, so that the next counts as new and nothing more is made of this one.
    void forget();

private:
    using Clock = std::chrono::steady_clock;
    using Lock = std::unique_lock<std::mutex>;

    void deliver(Lock& lock, std::string file);
    void make_jpegs();
    void make_pngs();
    void stop() noexcept;

    CostMeter& costs_;
    Listener listener_;
    ImageReadback readback_;

    std::mutex mutex_;
    std::condition_variable changed_;
    bool is_reading_back_ = false;
    bool stopping_ = false;
    std::shared_ptr<const Picture> last_;
    /// When to make a PNG of `last_`, if it has none yet.
    std::optional<Clock::time_point> png_due_;
    std::array<std::thread, 2> threads_;
};

} // namespace transom::present
