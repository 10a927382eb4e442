#pragma once

#include "base/float_guard.hpp"
#include "present/viewer/ranks/ranks.hpp"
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

    /// Null unless it spans ranks.
    static present::SharedInput* input_of(const std::unique_ptr<State>& state) {
        present::Ranks* ranks = core_of(state).ranks();
        return ranks != nullptr ? &ranks->input() : nullptr;
    }

    static std::shared_ptr<present::Control> define(const std::unique_ptr<State>& state,
                                                    const std::string& name,
                                                    const present::Control::Definition& definition,
                                                    const present::Control::Start& start) {
        present::SharedInput* input = input_of(state);
        return input != nullptr ? input->widgets().define(name, definition, start)
                                : shared_of(state).controls->define(name, definition, start);
    }

    std::shared_ptr<present::ViewerCore> core;
};

} // namespace transom
