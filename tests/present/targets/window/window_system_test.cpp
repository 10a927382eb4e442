// The choice between X11 and Wayland, for every build of GLFW, whichever one is installed.
#include "mock_compositor.hpp"
#include "present/targets/window/wayland_globals.hpp"
#include "present/targets/window/window_system.hpp"
#include "support/fixture.hpp"

namespace support {
namespace {

using transom::present::GlfwBuild;
using transom::present::list_wayland_globals;
using transom::present::WindowSystem;
using Systems = std::vector<WindowSystem>;

class WindowSystems : public testing::Test {
protected:
    /// The systems on which GLFW was started. Only Wayland works, unless `x11_works`.
    static Systems tried(const GlfwBuild& glfw, bool x11_works = false) {
        Systems systems;
        start_window_system(glfw, [&](WindowSystem system) {
            systems.push_back(system);
            return system == WindowSystem::x11 && !x11_works ? "no X server" : "";
        });
        return systems;
    }

    static constexpr GlfwBuild both = {3, 4, true, true};
    Environment x_display{"DISPLAY", "named"};
};

TEST_F(WindowSystems, X11ComesFirstAndThenWayland) {
    const MockCompositor compositor(MockCompositor::all_but(""));
    EXPECT_EQ(tried(both, true), Systems{WindowSystem::x11});
    EXPECT_EQ(tried(both), (Systems{WindowSystem::x11, WindowSystem::wayland}));
    EXPECT_EQ(tried({3, 3, false, true}, true), Systems{WindowSystem::wayland});
    const Environment no_x("DISPLAY", nullptr);
    EXPECT_EQ(tried(both, true), Systems{WindowSystem::wayland});
}

TEST_F(WindowSystems, GlfwIsKeptFromACompositorThatLacksWhatItUses) {
    for (const std::string missing : {"wl_compositor", "wl_subcompositor", "wl_shm", "wl_seat",
                                      "xdg_wm_base", "wp_viewporter"}) {
        const MockCompositor compositor(MockCompositor::all_but(missing));
        EXPECT_REFUSED(tried(both),
                       "neither X11 (no X server) nor Wayland (the compositor has no " + missing +
                           ", which GLFW 3.4 needs) can be used; set DISPLAY");
    }
}

TEST_F(WindowSystems, NoMoreIsAskedOfACompositorThanGlfwNeeds) {
    const MockCompositor compositor({"wl_compositor", "wl_shm", "xdg_wm_base"});
    EXPECT_EQ(tried({3, 3, false, true}).back(), WindowSystem::wayland);
    EXPECT_EQ(tried({3, 5, true, true}).back(), WindowSystem::wayland);
}

TEST_F(WindowSystems, WhatGlfwLacksOrSaysIsPassedOn) {
    const MockCompositor compositor(MockCompositor::all_but(""));
    EXPECT_REFUSED(tried({3, 3, true, false}), "built without Wayland) can be used; set DISPLAY");
    EXPECT_REFUSED(start_window_system(both, [](WindowSystem) { return "no library"; }),
                   "nor Wayland (no library)");
    const Environment no_wayland("WAYLAND_DISPLAY", nullptr);
    EXPECT_REFUSED(tried(both), "(no X server); check DISPLAY");
    EXPECT_REFUSED(tried({3, 3, false, true}), "built without X11); install libglfw3");
}

TEST_F(WindowSystems, ACompositorThatMisbehavesIsNamed) {
    using enum MockCompositor::Manner;
    for (const auto& [manner, cause] :
         {std::pair(hangs_up, "hung up"), std::pair(talks_nonsense, "no Wayland compositor")}) {
        const MockCompositor compositor({}, manner);
        EXPECT_REFUSED(tried(both), cause);
    }
    const MockCompositor compositor({}, stays_silent);
    EXPECT_REFUSED(list_wayland_globals(MockCompositor::display, 20ms), "does not answer");
}

TEST_F(WindowSystems, ASocketIsFoundByItsNameOrItsPathOrTheCauseIsGiven) {
    const MockCompositor compositor({"a", "abc", "abcd"});
    const std::string path = std::getenv("XDG_RUNTIME_DIR") + std::string(MockCompositor::display);
    const transom::present::WaylandGlobals all = {"a", "abc", "abcd"};
    EXPECT_EQ(list_wayland_globals(MockCompositor::display, 30s), all);
    EXPECT_REFUSED(list_wayland_globals("gone", 30s), "gone: No such file");
    EXPECT_REFUSED(list_wayland_globals(std::string(200, 'x'), 30s), "too long");
    const Folder folder;
    EXPECT_REFUSED(list_wayland_globals(folder.save("dead", ""), 30s), "Connection refused");
    const Environment no_folder("XDG_RUNTIME_DIR", nullptr);
    EXPECT_EQ(list_wayland_globals(path, 30s), all);
    EXPECT_REFUSED(list_wayland_globals(MockCompositor::display, 30s),
                   "XDG_RUNTIME_DIR is not set");
}

} // namespace
} // namespace support
