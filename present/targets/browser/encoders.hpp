#pragma once

#include "present/render/cost_meter.hpp"
#include "present/render/image_readback.hpp"
#include "present/targets/browser/quality.hpp"

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace transom::present {

/// Makes a JPEG of each picture that differs from the last, and a PNG of one that has stayed a
/// while after the budget would have paid for the next. Each has a thread, so that a slow PNG holds
/// up no new picture. A JPEG is made straight from the readback, while the next picture is drawn
/// into another. Thread-safe.
class Encoders {
public:
    struct Listener {
        /// A file, never of an older picture than the one before.
        std::function<void(std::string file)> encoded;
        /// It has become ready for another picture.
        std::function<void()> ready;
        /// How large a JPEG should be at most.
        std::function<std::size_t()> allowed_bytes;
    };

    Encoders(interop::VulkanDevice& gpu, CostMeter& costs, Listener listener);
    Encoders(const Encoders&) = delete;
    Encoders& operator=(const Encoders&) = delete;
    ~Encoders();

    [[nodiscard]] bool is_ready();
    /// Once it is ready, and from one thread: record a copy into the readback, and then call
    /// `encode`.
    [[nodiscard]] ImageReadback& readback();
    void encode();
    /// Drops the last picture, so that the next counts as new and nothing more is made of this one.
    void forget();

private:
    using Clock = std::chrono::steady_clock;
    using Lock = std::unique_lock<std::mutex>;

    void deliver(Lock& lock, std::string file);
    std::string fitted_jpeg(const ImageReadback& picture);
    void make_jpegs();
    void make_pngs();
    void stop() noexcept;

    interop::VulkanDevice& gpu_;
    CostMeter& costs_;
    Listener listener_;
    /// Only the JPEGs' thread uses it.
    QualityChooser chooser_;

    std::mutex mutex_;
    std::condition_variable changed_;
    /// One is free while nothing else points to it. Those pointers change only under the mutex.
    std::vector<std::shared_ptr<ImageReadback>> readbacks_;
    std::shared_ptr<ImageReadback> next_;
    bool has_next_ = false;
    bool stopping_ = false;
    std::shared_ptr<const ImageReadback> last_;
    /// When to make a PNG of `last_`, if it has none yet.
    std::optional<Clock::time_point> png_due_;
    std::array<std::thread, 2> threads_;
};

} // namespace transom::present
