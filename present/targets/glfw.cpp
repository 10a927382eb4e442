#include "present/targets/glfw.hpp"

#include "interop/thread.hpp"
#include "present/targets/window_system.hpp"

#include <transom/error.hpp>

#include <fmt/format.h>

#include <atomic>
#include <cerrno>
#include <future>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

namespace transom::present {
namespace {

// From GLFW 3.4's header, which need not be the one that this is compiled against.
constexpr int platform_hint = 0x00050003;
constexpr int any_platform = 0x00060000;
constexpr int wayland_platform = 0x00060003;
constexpr int x11_platform = 0x00060004;

/// GLFW 3.4 loads a window system's library only when it starts on that system, and says so itself
/// if that is missing.
std::optional<LoadedLibrary> load_if_installed(const char* file, const char* package) {
    try {
        return LoadedLibrary(file, package);
    } catch (const Error&) {
        return std::nullopt;
    }
}

Glfw load() {
    const LoadedLibrary library("libglfw.so.3", "libglfw3, version 3.3 or later");
    Glfw loaded;
    TRANSOM_GLFW_FUNCTIONS(TRANSOM_LOAD_FUNCTION)
    library.find("glfwGetPlatform", loaded.glfwGetPlatform);
    if (library.find("glfwGetX11Display", loaded.glfwGetX11Display) &&
        library.find("glfwGetX11Window", loaded.glfwGetX11Window)) {
        if (const auto xlib = load_if_installed("libX11.so.6", "libx11-6")) {
            xlib->require("XDisplayString", loaded.XDisplayString);
            xlib->require("XSync", loaded.XSync);
            xlib->require("XSetErrorHandler", loaded.XSetErrorHandler);
        }
    }
    if (library.find("glfwGetWaylandDisplay", loaded.glfwGetWaylandDisplay)) {
        if (const auto client = load_if_installed("libwayland-client.so.0", "libwayland-client0")) {
            client->require("wl_display_flush", loaded.wl_display_flush);
            client->require("wl_display_roundtrip", loaded.wl_display_roundtrip);
        }
    }
    return loaded;
}

/// Where the application has started GLFW already, `glfwInit` does nothing, and its choice stands.
void start_glfw() {
    const Glfw& api = glfw();
    GlfwBuild build = {.has_x11 = api.glfwGetX11Display != nullptr,
                       .has_wayland = api.glfwGetWaylandDisplay != nullptr};
    api.glfwGetVersion(&build.major, &build.minor, nullptr);
    const auto ask_for = [&](int platform) {
        if (api.glfwGetPlatform != nullptr) {
            api.glfwInitHint(platform_hint, platform);
        }
    };
    start_window_system(build, [&](WindowSystem system) {
        ask_for(system == WindowSystem::x11 ? x11_platform : wayland_platform);
        std::string failure = api.glfwInit() == GLFW_TRUE ? "" : api.last_error();
        ask_for(any_platform);
        return failure;
    });
}

bool has_lost_compositor() {
    void* display = glfw().wayland_display();
    return display != nullptr && glfw().wl_display_flush(display) < 0 && errno != EAGAIN;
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
            // GLFW has then asked each window to close, and no longer waits.
            if (has_lost_compositor()) {
                std::this_thread::sleep_for(std::chrono::milliseconds(50));
            }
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
    const bool is_current = glfwGetPlatform == nullptr || glfwGetPlatform() == x11_platform;
    return XSync != nullptr && is_current ? glfwGetX11Display() : nullptr;
}

void* Glfw::wayland_display() const {
    const bool is_current = glfwGetPlatform == nullptr || glfwGetPlatform() == wayland_platform;
    return wl_display_flush != nullptr && is_current ? glfwGetWaylandDisplay() : nullptr;
}

void Glfw::hide(GLFWwindow* window) const {
    despite_errors(glfwHideWindow, window);
    if (void* display = wayland_display()) {
        wl_display_flush(display);
    }
}

void Glfw::destroy(GLFWwindow* window) const {
    // GLFW 3.4 goes on repeating a held key for a destroyed window, and crashes, unless it has
    // first heard that the window lost the keyboard. Not every compositor takes that from a hidden
    // window, which is then left for `glfwTerminate`.
    if (void* display = wayland_display()) {
        glfwHideWindow(window);
        wl_display_roundtrip(display);
        if (glfwGetWindowAttrib(window, GLFW_FOCUSED) == GLFW_TRUE) {
            return;
        }
    }
    despite_errors(glfwDestroyWindow, window);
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
    require_display();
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
