#pragma once

#include "present/display.hpp"

namespace transom {

struct Viewer::State {
    State(const Bridge& bridge, const ViewerOptions& options)
        : display(present::Display::start(bridge, options)) {}
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    ~State() { display->stop(); }

    static present::Display& display_of(const std::unique_ptr<State>& state) {
        if (!state) {
            throw Error("this Viewer has been moved from; use the one that it was moved to");
        }
        return *state->display;
    }

    std::shared_ptr<present::Display> display;
};

} // namespace transom
