#include "interop/fetcher.hpp"

#include "interop/core.hpp"

namespace transom::interop {

Fetcher::Fetcher(Core& core)
    : core_(core), pinned_(core.device->pin(page_.get(), sizeof(Page))), relay_(*core.device),
      thread_(start_thread("transom-fetch", [this] { run(); })) {}

Fetcher::~Fetcher() {
    {
        const std::scoped_lock lock(core_.mutex);
        stopping_ = true;
    }
    work_.notify_one();
    thread_.join();
}

void Fetcher::fetch(compute::StreamHandle stream, const void* source, std::size_t bytes,
                    Receiver receiver) {
    Core::Lock lock(core_.mutex);
    const auto has_room = [&] { return core_.fetches - core_.stats.values_fetched < room; };
    std::unique_lock<std::mutex> order;
    // The wait can call the user's code, so it must not hold up another thread's turn.
    while (!order || !has_room()) {
        order = {};
        core_.wait_patiently(lock, core_.stats.stream_wait_seconds, has_room);
        lock.unlock();
        order = std::unique_lock(order_);
        lock.lock();
    }
    const std::size_t index = core_.fetches % room;
    lock.unlock();

    Entry& entry = ring_[index];
    page_->bits[index] = 0;
    core_.guard([&] {
        if (!entry.event) {
            entry.event = relay_.make_event();
        }
        core_.device->enqueue_copy(stream, &page_->bits[index], source, bytes);
        entry.event->record(stream);
    });
    entry.receiver = std::move(receiver);
    lock.lock();
    ++core_.fetches;
    work_.notify_one();
}

void Fetcher::run() {
    core_.device->adopt_thread();
    std::uint64_t& fetched = core_.stats.values_fetched;
    Core::Lock lock(core_.mutex);
    while (true) {
        work_.wait(lock, [&] { return stopping_ || fetched < core_.fetches; });
        if (fetched == core_.fetches) {
            return;
        }
        const std::size_t index = fetched % room;
        lock.unlock();
        try {
            const Receiver receiver = std::move(ring_[index].receiver);
            ring_[index].event->synchronize();
            receiver(page_->bits[index]);
        } catch (const Error& error) {
            core_.fail(error);
        }
        lock.lock();
        ++fetched;
        core_.changed.notify_all();
    }
}

} // namespace transom::interop
