// What a bridge must leave alone: the heap in the steady state, the caller's context, its signals,
// its graph captures and its other streams.
#include "support/fixture.hpp"
#include "support/screen.hpp"

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>

// The sanitizers have allocators of their own.
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
#define COUNTS_ALLOCATIONS

namespace {
thread_local std::size_t allocations = 0;
}

[[gnu::visibility("default"), gnu::noinline]] void* operator new(std::size_t bytes) {
    ++allocations;
    void* memory = std::malloc(bytes > 0 ? bytes : 1);
    return memory != nullptr ? memory : throw std::bad_alloc();
}

[[gnu::visibility("default"), gnu::noinline]] void operator delete(void* memory) noexcept {
    std::free(memory);
}

[[gnu::visibility("default")]] void operator delete(void* memory, std::size_t /*bytes*/) noexcept {
    operator delete(memory);
}
#endif

namespace support {
namespace {

class Surprises : public BridgeTest {
protected:
    /// A lease is open during each step under `latest`, so that every slot comes into use.
    static void run(transom::Bridge& bridge, Screen& screen, const std::function<void()>& step) {
        for (int round = 0; round < 10; ++round) {
            for (int frame = 0; frame < (is_lockstep() ? 1 : 4); ++frame) {
                step();
            }
            screen.show(bridge.stats().frames_published);
        }
    }
};
FOR_ALL_CONFIGS(Surprises);

TEST_P(Surprises, TheSteadyStateMakesNoDriverObject) {
    NEEDS_RIG();
    auto bridge = make_bridge();
    auto array = bridge.array<std::uint32_t>("a", {100});
    Screen screen(bridge, {array});
    const auto step = [&] { publish(bridge, array, 1); };
    run(bridge, screen, step);
    const rig::Counters before = rig::counters();
    run(bridge, screen, step);
    EXPECT_EQ(rig::counters().creations, before.creations);
    EXPECT_EQ(rig::counters().device_synchronizations, before.device_synchronizations);
}

TEST_P(Surprises, TheSteadyStateTakesNothingFromTheHeap) {
#ifdef COUNTS_ALLOCATIONS
    if (is_gpu()) {
        GTEST_SKIP() << "the driver's own allocations would be counted";
    }
    const auto quiet = Environment("VK_INSTANCE_LAYERS", nullptr);
    auto bridge = make_bridge();
    auto array = bridge.array<std::uint32_t>("a", {100});
    Screen screen(bridge, {array});
    std::size_t counted = 0;
    const auto step = [&] {
        const std::size_t before = allocations;
        std::ignore = bridge.wants_frame();
        auto frame = bridge.begin_frame();
        frame.previous(array);
        frame.write(array);
        frame.publish();
        counted += allocations - before;
    };
    run(bridge, screen, step);
    EXPECT_GT(std::exchange(counted, 0), 0U) << "the count does not work";
    run(bridge, screen, step);
    EXPECT_EQ(counted, 0U);
#else
    GTEST_SKIP() << "a sanitizer has the allocator";
#endif
}

TEST_P(Surprises, TheCallersDeviceAndContextStay) {
    NEEDS_RIG();
    NEEDS_STREAMS();
    rig::configure([](rig::Settings& settings) {
        settings.compute_devices.push_back({"other", rig::uuid(1), rig::pci(1)});
    });
    void* other = nullptr;
    if (is_cuda()) {
        ASSERT_EQ(driver("cuDevicePrimaryCtxRetain", &other, 1), 0);
    } else {
        driver("hipGetLastError");
    }
    ASSERT_EQ(is_cuda() ? driver("cuCtxSetCurrent", other) : driver("hipSetDevice", 1), 0);
    const auto current = [] {
        int device = -1;
        driver(is_cuda() ? "cuCtxGetDevice" : "hipGetDevice", &device);
        return device;
    };
    {
        auto bridge = make_bridge();
        EXPECT_EQ(current(), 1);
        auto array = bridge.array<std::uint32_t>("a", {100});
        Screen(bridge, {array}).show(publish(bridge, array, 1));
        EXPECT_EQ(current(), 1);
    }
    EXPECT_EQ(current(), 1);
    if (is_cuda()) {
        driver("cuCtxSetCurrent", nullptr);
        driver("cuDevicePrimaryCtxRelease_v2", 1);
    } else {
        EXPECT_EQ(driver("hipGetLastError"), 0);
        driver("hipSetDevice", 0);
    }
}

TEST_P(Surprises, ACapturingStreamIsRefusedAndItsCaptureSurvives) {
    NEEDS_STREAMS();
    auto bridge = make_bridge();
    auto array = bridge.array<std::uint32_t>("a", {100});
    auto frame = bridge.begin_frame();
    frame.write(array);
    void* stream = queue->stream().handle();
    void* graph = nullptr;
    const CurrentContext current(*queue);
    ASSERT_EQ(driver(is_cuda() ? "cuStreamBeginCapture_v2" : "hipStreamBeginCapture", stream, 0),
              0);
    EXPECT_REFUSED(frame.publish(), "capturing a graph");
    EXPECT_REFUSED(std::ignore = bridge.begin_frame(), "capturing a graph");
    EXPECT_REFUSED(std::ignore = bridge.wants_frame(), "capturing a graph");
    EXPECT_EQ(driver(is_cuda() ? "cuStreamEndCapture" : "hipStreamEndCapture", stream, &graph), 0);
    EXPECT_EQ(frame.publish(), 1U);
}

TEST_P(Surprises, AStreamCanBeginACaptureWithFramesInFlight) {
    NEEDS_STREAMS();
    auto bridge = make_bridge();
    auto array = bridge.array<std::uint32_t>("a", {100});
    Gate gate(*queue);
    publish(bridge, array, 1);
    publish(bridge, array, 2);
    void* stream = queue->stream().handle();
    void* graph = nullptr;
    const CurrentContext current(*queue);
    ASSERT_EQ(driver(is_cuda() ? "cuStreamBeginCapture_v2" : "hipStreamBeginCapture", stream, 0),
              0);
    gate.open();
    EXPECT_EQ(Screen(bridge, {array}).show(2).uniform(), 2);
    EXPECT_EQ(driver(is_cuda() ? "cuStreamEndCapture" : "hipStreamEndCapture", stream, &graph), 0);
}

TEST_P(Surprises, AnotherThreadsCaptureSurvivesABridgesWholeLife) {
    NEEDS_RIG();
    NEEDS_STREAMS();
    const auto capturing = open_queue();
    const auto source = queue->allocate(8);
    void* stream = capturing->stream().handle();
    void* graph = nullptr;
    constexpr int global_mode = 0;
    const CurrentContext current(*queue);
    ASSERT_EQ(driver(is_cuda() ? "cuStreamBeginCapture_v2" : "hipStreamBeginCapture", stream,
                     global_mode),
              0);
    std::async(std::launch::async, [&] {
        auto bridge = make_bridge();
        auto array = bridge.array<std::uint32_t>("a", {100});
        bridge.texture<float>("t", {4, 4});
        Screen screen(bridge, {array});
        EXPECT_EQ(screen.show(publish(bridge, array, 1)).uniform(), 1);
        screen.subscription().fetch(queue->stream(), source.get(), 8, [](std::uint64_t) {});
        bridge.close();

        int mode = global_mode;
        driver(is_cuda() ? "cuThreadExchangeStreamCaptureMode"
                         : "hipThreadExchangeStreamCaptureMode",
               &mode);
        EXPECT_EQ(mode, global_mode) << "the thread's own mode must come back";
    }).get();
    EXPECT_EQ(driver(is_cuda() ? "cuStreamEndCapture" : "hipStreamEndCapture", stream, &graph), 0);
}

TEST_P(Surprises, NothingButClosingWaitsForAnUnrelatedStream) {
    NEEDS_RIG();
    NEEDS_STREAMS();
    const auto busy = open_queue();
    const auto source = queue->allocate(8);
    std::optional<transom::Bridge> bridge;
    Gate gate(*busy);
    auto work = std::async(std::launch::async, [&] {
        bridge = make_bridge();
        // Each round drops an array, whose freeing waits for the busy stream.
        for (std::uint32_t round = 1; round <= 3; ++round) {
            auto array = bridge->array<std::uint32_t>("a", {100});
            bridge->texture<float>("t", {4, 4});
            const std::uint64_t frame = publish(*bridge, array, round);
            Screen screen(*bridge, {array});
            screen.subscription().fetch(queue->stream(), source.get(), 8, [](std::uint64_t) {});
            EXPECT_EQ(screen.show(frame).uniform(), round);
        }
    });
    EXPECT_EQ(work.wait_for(30s), std::future_status::ready);
    gate.open();
    work.get();
}

TEST_P(Surprises, FollowingALongStepDoesNotSpin) {
    NEEDS_RIG();
    NEEDS_STREAMS();
    auto bridge = make_bridge();
    auto array = bridge.array<std::uint32_t>("a", {100});
    const Gate gate(*queue);
    const auto start = std::chrono::steady_clock::now();
    publish(bridge, array, 1);
    std::this_thread::sleep_for(200ms);
    const auto polls = static_cast<long>(rig::calls(is_cuda() ? "cuEventQuery" : "hipEventQuery"));
    EXPECT_LT(polls, 100 + (std::chrono::steady_clock::now() - start) / 500us);
}

TEST_P(Surprises, StreamsAndThreadsMayGoWithFramesInFlight) {
    NEEDS_STREAMS();
    rig::configure([](rig::Settings& settings) { settings.reuse_stream_handles = is_cuda(); });
    auto bridge = make_bridge();
    auto array = bridge.array<std::uint32_t>("a", {16});
    const auto source = queue->allocate(64);
    queue->fill(source.get(), 7, 16);
    queue->synchronize();
    // Each round's stream takes over the handle, or the thread's id, of one that is still at work.
    for (std::uint32_t round = 0; round < 8; ++round) {
        std::thread([&] {
            const CurrentContext current(*queue);
            void* stream = reinterpret_cast<void*>(2);
            if (round < 4) {
                driver(is_cuda() ? "cuStreamCreate" : "hipStreamCreateWithFlags", &stream, 1U);
            }
            const auto dawdle = [] { std::this_thread::sleep_for(20ms); };
            auto frame = bridge.begin_frame({machine().backend, stream});
            std::uint32_t* data = frame.update(array);
            if (round % 2 == 0 && is_cuda()) {
                driver("cuLaunchHostFunc", stream, +dawdle, nullptr);
            } else if (round % 2 == 0) {
                driver("hipStreamAddCallback", stream, +dawdle, nullptr, 0U);
            }
            // Each element is copied from the one before, so any overtaking leaves a zero.
            const void* from = round == 0 ? source.get() : data + round - 1;
            is_cuda() ? driver("cuMemcpyAsync", data + round, from, std::size_t{4}, stream)
                      : driver("hipMemcpyAsync", data + round, from, std::size_t{4}, 4, stream);
            frame.publish();
            if (round < 4) {
                driver(is_cuda() ? "cuStreamDestroy_v2" : "hipStreamDestroy", stream);
            }
        }).join();
    }
    EXPECT_EQ(Screen(bridge, {array}).show(8).items[0].words.at(7), 7U);
}

TEST_P(Surprises, TheLibrarysThreadsTakeNoSignals) {
    auto bridge = make_bridge();
    bridge.begin_frame().publish();
    const auto blocks_interrupt = [](const std::filesystem::path& task) {
        std::ifstream status(task / "status");
        std::string word;
        while (status >> word && word != "SigBlk:") {
        }
        std::uint64_t mask = 0;
        status >> std::hex >> mask;
        return (mask >> (SIGINT - 1) & 1U) != 0;
    };
    EXPECT_FALSE(blocks_interrupt("/proc/thread-self"));
    EXPECT_TRUE(eventually([&] {
        int own = 0;
        for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
            std::string name;
            if (std::ifstream(task.path() / "comm") >> name; name.starts_with("transom-")) {
                EXPECT_TRUE(blocks_interrupt(task.path())) << name;
                ++own;
            }
        }
        return own > 0;
    }));
}

} // namespace
} // namespace support
