#include "present/viewer_state.hpp"

#include <cstdio>

namespace transom {

struct Recording::State {
    State(std::shared_ptr<present::Display> owner, const std::string& path,
          const RecordOptions& options)
        : display(std::move(owner)),
          recorder(display->gpu(), path, display->shot_size(options.width, options.height),
                   options) {}
    State(const State&) = delete;
    State& operator=(const State&) = delete;

    ~State() {
        try {
            recorder.finish();
        } catch (const std::exception& error) {
            if (!has_told) {
                std::fprintf(stderr, "transom: %s\n", error.what());
            }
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
    std::shared_ptr<present::Display> display;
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
        state.display->capture(state.recorder.size(), download);
    } catch (...) {
        // A display that is stuck may still fill that one.
        state.recorder.put(std::make_shared<present::Download>(state.display->gpu()), 0);
        throw;
    }
    state.recorder.put(download, 1);
}

void Recording::finish() {
    State& state = State::of(state_);
    state.is_finished = true;
    state.telling([&] { state.recorder.finish(); });
}

Recording Viewer::record(const std::string& path, const RecordOptions& options) {
    State::display_of(state_).check_can_draw();
    return Recording(std::make_unique<Recording::State>(state_->display, path, options));
}

} // namespace transom
