// What handing a frame over costs the simulation's thread.
#include "bench/rounds.hpp"
#include "probe/queue.hpp"
#include "probe/watched_viewer.hpp"

#include <transom/transom.hpp>

#include <unistd.h>

#include <cstring>

namespace bench {
namespace {

/// The mean microseconds of begin, write and publish, less the time spent waiting for the stream.
double time_handoff(const Settings& settings, transom::Bridge& bridge,
                    const transom::Array<float>& array) {
    constexpr int batch = 64;
    const double waited = bridge.stats().stream_wait_seconds;
    const Clock::time_point start = Clock::now();
    double frames = 0;
    for (; frames == 0 || Clock::now() - start < round_length(settings) / 2; frames += batch) {
        for (int index = 0; index < batch; ++index) {
            auto frame = bridge.begin_frame();
            frame.write(array);
            frame.publish();
        }
    }
    return 1e6 * (seconds_since(start) - (bridge.stats().stream_wait_seconds - waited)) / frames;
}

} // namespace

Figure handoff(const Settings& settings) {
    const auto queue = probe::Queue::open(settings.backend, settings.ordinal);
    transom::Bridge bridge(queue->stream());
    const auto array = bridge.array<float>("field", {1080, 1920});
    transom::Viewer viewer =
        probe::watched_viewer(bridge, {.width = 256, .height = 256, .budget = 1});
    viewer.add(transom::Image{.pixels = array, .range = {0, 1}});

    std::vector<char> from(std::size_t{1920} * 1080 * 4, 1);
    std::vector<char> to(from.size());
    const auto copy = [&] {
        std::memcpy(to.data(), from.data(), from.size());
        asm volatile("" : : "r"(to.data()) : "memory");
    };
    return compare(
        settings, {"us", "memcpy of a 1080p RGBA8 frame"},
        [&] { return time_handoff(settings, bridge, array); },
        [&] { return 1e6 / rate(settings, copy, [] {}); });
}

Figure handoff_scaling(const Settings& settings) {
    const auto queue = probe::Queue::open(settings.backend, settings.ordinal);
    transom::Bridge bridge(queue->stream());
    const bool on_host = settings.backend == transom::Backend::host ||
                         bridge.transport() == transom::Transport::staged;
    const std::size_t gigabyte = settings.quick ? 16'000'000 : 1'000'000'000;
    // Linux would grant the memory, and kill the process for using it.
    if (on_host && sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) < 6 * std::int64_t(gigabyte)) {
        throw transom::Error("two slots of 1 GB need a machine with 6 GB of memory");
    }
    const auto large = bridge.array<float>("large", {gigabyte / 4});
    const auto small = bridge.array<float>("small", {1'000'000 / 4});
    return compare(
        settings, {"us", "the same with 1 MB"},
        [&] { return time_handoff(settings, bridge, large); },
        [&] { return time_handoff(settings, bridge, small); });
}

} // namespace bench
