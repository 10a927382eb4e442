#include "present/targets/browser/encoders.hpp"

#include "base/log.hpp"
#include "base/thread.hpp"
#include "present/targets/browser/jpeg.hpp"
#include "present/targets/png.hpp"

#include <algorithm>
#include <cstring>

namespace transom::present {
namespace {

constexpr std::chrono::milliseconds png_delay{200};

void log_missed_picture(const std::exception& error) noexcept {
    try {
        base::log(LogLevel::warning, std::string("the page has missed a picture: ") + error.what());
    } catch (const std::bad_alloc&) { // NOLINT(bugprone-empty-catch): no memory for the message
    }
}

/// Logs what `make` throws, and returns an empty result: the page only misses one picture. The
/// render loop notices a lost device by itself.
template <class Make>
auto or_log(Make make) -> decltype(make()) {
    try {
        return make();
    } catch (const std::exception& error) {
        log_missed_picture(error);
        return {};
    }
}

bool are_alike(const ImageReadback& one, const ImageReadback& other) noexcept {
    return one.extent().width == other.extent().width &&
           one.extent().height == other.extent().height &&
           std::memcmp(one.bytes().data(), other.bytes().data(), one.bytes().size()) == 0;
}

} // namespace

Encoders::Encoders(interop::VulkanDevice& gpu, CostMeter& costs, Listener listener)
    : gpu_(gpu), costs_(costs), listener_(std::move(listener)) {
    load_jpeg();
    try {
        threads_[0] = base::start_thread("transom-jpeg", [this] { make_jpegs(); });
        threads_[1] = base::start_thread("transom-png", [this] { make_pngs(); });
    } catch (const Error&) {
        stop();
        throw;
    }
}

Encoders::~Encoders() {
    stop();
}

void Encoders::stop() noexcept {
    Lock lock(mutex_);
    stopping_ = true;
    lock.unlock();
    changed_.notify_all();
    for (std::thread& thread : threads_) {
        if (thread.joinable()) {
            thread.join();
        }
    }
}

bool Encoders::is_ready() {
    const Lock lock(mutex_);
    return !has_next_;
}

ImageReadback& Encoders::readback() {
    const Lock lock(mutex_);
    if (!next_) {
        const auto free = std::ranges::find_if(
            readbacks_, [](const auto& each) { return each.use_count() == 1; });
        next_ = free != readbacks_.end()
                    ? *free
                    : readbacks_.emplace_back(std::make_shared<ImageReadback>(gpu_));
    }
    return *next_;
}

void Encoders::encode() {
    const Lock lock(mutex_);
    has_next_ = true;
    changed_.notify_all();
}

void Encoders::forget() {
    const Lock lock(mutex_);
    last_.reset();
    png_due_.reset();
}

void Encoders::deliver(Lock& lock, std::string file) {
    try {
        listener_.encoded(std::move(file));
    } catch (const std::exception& error) {
        lock.unlock();
        log_missed_picture(error);
        lock.lock();
    }
}

std::string Encoders::fitted_jpeg(const ImageReadback& picture) {
    const std::size_t allowed = listener_.allowed_bytes();
    const JpegQuality* tried = &chooser_.quality();
    std::string file = encode_jpeg(picture, *tried);
    chooser_.follow(file.size(), allowed);
    // Encoding again is quicker than sending far too much.
    if (file.size() / 2 > allowed && tried != &chooser_.quality()) {
        file = encode_jpeg(picture, chooser_.quality());
        chooser_.follow(file.size(), allowed);
    }
    return file;
}

void Encoders::make_jpegs() {
    Lock lock(mutex_);
    while (changed_.wait(lock, [&] { return stopping_ || has_next_; }), !stopping_) {
        const std::shared_ptr<const ImageReadback> picture = std::move(next_);
        const std::shared_ptr<const ImageReadback> before = last_;
        has_next_ = false;
        lock.unlock();
        CostMeter::Work work(costs_);
        listener_.ready();
        const bool is_new = !before || !are_alike(*before, *picture);
        lock.lock();
        // If the last picture was forgotten meanwhile, an identical one must be encoded again.
        if (is_new || !last_) {
            lock.unlock();
            std::string file = or_log([&] { return fitted_jpeg(*picture); });
            lock.lock();
            if (!file.empty()) {
                last_ = picture;
                png_due_ = Clock::now() + png_delay;
                changed_.notify_all();
                deliver(lock, std::move(file));
            }
        }
        work.finish_encoding();
    }
}

void Encoders::make_pngs() {
    try {
        load_png();
    } catch (const Error& error) {
        base::log(LogLevel::warning,
                  std::string("the page gets only JPEG pictures, which are lossy: ") +
                      error.what());
        return;
    }
    Lock lock(mutex_);
    while (!stopping_) {
        if (!png_due_) {
            changed_.wait(lock);
        } else if (const Clock::time_point due = *png_due_; Clock::now() < due) {
            changed_.wait_until(lock, due);
        } else if (Clock::now() < costs_.paid_up_at() + png_delay) {
            // The picture has stayed only because the budget delays the next, so a PNG would be
            // wasted.
            png_due_ = Clock::now() + png_delay / 4;
        } else {
            png_due_.reset();
            const std::shared_ptr<const ImageReadback> picture = last_;
            lock.unlock();
            CostMeter::Work work(costs_);
            std::string file = or_log([&] { return encode_png(picture->picture()); });
            work.finish_encoding();
            lock.lock();
            if (picture == last_ && !file.empty()) {
                deliver(lock, std::move(file));
            }
        }
    }
}

} // namespace transom::present
