#pragma once

#include "interop/cpu_time.hpp"
#include "interop/relay.hpp"
#include "interop/sharing.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>

namespace transom::interop {

class Core;

/// Whom a stretch of a stream's work is for.
enum class Purpose {
    simulation,
    /// A frame that `wants_frame` asked for, which budgets cover.
    watching,
    /// One that it asked for because the program captures or records, which they do not.
    capturing
};

/// Follows one stream's progress, in steps: a step ends with each frame, published or not, and
/// with each `wants_frame`. A thread waits for the steps' events and passes the news on.
///
/// Members are guarded by the bridge's mutex unless they say otherwise.
class Lane {
public:
    using Clock = std::chrono::steady_clock;

    struct Key {
        compute::StreamHandle stream = nullptr;
        /// A driver can give a new stream the handle of one that is still at work.
        std::uint64_t id = 0;
        /// A `thread_serial`, where the handle means a different stream on each thread.
        std::uint64_t thread = 0;

        bool operator==(const Key&) const = default;
    };

    /// Without the mutex, as is destruction, which waits for all steps.
    Lane(Core& core, Key key);
    Lane(const Lane&) = delete;
    Lane& operator=(const Lane&) = delete;
    ~Lane();

    /// Without the mutex: enqueues the end of a step. Hold the result until `add_step`.
    [[nodiscard]] std::unique_lock<std::mutex> enqueue_step(bool publishes);
    /// `frame` is what the step published, or zero. Returns the step's number.
    std::uint64_t add_step(std::uint64_t frame);
    /// Adds a step that only marks where a frame's work begins, and is no part of the lead.
    void add_mark();

    /// For how long the stream has had unfinished steps, in all.
    [[nodiscard]] Seconds busy_time(Clock::time_point now) const noexcept;
    /// What a frame that `wants_frame` asks for takes. It is the less of the last two, as one may
    /// have compiled or allocated.
    [[nodiscard]] Seconds copy_time() const noexcept { return std::min(copies_[0], copies_[1]); }

    /// Whether enough is queued to keep the device busy, and more would only make the picture old.
    [[nodiscard]] bool is_far_ahead() const noexcept;
    /// Whether what is queued should finish too soon for a user to notice the wait.
    [[nodiscard]] bool is_nearly_done() const noexcept;
    [[nodiscard]] bool is_idle() const noexcept { return finished_ == added_; }
    [[nodiscard]] std::uint64_t last_step() const noexcept { return added_; }
    [[nodiscard]] bool has_finished(std::uint64_t step) const noexcept { return step <= finished_; }
    /// Of an unfinished step.
    [[nodiscard]] compute::Event& event(std::uint64_t step) const {
        return *ring_[step % room].event;
    }
    [[nodiscard]] std::optional<std::uint64_t> first_unfinished_frame() const noexcept;

    /// What Vulkan waits for before it reads this lane's finished frames, or all of its frames.
    [[nodiscard]] std::optional<VkSemaphoreSubmitInfo> wait_info(bool all) const noexcept;

    Key key;
    std::size_t index = 0;
    /// Open frames and calls. A lane with none, and no unfinished step, can serve another stream.
    int users = 0;

    // What `wants_frame` remembers.
    std::uint64_t step_when_asked = 0;
    std::uint64_t draws_answered = 0;
    std::optional<std::uint64_t> draws_offered;
    std::uint64_t requests_answered = 0;
    Clock::time_point last_published = {};
    /// Whether it has been called since the last frame began, and what its answer made of the
    /// frames of this step.
    bool was_asked = false;
    Purpose purpose = Purpose::simulation;

private:
    static constexpr std::size_t room = 64;

    struct Step {
        std::unique_ptr<compute::Event> event;
        std::uint64_t frame = 0;
        Clock::time_point added;
        Purpose purpose = Purpose::simulation;
        bool is_mark = false;
    };

    void watch();
    void note_finish(Clock::time_point now, Purpose served) noexcept;
    void await(std::uint64_t step, bool published) noexcept;
    void keep_promises() noexcept;

    Core& core_;
    const bool immediate_;
    std::optional<Timeline> timeline_;
    Relay relay_;
    std::array<Step, room> ring_;
    /// Keeps two threads' steps on one stream in order. Taken before the bridge's mutex.
    std::mutex order_;
    std::uint64_t added_ = 0;
    std::uint64_t finished_ = 0;
    /// The last step that published, and the last such step that has finished.
    std::uint64_t promised_ = 0;
    std::uint64_t signalled_ = 0;
    /// How long a step takes; taken to be long until one has been timed.
    std::optional<Clock::duration> step_time_;
    Clock::time_point last_finish_;
    std::uint64_t marks_queued_ = 0;
    Seconds busy_time_ = {};
    Clock::time_point busy_since_;
    /// The frames of the newest step that was asked for, and of the one before.
    std::array<Seconds, 2> copies_ = {};
    bool was_copying_ = false;
    bool stopping_ = false;
    std::condition_variable work_;
    std::thread watcher_;
};

} // namespace transom::interop
