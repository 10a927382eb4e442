// However and whenever the display goes, the program goes on.
#include "support/heard.hpp"
#include "windows.hpp"
#include "x_proxy.hpp"

#include <dlfcn.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <future>

namespace support {
namespace {

std::ptrdiff_t times(const Heard& heard, std::string_view words) {
    return std::ranges::count_if(heard.lines(), [&](const std::string& line) {
        return line.find(words) != std::string::npos;
    });
}

class DisplayLoss : public Windows {
protected:
    [[nodiscard]] Viewer open_and_show(const transom::ViewerOptions& options = window()) {
        Viewer viewer = open(options);
        produce(1);
        EXPECT_TRUE(shows_last_frame());
        return viewer;
    }

    void expect_headless(Viewer& viewer) {
        viewer.wait();
        EXPECT_TRUE(viewer.is_open());
        EXPECT_TRUE(viewer.is_headless());
        produce(1);
        EXPECT_EQ(number_in(viewer.capture()), painted);
    }

    void replace_desktop() {
        desktop.reset();
        desktop.emplace();
    }

    static transom::ViewerOptions manual() {
        transom::ViewerOptions options = window();
        options.manual_events = true;
        return options;
    }

    Environment no_wayland{"WAYLAND_DISPLAY", nullptr};
};

/// For what does not depend on how pictures are presented.
class DisplayLossOnce : public DisplayLoss {};

std::vector<Route> on_host(const std::vector<Route>& all) {
    return machine().backend == transom::Backend::host ? all : std::vector<Route>();
}

GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(DisplayLoss);
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(DisplayLossOnce);
INSTANTIATE_TEST_SUITE_P(, DisplayLoss,
                         testing::ValuesIn(on_host({{Pacing::latest, Route::By::swapchain},
                                                    {Pacing::lockstep, Route::By::cpu_readback}})),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(, DisplayLossOnce,
                         testing::ValuesIn(on_host({{Pacing::latest, Route::By::cpu_readback}})),
                         testing::PrintToStringParamName());

TEST_P(DisplayLoss, EachViewerSaysSoOnceAndGoesOnAndALaterOneHasAWindow) {
    Viewer closed = open();
    closed.close();
    ASSERT_TRUE(eventually([&] { return !desktop->has_window(); }));
    Viewer minimised = open();
    desktop->minimise(true);
    Viewer busy = open_and_show();
    desktop->hold_button_and_key();
    ASSERT_TRUE(eventually([&] { return busy.key_down("a") && busy.mouse().left; }));

    const Heard heard;
    auto producer = std::async(std::launch::async, [&] {
        while (!busy.is_headless()) {
            produce(1);
        }
    });
    desktop->end(SIGKILL);
    producer.get();
    expect_headless(busy);
    expect_headless(minimised);
    EXPECT_TRUE(eventually([&] { return !busy.key_down("a") && !busy.mouse().left; }));
    EXPECT_EQ(number_in(closed.capture()), painted);

    replace_desktop();
    EXPECT_FALSE(open_and_show().is_headless());
    expect_headless(busy);
    EXPECT_EQ(times(heard, "the window has gone"), 2);
}

TEST_P(DisplayLoss, ADestroyedWindowLeavesTheOthersAndAKilledClientLeavesNothingBehind) {
    std::optional<std::pair<std::size_t, std::size_t>> first;
    const auto held = [] { return std::pair(count_own("fd"), count_own("task")); };
    for (int round = 0; round < 2; ++round) {
        {
            Viewer staying = open();
            Viewer going = open_and_show();
            desktop->destroy_window();
            // The second time nothing is drawn, so no call fails.
            produce(round == 0 ? 3 : 0);
            expect_headless(going);
            EXPECT_TRUE(shows_last_frame());
            EXPECT_FALSE(staying.is_headless());

            desktop->kill_client();
            expect_headless(staying);
        }
        first = first.value_or(held());
    }
    EXPECT_TRUE(
        eventually([&] { return held().first <= first->first && held().second <= first->second; }));
}

TEST_P(DisplayLoss, AFrozenServerHoldsNoFrameOrCaptureForGood) {
    const Environment timeout("TRANSOM_DISPLAY_TIMEOUT", "2");
    Viewer viewer = open_and_show();
    const Heard heard;
    desktop->freeze(true);
    produce(20);
    EXPECT_EQ(number_in(viewer.capture()), painted);
    expect_headless(viewer);
    EXPECT_EQ(times(heard, "did not answer"), 1);
    const std::uint64_t shown = bridge->stats().frames_shown;
    produce(10);
    EXPECT_EQ(number_in(viewer.capture()), painted);
    EXPECT_TRUE(!is_lockstep() || bridge->stats().frames_shown == shown + 10);
    desktop->freeze(false);
    EXPECT_TRUE(eventually([&] { return !desktop->has_window(); }));
}

TEST_P(DisplayLossOnce, AServerThatRefusedTheWatchIsStillSeenToFreeze) {
    const Environment timeout("TRANSOM_DISPLAY_TIMEOUT", "2");
    const XProxy proxy(XProxy::Over::loopback, INT_MAX, [](int number) { return number == 0; });
    Viewer viewer = open_and_show();
    desktop->freeze(true);
    EXPECT_TRUE(eventually([&] { return viewer.is_headless(); }));
    desktop->freeze(false);
}

TEST_P(DisplayLossOnce, ALimitOnFileSizeCostsNoWindow) {
    rlimit before = {};
    getrlimit(RLIMIT_FSIZE, &before);
    const rlimit small = {60000, before.rlim_max};
    setrlimit(RLIMIT_FSIZE, &small);
    EXPECT_FALSE(open_and_show().is_headless());
    setrlimit(RLIMIT_FSIZE, &before);
}

TEST_P(DisplayLossOnce, AFrozenServerHoldsNoOpeningOrDestroyingForGood) {
    const Environment timeout("TRANSOM_DISPLAY_TIMEOUT", "1");
    {
        const Viewer viewer = open();
        desktop->freeze(true);
    }
    EXPECT_REFUSED(Viewer(*bridge, window()), "did not answer");
    // Mesa's layer asks the display which GPU to list first.
    const Environment with_device_select("NODEVICE_SELECT", nullptr);
    open_bridge();
}

TEST_P(DisplayLossOnce, WithManualEventsItIsNoticedAndGlfwIsRestarted) {
    Viewer viewer = open_and_show(manual());
    desktop->end(SIGTERM);
    viewer.poll();
    expect_headless(viewer);
    {
        // Another test's server may have taken the old one's number.
        const Environment nobody("DISPLAY", (std::getenv("DISPLAY") + std::string("-")).c_str());
        EXPECT_TRUE(Viewer(*bridge, {.manual_events = true}).is_headless());
    }
    replace_desktop();
    Viewer next = open_and_show(manual());
    desktop->kill_client();
    expect_headless(next);
    viewer.poll();
}

int sockets_to_x_servers() {
    int count = 0;
    for (int number = 0; number < 1024; ++number) {
        sockaddr_un peer = {};
        socklen_t size = sizeof peer;
        if (getpeername(number, reinterpret_cast<sockaddr*>(&peer), &size) == 0 &&
            std::string_view(peer.sun_path, sizeof peer.sun_path).find("X11-unix") !=
                std::string_view::npos) {
            ++count;
        }
    }
    return count;
}

TEST_P(DisplayLossOnce, AForkedChildHasNoneOfOurConnections) {
    // The desktop has one, to play the user.
    constexpr int others = 1;
    const Viewer viewer = open_and_show();
    ASSERT_GT(sockets_to_x_servers(), others);
    const pid_t child = fork();
    if (child == 0) {
        _exit(sockets_to_x_servers());
    }
    int status = 0;
    waitpid(child, &status, 0);
    EXPECT_TRUE(WIFEXITED(status));
    EXPECT_EQ(WEXITSTATUS(status), others);
    produce(1);
    EXPECT_TRUE(shows_last_frame());
}

// What GLFW has allocated is lost if its start is cut short, so this has a process of its own.
TEST_P(DisplayLossOnce, ALinkThatIsCutWhileAWindowOpensOrClosesDoesNoHarm) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const auto cut_at_many_moments = [&] {
        int refusals = 0;
        const auto count_writes = [&](int limit) {
            const XProxy proxy(XProxy::Over::loopback, limit);
            const std::string error = error_of([&] { (void)Viewer(*bridge, window()); });
            refusals += error.starts_with("no window") ? 1 : 0;
            return limit - proxy.writes_left();
        };
        const int all = count_writes(INT_MAX);
        // The last few are GLFW's own, as it stops.
        for (int limit = 0; limit < all; limit += limit < all - 20 ? 13 : 1) {
            count_writes(limit);
        }
        const int before = refusals;
        count_writes(INT_MAX);
        _exit(before > 3 && refusals == before ? 0 : 2);
    };
    EXPECT_EXIT(cut_at_many_moments(), testing::ExitedWithCode(0), "");
}

template <class Function>
Function* function_of(const char* library, const char* name) {
    return reinterpret_cast<Function*>(dlsym(dlopen(library, RTLD_NOW), name));
}

TEST_P(DisplayLossOnce, AnApplicationThatStartedGlfwKeepsItsHandlerForItsOwnCalls) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const auto application = [&] {
        using Handler = int (*)(void*);
        static std::atomic<int> status = 2;
        function_of<int()>("libglfw.so.3", "glfwInit")();
        Viewer viewer = open(manual());
        function_of<Handler(Handler)>("libX11.so.6",
                                      "XSetIOErrorHandler")([](void*) -> int { _exit(status); });
        // Hiding a window that has gone is a protocol error.
        Viewer destroyed = open(manual());
        desktop->destroy_window();
        destroyed.close();
        destroyed = Viewer(*bridge, headless(8, 8));
        viewer.poll();
        desktop->end(SIGKILL);
        viewer.wait();
        viewer.poll();
        status = viewer.is_open() && viewer.is_headless() ? 0 : 3;
        function_of<void()>("libglfw.so.3", "glfwPollEvents")();
        _exit(4);
    };
    EXPECT_EXIT(application(), testing::ExitedWithCode(0), "");
}

} // namespace
} // namespace support
