#include "base/fork_safety.hpp"
#include "present/targets/video/recorder.hpp"
#include "present/viewer/viewer_state.hpp"

namespace transom {

struct Recording::State {
    State(std::shared_ptr<present::ViewerCore> owner, const std::string& path,
          const RecordOptions& options)
        : core(std::move(owner)) {
        core->fail_together(present::RankCall::record, "record", [&] { open(path, options); });
        count(1);
    }

    void open(const std::string& path, const RecordOptions& options) {
        size = core->capture_size(options.width, options.height);
        if (core->is_off() || !core->gets_pictures()) {
            present::check_recording(path, options);
            if (core->is_off()) {
                core->note_skipped("recording", path, present::first_file_of(path));
            }
            return;
        }
        recorder = base::make_owned<present::Recorder>(
            core->shared().subscription.gpu(), path, size, options,
            [&costs = core->shared().costs](Seconds time, std::uint64_t) {
                costs.add_cpu_time(time, false);
            });
        recorder->await_start(keep_waiting());
    }

    /// While there is any, every frame is wanted.
    void count(int more) const noexcept {
        if (present::Ranks* ranks = core->ranks()) {
            ranks->count_recordings(more);
        } else if (recorder) {
            core->shared().subscription.count_recordings(more);
        }
    }

    State(const State&) = delete;
    State& operator=(const State&) = delete;

    ~State() {
        // A forked child has neither the encoder's thread nor any right to its file.
        if (!core->shared().subscription.is_inherited()) {
            end();
        }
    }

    /// No more frames will be added.
    void end() noexcept {
        if (!std::exchange(is_finished, true)) {
            count(-1);
        }
    }

    static State& of(const std::unique_ptr<State>& state) {
        if (!state) {
            throw Error("this Recording has been moved from; use the one that it was moved to");
        }
        return *state;
    }

    void check_unfinished() const {
        if (is_finished) {
            throw Error("this Recording has been finished; start another with viewer.record()");
        }
    }

    [[nodiscard]] present::Recorder::KeepWaiting keep_waiting() const {
        return [&subscription = core->shared().subscription] { subscription.keep_waiting(); };
    }

    void add(std::optional<present::Capture> request) const {
        // During either wait, a Python signal handler can run and finish the recording.
        const auto readback = recorder->take(keep_waiting());
        check_unfinished();
        try {
            if (!request) {
                request = core->request_capture(recorder->size());
            }
            request->into = readback;
            core->capture(std::move(*request));
        } catch (...) {
            // The render loop may still write to the abandoned readback, so a new one takes its
            // place.
            recorder->put(
                std::make_shared<present::ImageReadback>(core->shared().subscription.gpu()), 0);
            throw;
        }
        check_unfinished();
        recorder->put(readback, 1);
    }

    /// Keeps the Vulkan device alive for the recorder.
    std::shared_ptr<present::ViewerCore> core;
    VkExtent2D size = {};
    /// Null with viewing off, when frames are skipped, and on the other ranks than 0.
    std::shared_ptr<present::Recorder> recorder;
    bool is_finished = false;
};

Recording::Recording(std::unique_ptr<State> state) noexcept : state_(std::move(state)) {}
Recording::Recording(Recording&& other) noexcept = default;
Recording& Recording::operator=(Recording&& other) noexcept = default;
Recording::~Recording() = default;

void Recording::add_frame() {
    const base::FloatGuard guard;
    State& state = State::of(state_);
    state.check_unfinished();
    // The other ranks must not be left waiting if the recorder has failed.
    std::optional<present::Capture> request;
    if (state.core->ranks() != nullptr) {
        request = state.core->request_capture(state.size);
    }
    state.core->fail_together(present::RankCall::write, "add the frame", [&] {
        if (state.recorder) {
            state.add(std::move(request));
        }
    });
}

void Recording::finish() {
    const base::FloatGuard guard;
    State& state = State::of(state_);
    state.end();
    if (state.recorder) {
        state.recorder->finish(state.keep_waiting());
    }
}

Recording Viewer::record(const std::string& path, const RecordOptions& options) {
    const base::FloatGuard guard;
    State::shared_of(state_).lifetime.check_can_draw();
    return Recording(std::make_unique<Recording::State>(state_->core, path, options));
}

} // namespace transom
