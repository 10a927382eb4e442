// A Wayland compositor that announces interfaces and implements none.
#pragma once

#include "support/folder.hpp"
#include "support/machine.hpp"

#include <string>
#include <thread>
#include <vector>

namespace support {

class MockCompositor {
public:
    enum class Manner { answers, stays_silent, hangs_up, talks_nonsense };

    /// Points WAYLAND_DISPLAY at it. It serves one client at a time.
    explicit MockCompositor(std::vector<std::string> globals, Manner manner = Manner::answers);
    MockCompositor(const MockCompositor&) = delete;
    MockCompositor& operator=(const MockCompositor&) = delete;
    ~MockCompositor();

    /// What a desktop's compositor offers GLFW, but for one interface.
    static std::vector<std::string> all_but(const std::string& missing);

    static constexpr const char* display = "mock";

private:
    void serve(int client) const;

    std::vector<std::string> globals_;
    Manner manner_;
    Folder folder_;
    Environment runtime_folder_{"XDG_RUNTIME_DIR", (folder_ / "").c_str()};
    Environment display_{"WAYLAND_DISPLAY", display};
    int listener_;
    std::thread thread_;
};

} // namespace support
