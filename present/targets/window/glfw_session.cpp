#include "present/targets/window/glfw_session.hpp"

#include "base/fork_safety.hpp"
#include "present/targets/window/glfw_connection.hpp"
#include "present/targets/window/window_system.hpp"

#include <future>
#include <utility>

namespace transom::present {
namespace {

/// The process's one connection, and how many sessions share it.
struct SharedConnection {
    static constexpr std::uint64_t not_running = UINT64_MAX;
    /// The `fork_count` of the process in which GLFW runs. A forked child reads it without the
    /// mutex, which a thread of its parent may have held.
    std::atomic<std::uint64_t> forks = not_running;

    /// Guards the rest, and is held while a connection starts or stops.
    std::mutex mutex;
    std::shared_ptr<GlfwConnection> current;
    int sessions = 0;
};

/// Never destroyed, as a viewer can still be open when the process exits.
SharedConnection& shared_connection() {
    static auto* const state = new SharedConnection;
    return *state;
}

void end_glfw_connection(SharedConnection& state) {
    if (state.current) {
        std::exchange(state.current, nullptr)->stop();
    }
    state.sessions = 0;
    XlibTrap::uninstall();
    if (!GlfwConnection::is_our_glfw_running()) {
        state.forks = SharedConnection::not_running;
    }
}

} // namespace

GlfwSession::GlfwSession(bool manual) {
    require_display();
    SharedConnection& state = shared_connection();
    if (const std::uint64_t forks = state.forks;
        forks != SharedConnection::not_running && forks != base::fork_count()) {
        throw Error("this process was forked from one that had a window; start it with spawn or "
                    "exec");
    }
    const std::scoped_lock lock(state.mutex);
    if (const auto& old = state.current;
        old && (old->is_ours || old->is_manual) && !old->watch->loss().empty()) {
        end_glfw_connection(state);
    }
    if (!state.current) {
        state.forks = base::fork_count();
        try {
            state.current = std::make_shared<GlfwConnection>(manual);
        } catch (...) {
            end_glfw_connection(state);
            throw;
        }
    } else if (state.current->is_manual != manual) {
        throw Error("GLFW serves one thread, and another viewer's window has it; give all viewers "
                    "the same manual_events");
    }
    connection_ = state.current;
    ++state.sessions;
}

GlfwSession::~GlfwSession() {
    if (connection_->is_inherited()) {
        return;
    }
    SharedConnection& state = shared_connection();
    const std::scoped_lock lock(state.mutex);
    if (connection_ == state.current && --state.sessions == 0) {
        end_glfw_connection(state);
    }
}

void GlfwSession::run(const std::function<void()>& task) const {
    if (connection_->is_inherited() || !connection_->has_windows()) {
        return;
    }
    if (connection_->is_manual) {
        task();
        return;
    }
    const auto packaged = std::make_shared<std::packaged_task<void()>>(task);
    std::future<void> done = packaged->get_future();
    if (connection_->post([packaged] { (*packaged)(); })) {
        done.get();
    }
}

void GlfwSession::post(std::function<void()> task) const {
    if (!connection_->is_inherited()) {
        connection_->post([connection = connection_.get(), task = std::move(task)] {
            connection->attempt(task);
        });
    }
}

void GlfwSession::attempt(const std::function<void()>& calls) const {
    if (!connection_->is_inherited()) {
        connection_->attempt(calls);
    }
}

void GlfwSession::handle_events(double seconds) const {
    if (!connection_->is_inherited()) {
        connection_->handle_events(static_cast<int>(1000 * seconds));
    }
}

void GlfwSession::ignore_errors_about(std::uint32_t x_window) const {
    if (!connection_->is_ours) {
        ignore_x_errors_about(connection_->x_display, x_window);
    }
}

bool GlfwSession::has_hung_up() const {
    return connection_->has_hung_up();
}

bool GlfwSession::can_wait() const {
    return connection_->is_ours;
}

void GlfwSession::watch(std::uint32_t x_window, DisplayWatch::Lost lost) {
    connection_->watch->add(this, x_window, std::move(lost));
}

void GlfwSession::stop_watching() {
    if (!connection_->is_inherited()) {
        connection_->watch->remove(this);
    }
}

std::string GlfwSession::loss() const {
    return connection_->watch->loss();
}

const std::string& GlfwSession::display_name() const noexcept {
    return connection_->name;
}

std::shared_ptr<void> GlfwSession::pin() {
    return GlfwConnection::pin();
}

} // namespace transom::present
