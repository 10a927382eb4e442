#pragma once

#include "base/float_guard.hpp"
#include "present/viewer/viewer_core.hpp"

namespace transom {

struct Viewer::State {
    State(const Bridge& bridge, const ViewerOptions& options) {
        const base::FloatGuard guard;
        core = present::ViewerCore::start(bridge, options);
    }
    State(const State&) = delete;
    State& operator=(const State&) = delete;

    ~State() {
        if (!is_forked()) {
            const base::FloatGuard guard;
            core->stop();
        }
    }

    /// A forked child has none of the viewer's threads, and its sockets are the parent's.
    [[nodiscard]] bool is_forked() const noexcept {
        return core->shared().subscription.is_inherited();
    }

    static present::ViewerCore& core_of(const std::unique_ptr<State>& state) {
        if (!state) {
            throw Error("this Viewer has been moved from; use the one that it was moved to");
        }
        return *state->core;
    }

    static present::SharedState& shared_of(const std::unique_ptr<State>& state) {
        return core_of(state).shared();
    }

    std::shared_ptr<present::ViewerCore> core;
};

} // namespace transom
