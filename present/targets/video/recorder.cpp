#include "present/targets/video/recorder.hpp"

#include "base/log.hpp"
#include "base/thread.hpp"

namespace transom::present {

Recorder::Recorder(interop::VulkanDevice& gpu, const std::string& path, VkExtent2D size,
                   const RecordOptions& options, CostCallback report_cost)
    : size_(size), report_cost_(std::move(report_cost)),
      free_{std::make_shared<ImageReadback>(gpu), std::make_shared<ImageReadback>(gpu),
            std::make_shared<ImageReadback>(gpu)} {
    check_recording(path, options);
    thread_ = base::start_thread(
        "transom-encode",
        [this, request = EncoderRequest{path, size, options, is_hurried_}] { run(request); });
}

Recorder::~Recorder() {
    close();
    thread_.join();
}

template <class Condition>
void Recorder::await(const KeepWaiting& keep_waiting, Condition is_met) {
    std::unique_lock lock(mutex_);
    while (!changed_.wait_for(lock, std::chrono::milliseconds(50), is_met)) {
        lock.unlock();
        keep_waiting();
        lock.lock();
    }
}

void Recorder::throw_failure() {
    if (!failure_.empty()) {
        has_reported_failure_ = true;
        throw Error(failure_);
    }
}

void Recorder::await_start(const KeepWaiting& keep_waiting) {
    try {
        await(keep_waiting, [&] { return has_started_ || done_; });
    } catch (...) {
        // The caller gets no recording, so `close` need not log that it has no frames.
        const std::scoped_lock lock(mutex_);
        has_reported_failure_ = true;
        throw;
    }
    const std::scoped_lock lock(mutex_);
    throw_failure();
}

std::shared_ptr<ImageReadback> Recorder::take(const KeepWaiting& keep_waiting) {
    await(keep_waiting, [&] { return !free_.empty() || done_; });
    return try_take();
}

std::shared_ptr<ImageReadback> Recorder::try_take() {
    const std::scoped_lock lock(mutex_);
    throw_failure();
    if (free_.empty()) {
        return nullptr;
    }
    std::shared_ptr<ImageReadback> readback = std::move(free_.back());
    free_.pop_back();
    return readback;
}

void Recorder::put(std::shared_ptr<ImageReadback> readback, std::uint64_t times) {
    const std::scoped_lock lock(mutex_);
    queue_.emplace_back(std::move(readback), times);
    changed_.notify_all();
}

void Recorder::end() noexcept {
    const std::scoped_lock lock(mutex_);
    ending_ = true;
    changed_.notify_all();
}

bool Recorder::is_done() const {
    const std::scoped_lock lock(mutex_);
    return done_;
}

void Recorder::finish(const KeepWaiting& keep_waiting) {
    end();
    await(keep_waiting, [&] { return done_; });
    log_warning();
    const std::scoped_lock lock(mutex_);
    throw_failure();
}

void Recorder::close() noexcept {
    is_hurried_ = true;
    end();
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return done_; });
    const bool is_unreported = !failure_.empty() && !std::exchange(has_reported_failure_, true);
    lock.unlock();
    log_warning();
    if (is_unreported) {
        base::log(LogLevel::error, failure_);
    }
}

std::string Recorder::failure() const {
    const std::scoped_lock lock(mutex_);
    return failure_;
}

void Recorder::log_warning() noexcept {
    std::unique_lock lock(mutex_);
    const std::string warning = std::exchange(warning_, {});
    lock.unlock();
    if (!warning.empty()) {
        base::log(LogLevel::warning, warning);
    }
}

void Recorder::encode_queue(Encoder& encoder) {
    Seconds counted = {};
    std::unique_lock lock(mutex_);
    has_started_ = true;
    changed_.notify_all();
    while (changed_.wait(lock, [&] { return ending_ || !queue_.empty(); }), !queue_.empty()) {
        auto [readback, times] = std::move(queue_.front());
        queue_.pop_front();
        lock.unlock();
        for (std::uint64_t frame = 0; frame < times; ++frame) {
            encoder.write(*readback);
        }
        const Seconds total = std::max(
            base::read_clock(CLOCK_THREAD_CPUTIME_ID) + encoder.subprocess_time(), counted);
        report_cost_(total - std::exchange(counted, total), times);
        lock.lock();
        free_.push_back(std::move(readback));
        changed_.notify_all();
    }
}

void Recorder::run(const EncoderRequest& request) noexcept {
    std::string failure;
    std::string warning;
    try {
        std::unique_ptr<Encoder> encoder;
        try {
            encoder = make_encoder(request);
            encode_queue(*encoder);
            encoder->finish();
        } catch (const Error& error) {
            failure = error.what();
        } catch (const std::bad_alloc&) {
            failure = recording_error(request.path, "there is no memory; ask for a smaller picture")
                          .what();
        } catch (const std::exception& error) {
            failure = recording_error(request.path, error.what()).what();
        }
        warning = encoder ? encoder->warning() : "";
    } catch (const std::bad_alloc&) {
        failure = "out of memory"; // This is short enough to need no allocation.
    }
    const std::scoped_lock lock(mutex_);
    failure_ = std::move(failure);
    warning_ = std::move(warning);
    done_ = true;
    changed_.notify_all();
}

} // namespace transom::present
