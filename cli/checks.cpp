#include "cli/checks.hpp"

#include "probe/watched_viewer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <filesystem>
#include <future>
#include <set>
#include <thread>

namespace cli {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Rgba = std::array<std::uint8_t, 4>;
using Words = std::vector<std::uint32_t>;

constexpr int width = 251;
constexpr int height = 128;
constexpr std::size_t cells = std::size_t{width} * height;
constexpr std::uint32_t opaque = 0xff000000;

/// A viewer in which one element is one pixel.
class Screen {
public:
    Screen(CheckContext& context, const transom::AnyArray& array, double max_fps = 0)
        : viewer_(probe::watched_viewer(
              *context.bridge,
              {.width = width, .height = height, .ui = false, .max_fps = max_fps, .budget = 1})) {
        viewer_.add(transom::Image{array});
    }

    Words read() {
        Words words(cells);
        std::memcpy(words.data(), viewer_.capture().rgba.data(), 4 * cells);
        return words;
    }

    /// Calls `look` with one capture after another for as long as `produce` runs.
    void watch(const std::function<void()>& produce,
               const std::function<void(const Words&)>& look) {
        auto producer = std::async(std::launch::async, produce);
        while (producer.wait_for(0s) == std::future_status::timeout) {
            look(read());
        }
        producer.get();
    }

private:
    transom::Viewer viewer_;
};

transom::Array<Rgba> make_array(CheckContext& context) {
    return context.bridge->array<Rgba>("selftest", {height, width});
}

void paint(CheckContext& context, const transom::Array<Rgba>& array, std::uint32_t number) {
    auto frame = context.bridge->begin_frame();
    context.queue->fill(frame.write(array), opaque | number, cells);
    frame.publish();
}

/// Writes eight patterns, enough to go through every slot, and compares each picture.
Verdict compare_patterns(CheckContext& context, const transom::AnyArray& array,
                         const std::function<void(transom::Frame&, const Rgba*)>& write) {
    Screen screen(context, array);
    Words pattern(cells);
    for (std::uint32_t round = 1; round <= 8; ++round) {
        std::ranges::generate(pattern, [state = round]() mutable {
            state = state * 1664525 + 1013904223;
            return opaque | state >> 8U;
        });
        auto frame = context.bridge->begin_frame();
        write(frame, reinterpret_cast<const Rgba*>(pattern.data()));
        frame.publish();
        const Words seen = screen.read();
        if (const auto [got, wanted] = std::ranges::mismatch(seen, pattern); got != seen.end()) {
            return {Status::fail, fmt::format("element {} of frame {} is {:08x}, not {:08x}",
                                              got - seen.begin(), round, *got, *wanted)};
        }
    }
    return {Status::pass, "8 patterns came back exactly"};
}

Verdict pattern(CheckContext& context) {
    const auto array = make_array(context);
    return compare_patterns(context, array, [&](transom::Frame& frame, const Rgba* from) {
        context.queue->copy(frame.write(array), from, 4 * cells);
    });
}

Verdict texture(CheckContext& context) {
    const auto texture = context.bridge->texture<Rgba>("selftest", {height, width}, 0);
    bool mapped = false;
    Verdict verdict =
        compare_patterns(context, texture, [&](transom::Frame& frame, const Rgba* from) {
            // The smaller levels come last, and would spoil the first if the two APIs laid them out
            // differently.
            for (unsigned level = 0; level < texture.levels(); ++level) {
                mapped = frame.write(texture, level).surface != 0;
                context.queue->copy_level(frame.write(texture, level), from);
            }
        });
    verdict.reason += mapped ? ", through a shared image" : ", through a pitched buffer";
    return verdict;
}

/// Vulkan's rules leave it open whether compute may read a buffer while Vulkan does.
Verdict previous(CheckContext& context) {
    constexpr std::uint32_t steps = 100;
    const auto array = make_array(context);
    Screen screen(context, array);
    paint(context, array, 0);
    int wrong = 0;
    // Each step moves the rows down by one, and numbers the top row.
    const auto produce = [&] {
        for (std::uint32_t step = 1; step <= steps; ++step) {
            auto frame = context.bridge->begin_frame();
            const Rgba* before = frame.previous(array);
            Rgba* next = frame.write(array);
            context.queue->copy(next + width, before, 4 * (cells - width));
            context.queue->fill(next, opaque | step, width);
            frame.publish();
            std::this_thread::sleep_for(200us);
        }
    };
    const auto look = [&](const Words& seen) {
        for (std::size_t cell = 0; cell < cells; ++cell) {
            wrong += seen[cell] != std::max<std::size_t>(seen[0] - cell / width, opaque) ? 1 : 0;
        }
    };
    look(screen.read());
    screen.watch(produce, look);
    const Words last = screen.read();
    look(last);
    if (wrong > 0 || last[0] != (opaque | steps)) {
        return {Status::fail, fmt::format("{} elements were wrong, and the last step shown was {}",
                                          wrong, last[0] & ~opaque)};
    }
    return {Status::pass, fmt::format("{} steps read the frame that was being shown", steps)};
}

struct Tears {
    int torn = 0;
    std::set<std::uint32_t> frames;
};

/// Numbers frames in strips, with a pause halfway. With `cheats`, it publishes at that pause.
Tears hunt_tears(CheckContext& context, std::chrono::microseconds pause, bool cheats, int frames) {
    const auto array = make_array(context);
    Screen screen(context, array);
    paint(context, array, 0);
    screen.read();
    Tears found;
    std::atomic<bool> enough = false;
    const auto produce = [&] {
        const Clock::time_point until = Clock::now() + (cheats ? 0ms : 300ms);
        for (int number = 1; !enough && (number <= frames || Clock::now() < until); ++number) {
            auto frame = context.bridge->begin_frame();
            Rgba* data = frame.write(array);
            for (std::size_t strip = 0; strip < 8; ++strip) {
                if (strip == 4) {
                    cheats ? void(frame.publish()) : void();
                    context.queue->pause(pause);
                }
                context.queue->fill(data + strip * (cells / 8), opaque | number, cells / 8);
            }
            cheats ? void() : void(frame.publish());
        }
        context.queue->synchronize();
    };
    screen.watch(produce, [&](const Words& seen) {
        found.torn += std::ranges::count(seen, seen[0]) != cells ? 1 : 0;
        found.frames.insert(seen[0]);
        enough = cheats && found.torn > 0;
    });
    return found;
}

Verdict tearing(CheckContext& context) {
    constexpr int frames = 40;
    // The shortest pause at which the detector catches a program that does tear.
    std::chrono::microseconds pause = 250us;
    bool caught = hunt_tears(context, pause, true, frames / 2).torn > 0;
    while (!caught && pause < 16ms) {
        caught = hunt_tears(context, pause *= 4, true, frames / 2).torn > 0;
    }
    const Tears honest = hunt_tears(context, pause, false, frames);
    if (honest.torn > 0) {
        return {Status::fail, fmt::format("{} pictures mixed two frames", honest.torn)};
    }
    if (!caught || honest.frames.size() < 5) {
        return {Status::inconclusive, caught ? "too few frames were seen"
                                             : "writing after publish() showed no tearing either"};
    }
    return {Status::pass,
            fmt::format("{} frames were whole, and writing after publish() was caught",
                        honest.frames.size())};
}

Verdict last_frame(CheckContext& context) {
    const auto array = make_array(context);
    Screen screen(context, array, 240);
    const std::uint32_t frames = context.bridge->pacing() == transom::Pacing::latest ? 1000 : 20;
    for (std::uint32_t number = 1; number <= frames; ++number) {
        paint(context, array, number);
    }
    // The frame must be drawn without a capture, which would force a draw.
    const std::uint64_t last = context.bridge->stats().frames_published;
    const Clock::time_point deadline = Clock::now() + 5s;
    while (context.bridge->stats().last_frame_shown < last && Clock::now() < deadline) {
        std::this_thread::sleep_for(1ms);
    }
    if (context.bridge->stats().last_frame_shown < last ||
        screen.read() != Words(cells, opaque | frames)) {
        return {Status::fail, fmt::format("the last of {} frames was not shown", frames)};
    }
    return {Status::pass, fmt::format("the last of {} frames was shown", frames)};
}

Verdict leaks(CheckContext& context) {
    const auto churn = [&](int rounds) {
        for (int round = 0; round < rounds; ++round) {
            const auto array = make_array(context);
            paint(context, array, 1);
            if (round % 10 == 0) {
                Screen(context, array).read();
            }
        }
        const Clock::time_point deadline = Clock::now() + 5s;
        while (context.bridge->stats().bytes_allocated > 0 && Clock::now() < deadline) {
            std::this_thread::sleep_for(1ms);
        }
        // A thread that has been joined stays listed for a moment.
        std::this_thread::sleep_for(20ms);
    };
    const auto count = [](const char* folder) {
        return std::distance(std::filesystem::directory_iterator(folder), {});
    };
    churn(10);
    const auto files = count("/proc/self/fd");
    const auto threads = count("/proc/self/task");
    churn(40);
    const auto more_files = count("/proc/self/fd") - files;
    const auto more_threads = count("/proc/self/task") - threads;
    const std::uint64_t bytes = context.bridge->stats().bytes_allocated;
    return {more_files > 0 || more_threads > 0 || bytes > 0 ? Status::fail : Status::pass,
            fmt::format("40 arrays and 4 viewers left {} bytes, {} files and {} threads", bytes,
                        more_files, more_threads)};
}

Verdict teardown(CheckContext& context) {
    const auto written = std::make_shared<std::atomic<bool>>(false);
    {
        const auto array = make_array(context);
        const Screen screen(context, array);
        paint(context, array, 1);
        auto frame = context.bridge->begin_frame();
        Rgba* data = frame.write(array);
        context.queue->pause(50ms);
        context.queue->fill(data, opaque, cells);
        context.queue->call([written] { *written = true; });
        frame.publish();
        context.bridge.reset();
    }
    const bool waited = *written;
    // A write to memory that has gone would be the stream's error.
    context.queue->synchronize();
    return waited ? Verdict{Status::pass, "the memory outlived a queued write"}
                  : Verdict{Status::fail, "the bridge was gone before its queued write was done"};
}

} // namespace

std::span<const Check> checks() {
    static constexpr Check all[] = {{"pattern", pattern},       {"texture", texture},
                                    {"previous", previous},     {"tearing", tearing},
                                    {"last_frame", last_frame}, {"leaks", leaks},
                                    {"teardown", teardown}};
    return all;
}

} // namespace cli
