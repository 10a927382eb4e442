#pragma once

#include "drivers/control.hpp"
#include "probe/queue.hpp"
#include "support/machine.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <functional>
#include <future>
#include <ostream>

namespace support {

using namespace std::chrono_literals;
using transom::Pacing;
using transom::Transport;

/// Fails the test if it broke a rule of the stand-in drivers, or leaked anything of theirs.
class CheckedTest : public testing::Test {
protected:
    CheckedTest();
    ~CheckedTest() override;

    static bool is_gpu() { return machine().backend != transom::Backend::host; }
    static bool is_cuda() { return machine().backend == transom::Backend::cuda; }
    static std::unique_ptr<probe::Queue> open_queue(int ordinal = 0) {
        return probe::Queue::open(machine().backend, ordinal);
    }
};

struct Config {
    Transport transport;
    Pacing pacing;
};

std::ostream& operator<<(std::ostream& out, const Config& config);
std::vector<Config> configs(const std::vector<Pacing>& pacings);

/// Runs once for each transport and pacing.
class BridgeTest : public CheckedTest, public testing::WithParamInterface<Config> {
protected:
    void SetUp() override;

    static transom::BridgeOptions options() {
        return {.pacing = GetParam().pacing, .transport = GetParam().transport};
    }
    static bool is_lockstep() { return GetParam().pacing == Pacing::lockstep; }
    static bool is_staged() { return GetParam().transport == Transport::staged; }

    [[nodiscard]] transom::Bridge make_bridge() const {
        return transom::Bridge(queue->stream(), options());
    }

    /// Publishes a frame in which every element is `value`.
    std::uint64_t publish(transom::Bridge& bridge, const transom::Array<std::uint32_t>& array,
                          std::uint32_t value) const;

    std::unique_ptr<probe::Queue> queue = open_queue();
};

#define FOR_PACINGS(suite, ...)                                                                    \
    INSTANTIATE_TEST_SUITE_P(, suite, testing::ValuesIn(support::configs({__VA_ARGS__})),          \
                             testing::PrintToStringParamName())
#define FOR_ALL_CONFIGS(suite)                                                                     \
    FOR_PACINGS(suite, transom::Pacing::latest, transom::Pacing::lockstep)

#define NEEDS_RIG()                                                                                \
    if (!support::machine().is_rig)                                                                \
    GTEST_SKIP() << "only the stand-in drivers can stage this"
#define NEEDS_STREAMS()                                                                            \
    if (support::machine().backend == transom::Backend::host)                                      \
    GTEST_SKIP() << "host code has no asynchronous stream"

/// The message of the transom::Error that `call` throws; empty if it throws none.
std::string error_of(const std::function<void()>& call);
testing::AssertionResult refuses(const std::function<void()>& call, std::string_view words);
#define EXPECT_REFUSED(statement, words) EXPECT_TRUE(support::refuses([&] { statement; }, words))

/// Polls until `holds` is true. The limit is only there to turn a hang into a failure.
bool eventually(const std::function<bool()>& holds, std::chrono::seconds limit = 30s);

/// Makes the device of a stand-in stream fail when the stream gets there.
void enqueue_kernel_fault(const probe::Queue& queue);

/// On CUDA, makes a queue's context current for one scope, for calls straight to the driver.
class CurrentContext {
public:
    explicit CurrentContext(const probe::Queue& queue);
    CurrentContext(const CurrentContext&) = delete;
    CurrentContext& operator=(const CurrentContext&) = delete;
    ~CurrentContext();
};

/// Blocks a stream until the gate is opened or destroyed.
///
/// A real driver may wait for the stream inside any call that allocates, pins or frees, and the
/// test would then never get to `open`. So the gate gives way after `limit`, and fails the test.
class Gate {
public:
    explicit Gate(probe::Queue& queue,
                  std::chrono::milliseconds limit = machine().is_rig ? 60s : 5s);
    Gate(const Gate&) = delete;
    Gate& operator=(const Gate&) = delete;
    ~Gate() { open(); }

    void open();

private:
    struct State;
    std::shared_ptr<State> state_;
};

/// Runs `work` on a thread, and blocks calls to one entry point (see `rig::Settings::block_call`)
/// until it is destroyed. The constructor returns once a call is blocked there.
class BlockedCall {
public:
    BlockedCall(const char* entry_point, std::function<void()> work);
    BlockedCall(const BlockedCall&) = delete;
    BlockedCall& operator=(const BlockedCall&) = delete;
    ~BlockedCall();

private:
    std::future<void> work_;
};

/// How many entries a folder of /proc/self has: "fd" or "task".
std::size_t count_own(const char* folder);

} // namespace support
