#pragma once

#include "present/viewer/viewer_core.hpp"

namespace transom {

struct Viewer::State {
    State(const Bridge& bridge, const ViewerOptions& options)
        : core(present::ViewerCore::start(bridge, options)) {}
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    ~State() { core->stop(); }

    static present::ViewerCore& core_of(const std::unique_ptr<State>& state) {
        if (!state) {
            throw Error("this Viewer has been moved from; use the one that it was moved to");
        }
        return *state->core;
    }

    static present::Shared& shared_of(const std::unique_ptr<State>& state) {
        return core_of(state).shared();
    }

    std::shared_ptr<present::ViewerCore> core;
};

} // namespace transom
