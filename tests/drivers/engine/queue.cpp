// A stream's thread, and the order in which work runs.
#include "drivers/engine/state.hpp"

#include <algorithm>
#include <random>

namespace rig::engine {
namespace {

void pause(std::minstd_rand& random) {
    if (const auto longest = core::current()->max_delay.count(); longest > 0) {
        std::uniform_int_distribution<std::int64_t> length(0, longest);
        std::this_thread::sleep_for(std::chrono::microseconds(length(random)));
    }
    if (core::current()->is_vulkans_turn) {
        core::hold(&Settings::is_vulkans_turn, core::Clock::now() + std::chrono::seconds(10));
    }
}

void run_next(std::unique_lock<std::mutex>& lock, Stream& stream, std::minstd_rand& random) {
    // Appending to a deque leaves references to its elements valid.
    Work& work = stream.queue.front();
    state().progress.wait(lock, [&] { return std::ranges::all_of(work.after, reached); });
    if (!stream.device->faulted) {
        lock.unlock();
        pause(random);
        lock.lock();
    }
    const bool skipped = (stream.device->faulted && !work.even_after_error) ||
                         std::ranges::any_of(work.uses, &Object::destroyed);
    lock.unlock();
    if (work.run && !skipped) {
        work.run();
    }
    work.run = nullptr; // Outside the lock, since its captures' destructors may take locks.
    lock.lock();
    for (const auto& object : work.uses) {
        --object->pending;
    }
    stream.queue.pop_front();
    ++stream.finished;
    state().progress.notify_all();
}

void serve(const std::shared_ptr<Stream>& stream, std::uint64_t index) {
    this_thread().runs_stream = true;
    std::optional<std::uint64_t> seed;
    std::minstd_rand random(1); // NOLINT(cert-msc*): repeatable on purpose
    std::unique_lock lock(state().mutex);
    for (;;) {
        stream->wake.wait(lock, [&] { return stream->destroyed || !stream->queue.empty(); });
        if (stream->queue.empty()) {
            break;
        }
        if (const std::uint64_t wanted = core::current()->seed; seed != wanted) {
            seed = wanted;
            random.seed(wanted * 7919 + index);
        }
        run_next(lock, *stream, random);
    }
    std::erase(stream->device->streams, stream);
}

} // namespace

std::shared_ptr<Stream> start_stream(Device& device, bool blocking) {
    auto stream = std::make_shared<Stream>();
    stream->device = &device;
    stream->blocking = blocking;
    stream->id = ++state().last_stream_id;
    stream->worker = std::thread(serve, stream, device.streams.size());
    device.streams.push_back(stream);
    return stream;
}

void stop_stream(std::unique_lock<std::mutex>& lock, const std::shared_ptr<Stream>& stream) {
    stream->destroyed = true;
    stream->capture = CaptureStatus::none;
    stream->wake.notify_one();
    if (!stream->queue.empty()) {
        stream->worker.detach();
        return;
    }
    // Joined where possible, so that a test which counts threads sees it gone.
    lock.unlock();
    stream->worker.join();
    lock.lock();
}

bool reached(const Point& point) {
    return !point.stream || point.stream->finished >= point.count;
}

std::vector<Point> all_work(const Device& device) {
    std::vector<Point> points;
    for (const auto& stream : device.streams) {
        if (!stream->queue.empty()) {
            points.push_back({stream, stream->enqueued});
        }
    }
    return points;
}

std::vector<Point> work_before(const std::shared_ptr<Stream>& stream) {
    const auto& legacy = stream->device->legacy_stream;
    auto points = all_work(*stream->device);
    std::erase_if(points, [&](const Point& point) {
        return point.stream != stream && !(stream == legacy && point.stream->blocking) &&
               !(point.stream == legacy && stream->blocking);
    });
    return points;
}

Point submit(Call& call, const std::shared_ptr<Stream>& stream, Work work) {
    if (stream->capture != CaptureStatus::none) {
        return {}; // It would go into the graph, which the stand-ins never launch.
    }
    const std::size_t capacity = std::max<std::size_t>(core::current()->launch_queue, 1);
    state().progress.wait(call.lock, [&] { return stream->queue.size() < capacity; });
    require(call, !stream->destroyed, "the stream has been destroyed", Status::invalid_handle);
    if (stream->device->faulted && work.cancel) {
        work.cancel();
    }
    for (Point& point : work_before(stream)) {
        work.after.push_back(std::move(point));
    }
    for (const auto& object : work.uses) {
        ++object->pending;
    }
    stream->queue.push_back(std::move(work));
    stream->wake.notify_one();
    return {stream, ++stream->enqueued};
}

} // namespace rig::engine
