#include "present/targets/browser/encoders.hpp"

#include "interop/thread.hpp"
#include "present/targets/browser/jpeg.hpp"
#include "present/targets/png.hpp"

#include <cstdio>

namespace transom::present {
namespace {

constexpr std::chrono::milliseconds resting_time{200};

/// A picture that cannot be made is lost, and the next may be luckier. The display finds out for
/// itself about a lost device.
template <class Make>
auto or_nothing(Make make) -> decltype(make()) {
    try {
        return make();
    } catch (const std::exception& error) {
        std::fprintf(stderr, "transom: the page has missed a picture: %s\n", error.what());
        return {};
    }
}

} // namespace

Encoders::Encoders(interop::Gpu& gpu, CostMeter& costs, Listener listener)
    : costs_(costs), listener_(std::move(listener)), download_(gpu) {
    load_jpeg();
    try {
        threads_[0] = interop::start_thread("transom-jpeg", [this] { make_jpegs(); });
        threads_[1] = interop::start_thread("transom-png", [this] { make_pngs(); });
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
    return !is_downloading_;
}

void Encoders::encode() {
    const Lock lock(mutex_);
    is_downloading_ = true;
    changed_.notify_all();
}

void Encoders::forget() {
    const Lock lock(mutex_);
    last_.reset();
    png_due_.reset();
}

void Encoders::make_jpegs() {
    Lock lock(mutex_);
    while (changed_.wait(lock, [&] { return stopping_ || is_downloading_; }), !stopping_) {
        lock.unlock();
        CostMeter::Work work(costs_);
        const auto picture =
            or_nothing([&] { return std::make_shared<const Picture>(download_.picture()); });
        // The next picture can be drawn while this one is encoded.
        lock.lock();
        is_downloading_ = false;
        const std::shared_ptr<const Picture> before = last_;
        lock.unlock();
        listener_.ready();
        const bool is_new = picture && !(before && before->width == picture->width &&
                                         before->rgba == picture->rgba);
        lock.lock();
        // If the last picture was forgotten meanwhile, its twin has to be encoded after all.
        if (is_new || (picture && !last_)) {
            lock.unlock();
            std::string file = or_nothing([&] { return encode_jpeg(*picture); });
            lock.lock();
            if (!file.empty()) {
                last_ = picture;
                png_due_ = Clock::now() + resting_time;
                changed_.notify_all();
                listener_.encoded(std::move(file));
            }
        }
        work.finish_encoding();
    }
}

void Encoders::make_pngs() {
    Lock lock(mutex_);
    while (!stopping_) {
        if (!png_due_) {
            changed_.wait(lock);
        } else if (const Clock::time_point due = *png_due_; Clock::now() < due) {
            changed_.wait_until(lock, due);
        } else if (Clock::now() < costs_.paid_up_at() + resting_time) {
            // Pictures that the budget keeps apart are not at rest, and a PNG costs far more.
            png_due_ = Clock::now() + resting_time / 4;
        } else {
            png_due_.reset();
            const std::shared_ptr<const Picture> picture = last_;
            lock.unlock();
            CostMeter::Work work(costs_);
            std::string file = or_nothing([&] { return encode_png(*picture); });
            work.finish_encoding();
            lock.lock();
            if (picture == last_ && !file.empty()) {
                listener_.encoded(std::move(file));
            }
        }
    }
}

} // namespace transom::present
