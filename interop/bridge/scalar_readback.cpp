#include "interop/bridge/scalar_readback.hpp"

#include "base/thread.hpp"
#include "interop/bridge/bridge_state.hpp"
#include "interop/bridge/portable_event.hpp"

#include <array>

namespace transom::interop {

struct ScalarReadback::Ring {
    static constexpr std::size_t size = 512;

    struct Entry {
        std::unique_ptr<compute::Event> event;
        Receiver receiver;
    };
    /// Drivers lock whole pages.
    struct alignas(4096) Page {
        std::array<std::uint64_t, size> bits = {};
    };

    explicit Ring(compute::Device& device)
        : pinned(device.pin(page.get(), sizeof(Page))), events(device) {}

    const std::unique_ptr<Page> page = std::make_unique<Page>();
    const std::unique_ptr<compute::Object> pinned;
    PortableEvents events;
    std::array<Entry, size> entries;
};

ScalarReadback::ScalarReadback(BridgeState& bridge) noexcept : bridge_(bridge) {}

ScalarReadback::~ScalarReadback() {
    stop();
}

void ScalarReadback::stop() noexcept {
    if (thread_.joinable()) {
        {
            const std::scoped_lock lock(mutex_);
            stopping_ = true;
        }
        changed_.notify_all();
        thread_.join();
    }
    ring_.reset();
}

bool ScalarReadback::has_room() const noexcept {
    // In this order, so that the difference cannot be negative.
    const std::uint64_t finished = finished_;
    return enqueued_ - finished < Ring::size;
}

void ScalarReadback::fetch(compute::StreamHandle stream, const void* source, std::size_t bytes,
                           Receiver receiver) {
    std::unique_lock<std::mutex> order;
    // The wait can call the user's code, so it must not hold up another thread's fetch.
    while (!order || !has_room()) {
        order = {};
        wait([this] { return has_room(); }, true);
        order = std::unique_lock(enqueue_mutex_);
    }
    const std::size_t index = enqueued_ % Ring::size;
    bridge_.call_driver([&] {
        if (!thread_.joinable()) {
            ring_ = std::make_unique<Ring>(bridge_.device());
            thread_ = base::start_thread("transom-fetch", [this] { run(); });
        }
        std::unique_ptr<compute::Event>& event = ring_->entries[index].event;
        if (!event) {
            event = ring_->events.make_event();
        }
        ring_->page->bits[index] = 0;
        bridge_.device().enqueue_copy(stream, &ring_->page->bits[index], source, bytes);
        event->record(stream);
    });
    ring_->entries[index].receiver = std::move(receiver);
    const std::scoped_lock lock(mutex_);
    ++enqueued_;
    changed_.notify_all();
}

void ScalarReadback::await(std::uint64_t fetches) {
    wait([&] { return finished_ >= fetches; }, false);
}

void ScalarReadback::drain() noexcept {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&, fetches = enqueued()] { return finished_ >= fetches; });
}

/// The bridge does not signal `changed_`, so this looks for its fatal error once a period.
void ScalarReadback::wait(const std::function<bool()>& done, bool is_counted) {
    while (!done() && !bridge_.errors().has_failed()) {
        const auto start = BridgeState::Clock::now();
        std::unique_lock lock(mutex_);
        const bool is_done = changed_.wait_for(lock, BridgeState::callback_period, done);
        if (is_counted) {
            seconds_waited_ = seconds_waited_ + Seconds(BridgeState::Clock::now() - start).count();
        }
        lock.unlock();
        if (!is_done && !bridge_.errors().has_failed()) {
            bridge_.keep_waiting();
        }
    }
    // Last, since a fetch that fails sets the error and then counts as finished.
    bridge_.errors().check();
}

void ScalarReadback::run() {
    bridge_.device().adopt_thread();
    std::unique_lock lock(mutex_);
    while (true) {
        changed_.wait(lock, [&] { return stopping_ || finished_ < enqueued_; });
        if (finished_ == enqueued_) {
            return;
        }
        const std::size_t index = finished_ % Ring::size;
        lock.unlock();
        try {
            const Receiver receiver = std::move(ring_->entries[index].receiver);
            ring_->entries[index].event->synchronize();
            receiver(ring_->page->bits[index]);
        } catch (const Error& error) {
            bridge_.fail(error);
        } catch (const std::bad_alloc&) { // NOLINT(bugprone-empty-catch): a plot misses one number
        }
        lock.lock();
        ++finished_;
        changed_.notify_all();
    }
}

} // namespace transom::interop
