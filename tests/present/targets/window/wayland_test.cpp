// Viewers in a Wayland session, with the GLFW that is installed. To try another, put its folder in
// LD_LIBRARY_PATH and run `window_tests --machine=real-host --gtest_filter='Wayland*'`.
#include "mock_compositor.hpp"
#include "present/targets/window/wayland_globals.hpp"
#include "windows.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

namespace support {
namespace {

bool glfw_has(const char* function) {
    void* library = dlopen("libglfw.so.3", RTLD_NOW);
    return library != nullptr && dlsym(library, function) != nullptr;
}

class Wayland : public PictureTest {
protected:
    void SetUp() override {
        if (const std::string obstacle = Desktop::obstacle(); !obstacle.empty()) {
            GTEST_SKIP() << obstacle;
        }
        desktop.emplace();
    }

    Environment session{"XDG_SESSION_TYPE", "wayland"};
    std::optional<Desktop> desktop;
};

TEST_F(Wayland, ACompositorThatGlfwCannotUseLeavesX11OrNoWindow) {
    for (const char* missing : {"wl_compositor", "xdg_wm_base"}) {
        const MockCompositor compositor(MockCompositor::all_but(missing));
        const Environment no_x("DISPLAY", nullptr);
        EXPECT_REFUSED(Viewer(bridge, window()), "neither X11");
    }
    if (!glfw_has("glfwGetX11Display")) {
        GTEST_SKIP() << "this GLFW was built without X11";
    }
    const MockCompositor compositor(MockCompositor::all_but("wl_seat"));
    const Viewer viewer(bridge, window());
    EXPECT_TRUE(eventually([&] { return desktop->has_window(); }));
}

/// Weston is the desktop's one window, and its kiosk shell fills that with the viewer.
class WaylandUnderWeston : public Wayland {
protected:
    void SetUp() override {
        if (!glfw_has("glfwGetWaylandDisplay")) {
            GTEST_SKIP() << "this GLFW was built without Wayland";
        }
        if (!glfw_has("glfwGetPlatform") || dlopen("libdecor-0.so.0", RTLD_NOW) == nullptr) {
            GTEST_SKIP()
                << "without GLFW 3.4 and libdecor, a window that fills the screen has borders";
        }
        if (std::system("command -v weston >/dev/null && command -v xdotool >/dev/null") != 0) {
            GTEST_SKIP() << "Weston or xdotool is not installed";
        }
        rig::configure([](rig::Settings& settings) { settings.gpu_presents = true; });
        bridge = transom::Bridge(queue->stream());
        Wayland::SetUp();
    }

    void TearDown() override { stop_weston(); }

    void start_weston(const char* backend, const char* scale = "--scale=1") {
        const std::string config =
            "--config=" +
            folder_.save("weston.ini", "[keyboard]\nrepeat-delay=1\nrepeat-rate=1000\n");
        weston_ = fork();
        if (weston_ == 0) {
            prctl(PR_SET_PDEATHSIG, SIGKILL);
            dup2(::open("/dev/null", O_WRONLY), STDERR_FILENO);
            execlp("weston", "weston", backend, scale, "--shell=kiosk-shell.so", "--use-pixman",
                   config.c_str(), "--socket=weston", "--width=320", "--height=240", nullptr);
            _exit(127);
        }
        x_display_ = std::getenv("DISPLAY");
        no_x_.emplace("DISPLAY", nullptr);
        ASSERT_TRUE(eventually([] {
            return error_of([] { transom::present::list_wayland_globals("weston", 30s); }).empty();
        }));
    }

    void freeze_weston() const { kill(weston_, SIGSTOP); }

    void stop_weston() {
        if (weston_ > 0) {
            kill(weston_, SIGKILL);
            waitpid(std::exchange(weston_, 0), nullptr, 0);
        }
        no_x_.reset();
    }

    void xdotool(const std::string& commands) const {
        EXPECT_EQ(std::system(("DISPLAY=" + x_display_ + " xdotool " + commands).c_str()), 0);
    }

    /// Waits until the screen has the viewer's own picture, at that size. Weston draws the cursor
    /// too, so that is put in the last quarter of the rows, which is not compared.
    [[nodiscard]] bool fills_screen(Viewer& viewer, int width, int height) const {
        EXPECT_TRUE(eventually([&] { return desktop->has_window(); }));
        // Weston learns where the cursor is only as it comes in.
        xdotool("mousemove 799 599 mousemove 10 " + std::to_string(height - 2));
        return eventually([&] {
            const transom::Picture picture = viewer.capture();
            const transom::Picture screen = desktop->screenshot();
            return picture.width == width && picture.height == height &&
                   screen.rgba.size() == picture.rgba.size() &&
                   std::equal(screen.rgba.begin(), screen.rgba.end() - std::ssize(screen.rgba) / 4,
                              picture.rgba.begin());
        });
    }

private:
    Folder folder_;
    Environment runtime_folder_{"XDG_RUNTIME_DIR", (folder_ / "").c_str()};
    Environment display_{"WAYLAND_DISPLAY", "weston"};
    std::optional<Environment> no_x_;
    std::string x_display_;
    pid_t weston_ = 0;
};

TEST_F(WaylandUnderWeston, ItShowsExactPixelsAndTakesInputAndOutlivesTheCompositor) {
    start_weston("--backend=x11-backend.so");
    Viewer viewer(bridge, window());
    viewer.add(transom::Surface{array_of<float>({2, 2}, {1, 0, 0, 0})});
    ASSERT_TRUE(fills_screen(viewer, 320, 240));
    const transom::Picture before = viewer.capture();
    xdotool("mousemove 100 100 mousedown 1 mousemove 190 100 mouseup 1");
    EXPECT_TRUE(eventually([&] { return viewer.capture().rgba != before.rgba; }));
    stop_weston();
    viewer.wait();
    EXPECT_TRUE(viewer.is_open() && viewer.is_headless());
    EXPECT_EQ(viewer.capture().width, 320);
}

TEST_F(WaylandUnderWeston, AFrozenCompositorIsLostAndItsSuccessorGetsAWindow) {
    const Environment timeout("TRANSOM_DISPLAY_TIMEOUT", "2");
    start_weston("--backend=x11-backend.so");
    Viewer viewer(bridge, window());
    ASSERT_TRUE(fills_screen(viewer, 320, 240));
    freeze_weston();
    viewer.add(transom::Surface{array_of<float>({2, 2}, {1, 0, 0, 0})});
    viewer.wait();
    EXPECT_TRUE(viewer.is_open() && viewer.is_headless());
    EXPECT_EQ(viewer.capture().width, 320);
    stop_weston();
    start_weston("--backend=x11-backend.so");
    Viewer next(bridge, window());
    EXPECT_TRUE(fills_screen(next, 320, 240));
}

TEST_F(WaylandUnderWeston, LinesGrowWithAScaleThatComesAfterTheWindowOpens) {
    start_weston("--backend=x11-backend.so", "--scale=2");
    Viewer viewer(bridge, window());
    using Place = std::array<float, 2>;
    viewer.add(transom::Lines{
        .positions = array_of<Place>({2}, {{-1, 0}, {1, 0}}), .color = {1, 1, 1}, .width = 5});
    ASSERT_TRUE(fills_screen(viewer, 640, 480));
    const transom::Picture picture = viewer.capture();
    const Pixels pixels = pixels_of(picture);
    const auto width = static_cast<std::size_t>(picture.width);
    int thickness = 0;
    for (std::size_t at = width / 2; at < pixels.size(); at += width) {
        thickness += pixels[at][0] > 128 ? 1 : 0;
    }
    EXPECT_EQ(thickness, 10);
}

TEST_F(WaylandUnderWeston, AViewerCanGoWhileAKeyRepeatsInIt) {
    start_weston("--backend=x11-backend.so");
    // GLFW runs for as long as there is a viewer. This one is hidden, so it cannot take the
    // keyboard.
    Viewer staying(bridge, window());
    staying.close();
    {
        Viewer going(bridge, window());
        ASSERT_TRUE(fills_screen(going, 320, 240));
        xdotool("keydown x");
        ASSERT_TRUE(eventually([&] { return going.key_down("x"); }));
    }
    Viewer next(bridge, window());
    EXPECT_TRUE(fills_screen(next, 320, 240));
}

TEST_F(WaylandUnderWeston, WithNoSeatThereIsAWindowOrItsCause) {
    start_weston("--backend=headless-backend.so");
    const std::string error = error_of([&] { (void)Viewer(bridge, window()).capture(); });
    EXPECT_TRUE(error.empty() || error.find("no wl_seat") != std::string::npos) << error;
}

} // namespace
} // namespace support
