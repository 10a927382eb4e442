#include "present/targets/glfw.hpp"

#include "interop/thread.hpp"

#include <transom/error.hpp>

#include <fmt/format.h>

#include <atomic>
#include <cstdlib>
#include <future>
#include <mutex>
#include <utility>
#include <vector>

namespace transom::present {
namespace {

Glfw load() {
    const LoadedLibrary library("libglfw.so.3", "libglfw3, version 3.3 or later");
    Glfw loaded;
    TRANSOM_GLFW_FUNCTIONS(TRANSOM_LOAD_FUNCTION)
    if (library.find("glfwGetX11Display", loaded.glfwGetX11Display) &&
        library.find("glfwGetX11Window", loaded.glfwGetX11Window)) {
        const LoadedLibrary xlib("libX11.so.6", "libx11-6");
        xlib.require("XDisplayString", loaded.XDisplayString);
        xlib.require("XSync", loaded.XSync);
        xlib.require("XSetErrorHandler", loaded.XSetErrorHandler);
    }
    return loaded;
}

void start_glfw() {
    if (glfw().glfwInit() != GLFW_TRUE) {
        throw Error(
            fmt::format("the display cannot be opened ({}); check DISPLAY", glfw().last_error()));
    }
}

bool is_set(const char* variable) {
    const char* value = std::getenv(variable);
    return value != nullptr && *value != '\0';
}

struct Pump {
    /// Guards the sessions' counts and the thread's life.
    std::mutex sessions_mutex;
    int automatic_sessions = 0;
    int manual_sessions = 0;
    /// Once an application has had a hand in GLFW, stopping it is not ours to do.
    bool ever_manual = false;
    std::thread thread;

    std::mutex tasks_mutex;
    std::vector<std::function<void()>> tasks;
    bool running = false;

    void run(std::promise<void>& started) {
        try {
            start_glfw();
        } catch (...) {
            started.set_exception(std::current_exception());
            return;
        }
        running = true;
        started.set_value();
        while (running) {
            // A Vulkan driver that shares the X connection can read an event off the socket and
            // leave it queued, which wakes nobody.
            glfw().glfwWaitEventsTimeout(0.1);
            std::unique_lock lock(tasks_mutex);
            const auto due = std::exchange(tasks, {});
            lock.unlock();
            for (const auto& task : due) {
                task();
            }
        }
        if (!ever_manual) {
            glfw().glfwTerminate();
        }
    }
};

/// Never destroyed, as a viewer can still be open when the process exits.
Pump& pump() {
    static Pump* const instance = new Pump;
    return *instance;
}

} // namespace

std::string Glfw::last_error() const {
    const char* text = nullptr;
    glfwGetError(&text);
    return text != nullptr ? text : "GLFW gives no reason";
}

void* Glfw::x_display() const {
    return XSync != nullptr ? glfwGetX11Display() : nullptr;
}

// The handler is the whole process's, so other connections' errors are passed on.
void Glfw::despite_errors(void (*call)(GLFWwindow*), GLFWwindow* window) const {
    static std::atomic<void*> ours;
    static std::atomic<XErrorHandler> usual;
    ours = x_display();
    if (ours == nullptr) {
        call(window);
        return;
    }
    usual = XSetErrorHandler([](void* display, void* error) {
        const XErrorHandler next = usual;
        return display == ours || next == nullptr ? 0 : next(display, error);
    });
    call(window);
    XSync(ours, 0);
    XSetErrorHandler(usual);
}

const Glfw& glfw() {
    static const Glfw loaded = load();
    return loaded;
}

GlfwSession::GlfwSession(bool manual) : manual_(manual) {
    if (!is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY")) {
        throw Error("there is no display, as DISPLAY is not set; run on a desktop, or under "
                    "xvfb-run");
    }
    Pump& shared = pump();
    const std::scoped_lock lock(shared.sessions_mutex);
    if ((manual ? shared.automatic_sessions : shared.manual_sessions) > 0) {
        throw Error("GLFW serves one thread, and another viewer's window has it; give all viewers "
                    "the same manual_events");
    }
    if (manual) {
        start_glfw();
        shared.ever_manual = true;
    } else if (shared.automatic_sessions == 0) {
        const auto started = std::make_shared<std::promise<void>>();
        std::future<void> outcome = started->get_future();
        shared.thread =
            interop::start_thread("transom-window", [started] { pump().run(*started); });
        try {
            outcome.get();
        } catch (...) {
            shared.thread.join();
            throw;
        }
    }
    ++(manual ? shared.manual_sessions : shared.automatic_sessions);
}

GlfwSession::~GlfwSession() {
    Pump& shared = pump();
    const std::scoped_lock lock(shared.sessions_mutex);
    if (manual_) {
        --shared.manual_sessions;
    } else if (--shared.automatic_sessions == 0) {
        post([] { pump().running = false; });
        shared.thread.join();
    }
}

void GlfwSession::run(const std::function<void()>& task) const {
    if (manual_) {
        task();
        return;
    }
    const auto packaged = std::make_shared<std::packaged_task<void()>>(task);
    std::future<void> done = packaged->get_future();
    post([packaged] { (*packaged)(); });
    done.get();
}

void GlfwSession::post(std::function<void()> task) {
    // The lock keeps the last task from stopping GLFW before the wake-up call has returned.
    const std::scoped_lock lock(pump().tasks_mutex);
    pump().tasks.push_back(std::move(task));
    glfw().glfwPostEmptyEvent();
}

} // namespace transom::present
