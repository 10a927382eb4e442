#include "present/targets/recorder.hpp"

#include "interop/thread.hpp"

namespace transom::present {

Recorder::Recorder(interop::Gpu& gpu, const std::string& path, VkExtent2D size,
                   const RecordOptions& options, Spent spent)
    : size_(size), spent_(std::move(spent)),
      free_{std::make_shared<Download>(gpu), std::make_shared<Download>(gpu),
            std::make_shared<Download>(gpu)},
      encoder_(make_encoder(path, size, options)),
      thread_(interop::start_thread("transom-encode", [this] { run(); })) {}

Recorder::~Recorder() {
    end();
    thread_.join();
}

std::shared_ptr<Download> Recorder::take(bool waits) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !waits || !free_.empty() || done_; });
    if (!failure_.empty()) {
        throw Error(failure_);
    }
    if (free_.empty()) {
        return nullptr;
    }
    std::shared_ptr<Download> download = std::move(free_.back());
    free_.pop_back();
    return download;
}

void Recorder::put(std::shared_ptr<Download> download, std::uint64_t times) {
    const std::scoped_lock lock(mutex_);
    queue_.emplace_back(std::move(download), times);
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

void Recorder::finish() {
    end();
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return done_; });
    if (!failure_.empty()) {
        throw Error(failure_);
    }
}

void Recorder::run() noexcept {
    std::string failure;
    interop::Seconds counted = {};
    try {
        while (true) {
            std::unique_lock lock(mutex_);
            changed_.wait(lock, [&] { return ending_ || !queue_.empty(); });
            if (queue_.empty()) {
                break;
            }
            auto [download, times] = std::move(queue_.front());
            queue_.pop_front();
            lock.unlock();
            for (std::uint64_t frame = 0; frame < times; ++frame) {
                encoder_->write(*download);
            }
            const interop::Seconds total = std::max(
                interop::read_clock(CLOCK_THREAD_CPUTIME_ID) + encoder_->helpers_time(), counted);
            spent_(total - std::exchange(counted, total), times);
            lock.lock();
            free_.push_back(std::move(download));
            changed_.notify_all();
        }
        encoder_->finish();
    } catch (const std::exception& error) {
        failure = error.what();
    }
    encoder_.reset();
    const std::scoped_lock lock(mutex_);
    failure_ = std::move(failure);
    done_ = true;
    changed_.notify_all();
}

} // namespace transom::present
