#include "present/viewer/ranks/drawing_thread.hpp"

#include "base/thread.hpp"

namespace transom::present {

DrawingThread::DrawingThread(const interop::Subscription& beside, PictureChannel& channel)
    : channel_(channel), subscription_(beside, true),
      drawer_(channel, subscription_, is_cancelled_) {
    subscription_.set_active(false);
    thread_ = base::start_thread("transom-part", [this] { run(); });
}

DrawingThread::~DrawingThread() {
    cancel();
    {
        const std::scoped_lock lock(mutex_);
        is_stopping_ = true;
        changed_.notify_all();
    }
    thread_.join();
}

std::uint64_t DrawingThread::pin() {
    // Under `lockstep` the program waits meanwhile. It must never have to wait for a lease, which
    // comes only after a collective.
    return subscription_.pacing() == Pacing::lockstep ? subscription_.last_published()
                                                      : subscription_.pin_last();
}

void DrawingThread::start(JointDrawer::Task task) {
    const std::scoped_lock lock(mutex_);
    is_busy_ = has_drawn_ = true;
    task_ = std::move(task);
    kept_.reset();
    changed_.notify_all();
}

std::optional<JointDrawer::Outcome> DrawingThread::take_outcome() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(outcome_, std::nullopt);
}

void DrawingThread::keep_only(Layers layers) {
    const std::scoped_lock lock(mutex_);
    if (has_drawn_) {
        kept_ = std::move(layers);
        changed_.notify_all();
    }
}

void DrawingThread::cancel() noexcept {
    // The program goes on stepping, and `lockstep` must not hold it up for a picture that waits for
    // the program's own calls.
    if (!is_cancelled_.exchange(true)) {
        channel_.call_in_wait([this] { subscription_.set_active(false); });
    }
}

JointDrawer::Outcome DrawingThread::draw(const JointDrawer::Task& task) {
    JointDrawer::Outcome outcome;
    try {
        outcome = drawer_.draw(task);
    } catch (const PictureChannel::Broken&) {
        outcome.answer = Error("there is no picture, as the other ranks cannot be reached");
    } catch (const std::exception& error) {
        outcome.has_dropped_out = true;
        outcome.answer = outcome.failure.emplace(error.what());
    }
    subscription_.set_active(false);
    try {
        // That gives the frame's slots back.
        std::ignore = subscription_.poll();
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): the next step sees the bridge's error
    }
    if (const Commission& commission = task.commission; commission.seat) {
        commission.seat->deliver(commission.use, outcome.answer);
    }
    return outcome;
}

void DrawingThread::run() {
    std::unique_lock lock(mutex_);
    while (true) {
        changed_.wait(lock, [&] { return is_stopping_ || task_ || kept_; });
        if (std::optional<JointDrawer::Task> task = std::exchange(task_, std::nullopt)) {
            lock.unlock();
            JointDrawer::Outcome outcome = draw(*task);
            task.reset();
            lock.lock();
            outcome_ = std::move(outcome);
            is_busy_ = false;
            channel_.wake();
        } else if (std::optional<Layers> kept = std::exchange(kept_, std::nullopt)) {
            lock.unlock();
            drawer_.keep_only(*kept);
            kept.reset();
            lock.lock();
        } else {
            return;
        }
    }
}

} // namespace transom::present
