// A bridge with one array, and a desktop for its windows.
#pragma once

#include "support/desktop.hpp"

namespace support {

using transom::Image;
using transom::Viewer;

struct Route {
    /// Xvfb has no DRI3, so `swapchain` pretends that it has.
    enum class By { swapchain, gpu_readback, cpu_readback };

    Pacing pacing;
    By by;
};

inline std::ostream& operator<<(std::ostream& out, const Route& route) {
    constexpr const char* names[] = {"_swapchain", "_gpu", "_cpu"};
    return out << to_string(route.pacing) << names[static_cast<int>(route.by)];
}

/// Readback is the same for every kind of device, but for where the pixels land.
inline std::vector<Route> routes(bool of_swapchains, bool of_readback) {
    std::vector<Route> all;
    for (const Pacing pacing : {Pacing::latest, Pacing::lockstep}) {
        all.insert(all.end(), of_swapchains ? 1 : 0, {pacing, Route::By::swapchain});
        all.insert(all.end(), of_readback ? 1 : 0, {pacing, Route::By::cpu_readback});
    }
    all.insert(all.end(), of_readback ? 1 : 0, {Pacing::latest, Route::By::gpu_readback});
    return all;
}

#define FOR_ROUTES(suite, ...)                                                                     \
    INSTANTIATE_TEST_SUITE_P(, suite, testing::ValuesIn(routes(__VA_ARGS__)),                      \
                             testing::PrintToStringParamName())

inline transom::ViewerOptions window(int width = 64, int height = 48) {
    return {.width = width, .height = height, .headless = false, .ui = false, .max_fps = 500};
}

class Windows : public CheckedTest, public testing::WithParamInterface<Route> {
protected:
    void SetUp() override {
        if (const std::string obstacle = Desktop::obstacle(); !obstacle.empty()) {
            GTEST_SKIP() << obstacle;
        }
        if (GetParam().by == Route::By::swapchain) {
            rig::configure([](rig::Settings& settings) { settings.gpu_presents = true; });
            swapchain.emplace("TRANSOM_SWAPCHAIN", "1");
        } else if (GetParam().by == Route::By::cpu_readback) {
            // It is no GPU's twin, so a GPU's frames are staged, as on a server with no Vulkan.
            rig::configure([](rig::Settings& settings) {
                settings.vulkan_devices = {
                    {.type = rig::DeviceType::cpu, .uuid = rig::uuid(9), .pci = rig::pci(9)}};
                settings.discrete_memory = false;
            });
        }
        desktop.emplace();
        open_bridge();
    }

    void open_bridge() {
        bridge.emplace(queue->stream(), transom::BridgeOptions{.pacing = GetParam().pacing});
        array = bridge->array<Rgba>("a", {48, 64});
    }

    [[nodiscard]] Viewer open(const transom::ViewerOptions& options = window()) const {
        Viewer viewer(*bridge, options);
        viewer.add(Image{array});
        return viewer;
    }

    /// Shows an uneven surface in a new window.
    [[nodiscard]] Viewer open_surface() {
        Viewer viewer(*bridge, window());
        heights = bridge->array<float>("heights", {2, 2});
        viewer.add(transom::Surface{heights});
        auto frame = bridge->begin_frame();
        queue->fill(frame.update(heights), 0x3f800000, 1);
        frame.publish();
        return viewer;
    }

    void produce(std::uint32_t frames) {
        while (frames-- > 0) {
            paint(*bridge, *queue, array, ++painted);
        }
    }

    [[nodiscard]] bool shows_last_frame() const {
        return eventually([&] {
            const Pixels pixels = pixels_of(desktop->screenshot());
            return !pixels.empty() && number_in(pixels) == painted;
        });
    }

    [[nodiscard]] bool shows(const transom::Picture& picture) const {
        return eventually([&] { return desktop->screenshot().rgba == picture.rgba; });
    }

    static bool is_lockstep() { return GetParam().pacing == Pacing::lockstep; }

    std::optional<Environment> swapchain;
    std::optional<Desktop> desktop;
    std::unique_ptr<probe::Queue> queue = open_queue();
    std::optional<transom::Bridge> bridge;
    transom::Array<Rgba> array;
    transom::Array<float> heights;
    std::uint32_t painted = 0;
};

} // namespace support
