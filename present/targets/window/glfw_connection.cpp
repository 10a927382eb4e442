#include "present/targets/window/glfw_connection.hpp"

#include "base/thread.hpp"
#include "base/write_signal_guard.hpp"
#include "present/targets/window/window_system.hpp"

#include <poll.h>

#include <cstdlib>
#include <utility>

namespace transom::present {
namespace {

/// What is known of GLFW from one connection to the next. Apart from `pins`, it is used only while
/// a connection starts or stops, and so under GlfwSession's mutex.
struct GlfwState {
    /// How many Vulkan surfaces use GLFW's connection to the display.
    std::atomic<int> pins = 0;
    /// GLFW's socket, if the application does not use GLFW too.
    base::DisplaySocket our_socket;
    /// Once a viewer has had `manual_events`, GLFW keeps running for as long as its display does.
    bool was_manual = false;
    /// False if the compositor went before libdecor heard from it, as glfwTerminate then hangs.
    bool can_stop = true;
};

/// Never destroyed, as a viewer can still be open when the process exits.
GlfwState& glfw_state() {
    static auto* const state = new GlfwState;
    return *state;
}

/// Keeps GLFW from connecting to an input method, on which Xlib spins once the display has gone.
/// A viewer takes no text. Replacing a variable that exists does not disturb other threads' reads.
class NoInputMethod {
public:
    NoInputMethod() {
        if (const char* value = std::getenv(variable)) {
            before_ = value;
            setenv(variable, "@im=none", 1);
        }
    }
    NoInputMethod(const NoInputMethod&) = delete;
    NoInputMethod& operator=(const NoInputMethod&) = delete;
    ~NoInputMethod() {
        if (before_) {
            setenv(variable, before_->c_str(), 1);
        }
    }

private:
    static constexpr const char* variable = "XMODIFIERS";
    std::optional<std::string> before_;
};

std::string name_of_display(WindowSystem system) {
    const char* name = std::getenv(system == WindowSystem::x11 ? "DISPLAY" : "WAYLAND_DISPLAY");
    return name != nullptr ? name : "";
}

void terminate_glfw(bool is_lost) {
    const XlibTrap trap;
    // glfwTerminate cannot be called again if an exception cuts it short.
    if (XDisplay* display = glfw().x_display()) {
        prepare_to_close(display, is_lost);
    }
    glfw().glfwTerminate();
    glfw_state().was_manual = false;
}

/// Terminates a GLFW whose display has gone, so that it can be started again.
void terminate_lost_glfw() {
    GlfwState& state = glfw_state();
    if (glfw().socket() != state.our_socket) {
        throw Error("the application's GLFW has lost its display; call glfwTerminate first");
    }
    // The viewers' threads are freeing their surfaces, which must go before the connection does.
    const auto limit = std::chrono::steady_clock::now() + base::display_timeout();
    while (state.pins > 0 && std::chrono::steady_clock::now() < limit) {
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    if (state.pins > 0 || !state.can_stop) {
        throw Error("GLFW or the driver is stuck on a display that was lost; restart the "
                    "program to have windows again");
    }
    terminate_glfw(true);
}

} // namespace

GlfwConnection::GlfwConnection(bool manual) : is_manual(manual) {
    if (manual) {
        start();
        return;
    }
    const auto started = std::make_shared<std::promise<void>>();
    std::future<void> outcome = started->get_future();
    thread_ = base::start_thread("transom-window", [this, started] { run_event_loop(*started); });
    try {
        outcome.get();
    } catch (...) {
        thread_.join();
        throw;
    }
}

void GlfwConnection::stop() {
    if (!is_manual) {
        post([] {}, true);
        thread_.join();
    }
    watch->stop();
    is_finished_ = is_ours;
}

bool GlfwConnection::post(std::function<void()> task, bool is_last) {
    const std::scoped_lock lock(tasks_mutex_);
    if (has_last_task_) {
        return false;
    }
    has_last_task_ = is_last;
    tasks_.push_back(std::move(task));
    wakeup_.raise();
    return true;
}

// The application's connection is never cut, so it may work again after a silence.
bool GlfwConnection::can_call() {
    return is_ours ? watch->loss().empty() : socket_.is_connected();
}

void GlfwConnection::attempt(const std::function<void()>& calls) {
    if (!can_call()) {
        return;
    }
    const base::WriteSignalGuard no_sigpipe;
    try {
        const XlibTrap trap(x_display);
        calls();
    } catch (const XConnectionBroken& error) {
        watch->lose(error.what());
    }
    notice_wayland_error();
}

// This polls, since glfwWaitEvents is ended by glfwPostEmptyEvent, which can block on the display.
void GlfwConnection::handle_events(int milliseconds) {
    const bool is_live = can_call();
    if (milliseconds > 0 && !(is_live && x_display != nullptr && x_display->queued_events > 0)) {
        pollfd files[] = {{.fd = wakeup_.descriptor(), .events = POLLIN},
                          {.fd = is_live ? socket_.number() : -1, .events = POLLIN}};
        poll(files, 2, is_live || is_manual ? milliseconds : -1);
        wakeup_.lower();
    }
    attempt(glfw().glfwPollEvents);
}

// libwayland can give up on a connection whose socket is still open.
bool GlfwConnection::notice_wayland_error() {
    const bool has_failed =
        wayland_display_ != nullptr && glfw().wl_display_get_error(wayland_display_) != 0;
    if (has_failed) {
        watch->lose("the connection to the compositor broke");
    }
    return has_failed;
}

void GlfwConnection::start() {
    const Glfw& api = glfw();
    GlfwState& state = glfw_state();
    const base::WriteSignalGuard no_sigpipe;
    if (api.is_started() && !api.socket().is_connected()) {
        terminate_lost_glfw();
    }
    if (api.is_started()) {
        is_ours = api.socket() == state.our_socket || (!is_manual && !state.was_manual);
        const XDisplay* display = api.x_display();
        const auto system = display != nullptr ? WindowSystem::x11 : WindowSystem::wayland;
        name = display != nullptr ? display->name : name_of_display(system);
        watch.emplace(system, name);
    } else {
        is_ours = !is_manual || !api.is_shared;
        state.was_manual = false;
        start_window_system(api.build(), [this](WindowSystem system) { return open(system); });
    }
    state.was_manual = state.was_manual || is_manual;
    x_display = api.x_display();
    wayland_display_ = api.wayland_display();
    socket_ = api.socket();
    watch->follow(socket_);
    if (is_ours) {
        state.our_socket = socket_;
        base::adopt_display_socket(socket_);
        if (x_display != nullptr) {
            ignore_all_x_errors(x_display);
        }
    }
}

std::string GlfwConnection::open(WindowSystem system) {
    name = name_of_display(system);
    watch.reset();
    watch.emplace(system, name);
    if (std::string loss = watch->loss(); !loss.empty()) {
        return loss;
    }
    std::optional<NoInputMethod> no_input_method;
    if (is_ours) {
        no_input_method.emplace();
    }
    const base::ConnectingToDisplay connecting(name);
    try {
        const XErrorsIgnored ignored;
        const XlibTrap trap(nullptr);
        std::string failure = glfw().start(system);
        if (void* display = failure.empty() ? glfw().wayland_display() : nullptr) {
            glfw_state().can_stop = glfw().wl_display_roundtrip(display) >= 0;
        }
        return failure;
    } catch (const XConnectionBroken& error) {
        watch->lose(error.what());
        return watch->loss();
    }
}

void GlfwConnection::run_event_loop(std::promise<void>& started) {
    try {
        start();
    } catch (...) {
        started.set_exception(std::current_exception());
        return;
    }
    started.set_value();
    for (bool is_last = false; !is_last;) {
        // A Vulkan driver that shares the connection can read an event off the socket and leave
        // it queued, which wakes nobody.
        handle_events(100);
        std::unique_lock lock(tasks_mutex_);
        const auto due = std::exchange(tasks_, {});
        is_last = has_last_task_;
        lock.unlock();
        for (const auto& task : due) {
            task();
        }
        if (!due.empty()) {
            handle_events(0);
        }
    }
    const GlfwState& state = glfw_state();
    if (is_ours && !state.was_manual && state.can_stop && state.pins == 0) {
        terminate_glfw(!watch->loss().empty());
    }
}

bool GlfwConnection::is_our_glfw_running() {
    return glfw_state().our_socket.is_open();
}

std::shared_ptr<void> GlfwConnection::pin() {
    ++glfw_state().pins;
    return {&glfw_state(), [](GlfwState* state) { --state->pins; }};
}

} // namespace transom::present
