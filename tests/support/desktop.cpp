#include "desktop.hpp"

#include <X11/Xatom.h>
#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <X11/keysym.h>

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <stdexcept>
#include <utility>

namespace support {
namespace {

/// Returns the server's process, and sets `name` to its display.
pid_t start_server(std::string& name, std::vector<std::string> flags) {
    int ends[2] = {};
    if (pipe(ends) != 0) {
        throw std::runtime_error("no pipe");
    }
    flags.insert(flags.begin(), {"Xvfb", "-displayfd", std::to_string(ends[1]), "-screen", "0",
                                 "1024x600x24", "-nolisten", "tcp", "-noreset"});
    std::vector<char*> command(flags.size() + 1);
    std::ranges::transform(flags, command.begin(), [](std::string& flag) { return flag.data(); });
    const pid_t server = fork();
    if (server == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        // Silence Xvfb, which complains about each display number that another test is using.
        dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
        execvp(command[0], command.data());
        _exit(127);
    }
    close(ends[1]);
    name = ":";
    for (char digit = 0; read(ends[0], &digit, 1) == 1 && digit != '\n';) {
        name += digit;
    }
    close(ends[0]);
    return server;
}

} // namespace

struct Desktop::State {
    explicit State(std::vector<std::string> flags) : server(start_server(name, std::move(flags))) {}

    std::string name;
    pid_t server;
    Environment variable{"DISPLAY", name.c_str()};
    Display* display = XOpenDisplay(name.c_str());

    Atom atom(const char* text) const { return XInternAtom(display, text, False); }

    [[nodiscard]] Window window() const {
        Window ignored = 0;
        Window* children = nullptr;
        unsigned count = 0;
        XQueryTree(display, DefaultRootWindow(display), &ignored, &ignored, &children, &count);
        Window found = 0;
        for (unsigned index = 0; index < count; ++index) {
            XWindowAttributes about = {};
            XGetWindowAttributes(display, children[index], &about);
            found = about.map_state == IsViewable ? children[index] : found;
        }
        XFree(children);
        return found;
    }

    void send(XEvent event) const {
        event.xany.window = window();
        XSendEvent(display, event.xany.window, False, NoEventMask, &event);
        XSync(display, False);
    }

    void button(int type, unsigned which) const {
        send({.xbutton = {.type = type, .button = which}});
    }
    void move(int x, int y) const { send({.xmotion = {.type = MotionNotify, .x = x, .y = y}}); }
};

std::string Desktop::obstacle() {
    return std::system("command -v Xvfb >/dev/null") == 0 ? "" : "Xvfb is not installed";
}

Desktop::Desktop(int dots_per_inch, std::vector<std::string> server_flags)
    : state_(std::make_unique<State>(std::move(server_flags))) {
    if (state_->display == nullptr) {
        throw std::runtime_error("Xvfb did not start");
    }
    // Ignore errors, since a window can disappear between one request and the next.
    XSetErrorHandler([](Display*, XErrorEvent*) { return 0; });
    const std::string resources = "Xft.dpi: " + std::to_string(dots_per_inch) + "\n";
    XChangeProperty(state_->display, DefaultRootWindow(state_->display), XA_RESOURCE_MANAGER,
                    XA_STRING, 8, PropModeReplace,
                    reinterpret_cast<const unsigned char*>(resources.data()),
                    static_cast<int>(resources.size()));
    XSync(state_->display, False);
}

Desktop::~Desktop() {
    if (state_->display != nullptr) {
        freeze(false);
        end(SIGTERM);
    }
}

void Desktop::end(int signal) const {
    XCloseDisplay(std::exchange(state_->display, nullptr));
    // A killed server leaves its socket file behind. Remove it first, since another test may take
    // the same display number as soon as this server has died.
    if (signal == SIGKILL) {
        unlink(("/tmp/.X11-unix/X" + state_->name.substr(1)).c_str());
    }
    kill(state_->server, signal);
    waitpid(state_->server, nullptr, 0);
}

void Desktop::freeze(bool frozen) const {
    kill(state_->server, frozen ? SIGSTOP : SIGCONT);
}

bool Desktop::has_window() const {
    return state_->window() != 0;
}

std::string Desktop::title() const {
    XTextProperty text = {};
    XGetTextProperty(state_->display, state_->window(), &text, state_->atom("_NET_WM_NAME"));
    std::string title(text.value, text.value + text.nitems);
    XFree(text.value);
    return title;
}

transom::Picture Desktop::screenshot() const {
    const Window window = state_->window();
    XWindowAttributes about = {};
    XGetWindowAttributes(state_->display, window, &about);
    XImage* image =
        XGetImage(state_->display, window, 0, 0, about.width, about.height, AllPlanes, ZPixmap);
    if (image == nullptr) {
        return {};
    }
    transom::Picture picture = {about.width, about.height};
    for (int index = 0; index < about.width * about.height; ++index) {
        const unsigned long pixel = XGetPixel(image, index % about.width, index / about.width);
        for (const unsigned long byte : {pixel >> 16U, pixel >> 8U, pixel, 255UL}) {
            picture.rgba.push_back(static_cast<std::uint8_t>(byte));
        }
    }
    XDestroyImage(image);
    return picture;
}

void Desktop::resize(int width, int height) const {
    XResizeWindow(state_->display, state_->window(), width, height);
    XSync(state_->display, False);
}

// Sets WM_STATE, as a window manager would.
void Desktop::minimise(bool minimised) const {
    const long words[2] = {minimised ? IconicState : NormalState, 0};
    const Atom name = state_->atom("WM_STATE");
    XChangeProperty(state_->display, state_->window(), name, name, 32, PropModeReplace,
                    reinterpret_cast<const unsigned char*>(words), 2);
    XSync(state_->display, False);
}

void Desktop::click_close() const {
    state_->send(
        {.xclient = {.type = ClientMessage,
                     .message_type = state_->atom("WM_PROTOCOLS"),
                     .format = 32,
                     .data = {.l = {static_cast<long>(state_->atom("WM_DELETE_WINDOW"))}}}});
}

void Desktop::drag(int right, int down, int from_x, int from_y) const {
    state_->move(from_x, from_y);
    state_->button(ButtonPress, Button1);
    state_->move(from_x + right, from_y + down);
    state_->button(ButtonRelease, Button1);
}

void Desktop::scroll_up() const {
    state_->button(ButtonPress, Button4);
}

void Desktop::hold_button_and_key() const {
    state_->move(5, 5);
    state_->button(ButtonPress, Button1);
    state_->send({.xkey = {.type = KeyPress,
                           .time = 1,
                           .keycode = XKeysymToKeycode(state_->display, XK_a)}});
}

void Desktop::destroy_window() const {
    XDestroyWindow(state_->display, state_->window());
    XSync(state_->display, False);
}

void Desktop::kill_client() const {
    XKillClient(state_->display, state_->window());
    XSync(state_->display, False);
}

} // namespace support
