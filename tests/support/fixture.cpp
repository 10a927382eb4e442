#include "support/fixture.hpp"

#include <condition_variable>
#include <filesystem>
#include <mutex>
#include <thread>
#include <utility>

namespace support {

CheckedTest::CheckedTest() {
    rig::reset();
    // A discrete GPU's memory types catch what lavapipe's one type would hide.
    rig::configure([](rig::Settings& settings) { settings.discrete_memory = true; });
}

CheckedTest::~CheckedTest() {
    rig::reset();
    EXPECT_EQ(rig::take_breaches(), std::vector<std::string>{});
    EXPECT_EQ(rig::take_leaks(), std::vector<std::string>{});
}

std::ostream& operator<<(std::ostream& out, const Config& config) {
    return out << to_string(config.transport) << "_" << to_string(config.pacing);
}

std::vector<Config> configs(const std::vector<Pacing>& pacings) {
    std::vector<Config> all;
    for (const Transport transport : transports()) {
        for (const Pacing pacing : pacings) {
            all.push_back({transport, pacing});
        }
    }
    return all;
}

void BridgeTest::SetUp() {
    if (machine().is_rig || !is_gpu()) {
        return;
    }
    static std::map<Transport, std::string> obstacles;
    if (!obstacles.contains(GetParam().transport)) {
        obstacles[GetParam().transport] = error_of([&] { std::ignore = make_bridge(); });
    }
    if (const std::string& obstacle = obstacles[GetParam().transport]; !obstacle.empty()) {
        GTEST_SKIP() << obstacle;
    }
}

std::uint64_t BridgeTest::publish(transom::Bridge& bridge,
                                  const transom::Array<std::uint32_t>& array,
                                  std::uint32_t value) const {
    auto frame = bridge.begin_frame();
    queue->fill(frame.write(array), value, array.shape().size());
    return frame.publish();
}

std::string error_of(const std::function<void()>& call) {
    try {
        call();
    } catch (const transom::Error& error) {
        return error.what();
    }
    return {};
}

testing::AssertionResult refuses(const std::function<void()>& call, std::string_view words) {
    const std::string message = error_of(call);
    if (message.empty() || message.find(words) == std::string::npos) {
        return testing::AssertionFailure() << "wanted an error with \"" << words << "\", but got "
                                           << (message.empty() ? "none" : message);
    }
    return testing::AssertionSuccess();
}

bool eventually(const std::function<bool()>& holds, std::chrono::seconds limit) {
    const auto deadline = std::chrono::steady_clock::now() + limit;
    while (!holds()) {
        if (std::chrono::steady_clock::now() > deadline) {
            return false;
        }
        std::this_thread::sleep_for(1ms);
    }
    return true;
}

void enqueue_kernel_fault(const probe::Queue& queue) {
    void* handle = queue.stream().handle();
    if (machine().backend == transom::Backend::hip) {
        rig::enqueue_kernel_fault(static_cast<ihipStream_t*>(handle));
    } else {
        rig::enqueue_kernel_fault(static_cast<CUstream_st*>(handle));
    }
}

CurrentContext::CurrentContext(const probe::Queue& queue) {
    if (machine().backend == transom::Backend::cuda) {
        void* context = nullptr;
        driver("cuStreamGetCtx", queue.stream().handle(), &context);
        driver("cuCtxSetCurrent", context);
    }
}

CurrentContext::~CurrentContext() {
    if (machine().backend == transom::Backend::cuda) {
        driver("cuCtxSetCurrent", nullptr);
    }
}

struct Gate::State {
    std::mutex mutex;
    std::condition_variable opened;
    bool is_open = false;
    bool gave_way = false;
};

Gate::Gate(probe::Queue& queue, std::chrono::milliseconds limit)
    : state_(std::make_shared<State>()) {
    queue.call([state = state_, limit] {
        std::unique_lock lock(state->mutex);
        state->gave_way = !state->opened.wait_for(lock, limit, [&] { return state->is_open; });
    });
}

void Gate::open() {
    const std::scoped_lock lock(state_->mutex);
    state_->is_open = true;
    state_->opened.notify_all();
    if (std::exchange(state_->gave_way, false)) {
        ADD_FAILURE() << "the gate gave way: a call waited for the stream that it held. Look for "
                         "one that allocates, pins or frees since the gate was made";
    }
}

BlockedCall::BlockedCall(const char* entry_point, std::function<void()> work) {
    rig::configure([&](rig::Settings& settings) { settings.block_call = entry_point; });
    work_ = std::async(std::launch::async, std::move(work));
    EXPECT_TRUE(eventually([] { return rig::blocked_calls() == 1; })) << entry_point;
}

BlockedCall::~BlockedCall() {
    rig::configure([](rig::Settings& settings) { settings.block_call.clear(); });
    EXPECT_NO_THROW(work_.get());
}

std::size_t count_own(const char* folder) {
    const std::filesystem::directory_iterator entries(std::string("/proc/self/") + folder);
    return static_cast<std::size_t>(std::distance(entries, {}));
}

} // namespace support
