#include "present/targets/recorder.hpp"
#include "present/viewer/viewer_state.hpp"

#include <cstdio>

namespace transom {

struct Recording::State {
    State(std::shared_ptr<present::ViewerCore> owner, const std::string& path,
          const RecordOptions& options)
        : core(std::move(owner)),
          recorder(core->shared().subscription.gpu(), path,
                   core->shot_size(options.width, options.height), options,
                   [&costs = core->shared().costs](interop::Seconds time, std::uint64_t) {
                       costs.add_cpu_time(time, false);
                   }) {
        core->shared().subscription.count_recordings(1);
    }
    State(const State&) = delete;
    State& operator=(const State&) = delete;

    ~State() {
        end();
        try {
            recorder.finish();
        } catch (const std::exception& error) {
            if (!has_told) {
                std::fprintf(stderr, "transom: %s\n", error.what());
            }
        }
    }

    /// No more frames will be added.
    void end() noexcept {
        if (!std::exchange(is_finished, true)) {
            core->shared().subscription.count_recordings(-1);
        }
    }

    static State& of(const std::unique_ptr<State>& state) {
        if (!state) {
            throw Error("this Recording has been moved from; use the one that it was moved to");
        }
        return *state;
    }

    /// Runs a step whose failure is the encoder's.
    template <class Step>
    auto telling(Step step) {
        try {
            return step();
        } catch (const Error&) {
            has_told = true;
            throw;
        }
    }

    /// It keeps the device alive.
    std::shared_ptr<present::ViewerCore> core;
    present::Recorder recorder;
    bool is_finished = false;
    bool has_told = false;
};

Recording::Recording(std::unique_ptr<State> state) noexcept : state_(std::move(state)) {}
Recording::Recording(Recording&& other) noexcept = default;
Recording& Recording::operator=(Recording&& other) noexcept = default;
Recording::~Recording() = default;

void Recording::add_frame() {
    State& state = State::of(state_);
    if (state.is_finished) {
        throw Error("this Recording has been finished; start another with viewer.record()");
    }
    const auto download = state.telling([&] { return state.recorder.take(true); });
    try {
        state.core->capture(state.recorder.size(), download);
    } catch (...) {
        // A loop that is stuck may still fill that one.
        state.recorder.put(
            std::make_shared<present::Download>(state.core->shared().subscription.gpu()), 0);
        throw;
    }
    state.recorder.put(download, 1);
}

void Recording::finish() {
    State& state = State::of(state_);
    state.end();
    state.telling([&] { state.recorder.finish(); });
}

Recording Viewer::record(const std::string& path, const RecordOptions& options) {
    State::shared_of(state_).lifetime.check_can_draw();
    return Recording(std::make_unique<Recording::State>(state_->core, path, options));
}

} // namespace transom
