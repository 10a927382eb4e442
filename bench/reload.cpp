// How long a saved shader takes to become a pipeline.
#include "bench/bare.hpp"
#include "bench/rounds.hpp"
#include "probe/queue.hpp"

#include <transom/transom.hpp>

#include <spirv/full_screen_vert.hpp>

#include <fmt/format.h>

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <thread>

namespace bench {
namespace {

// A small ray marcher, of the kind that people edit live.
constexpr const char* marcher = R"(#version 460
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
layout(push_constant) uniform Look { float time; float gloss; };

float blend(float a, float b, float k) {
    float h = clamp(0.5 + 0.5 * (b - a) / k, 0, 1);
    return mix(b, a, h) - k * h * (1 - h);
}

float scene(vec3 p) {
    float d = p.y + 1;
    for (int i = 0; i < 4; ++i) {
        vec3 centre = 0.6 * sin(time + i * vec3(1.3, 2.1, 0.7));
        d = blend(d, distance(p, centre) - 0.3, EDIT);
    }
    return d;
}

vec3 normal_at(vec3 p) {
    vec2 e = vec2(0.001, 0);
    return normalize(vec3(scene(p + e.xyy), scene(p + e.yxy), scene(p + e.yyx)) - scene(p));
}

float march(vec3 from, vec3 along) {
    float t = 0.01;
    for (int i = 0; i < 64 && t < 10; ++i) {
        float d = scene(from + t * along);
        if (d < 0.001) {
            return t;
        }
        t += d;
    }
    return -1;
}

void main() {
    vec3 eye = vec3(0, 0, 3);
    vec3 ray = normalize(vec3((2 * uv - 1) * vec2(1, -1), -2));
    float t = march(eye, ray);
    color = vec4(0.1, 0.1, 0.15, 1);
    if (t > 0) {
        vec3 p = eye + t * ray;
        vec3 n = normal_at(p);
        vec3 light = normalize(vec3(1, 2, 1));
        float lit = march(p + 0.01 * n, light) < 0 ? max(dot(n, light), 0) : 0;
        color.rgb = vec3(0.15 + 0.8 * lit) + gloss * pow(max(dot(reflect(ray, n), light), 0), 32);
    }
}
)";

class ShaderFolder {
public:
    ShaderFolder() {
        if (mkdtemp(path_.data()) == nullptr) {
            throw transom::Error(path_ +
                                 " cannot be made; set TMPDIR to a folder that can be written");
        }
    }
    ShaderFolder(const ShaderFolder&) = delete;
    ShaderFolder& operator=(const ShaderFolder&) = delete;
    ~ShaderFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }

    [[nodiscard]] std::string file(const char* name) const { return path_ + "/" + name; }

    /// No text comes twice, also across runs, so that no driver's cache knows it.
    void save(const char* name) const {
        std::string text = marcher;
        const double edit =
            0.2 + 1e-7 * static_cast<double>(Clock::now().time_since_epoch().count() % 999983);
        std::ofstream(file("saving"))
            << text.replace(text.find("EDIT"), 4, fmt::format("{:.7f}", edit));
        std::filesystem::rename(file("saving"), file(name));
    }

private:
    std::string path_ = std::filesystem::temp_directory_path() / "transom-XXXXXX";
};

void run_tool(std::vector<std::string> words) {
    std::vector<char*> arguments(words.size() + 1);
    std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
    pid_t child = 0;
    int status = 0;
    if (posix_spawnp(&child, arguments[0], nullptr, nullptr, arguments.data(), environ) != 0) {
        throw NoBaseline(fmt::format("its baseline runs {}, which is not here; install "
                                     "glslang-tools and spirv-tools",
                                     words[0]));
    }
    if (waitpid(child, &status, 0) != child || status != 0) {
        throw transom::Error(words[0] + " failed on the benchmark's shader");
    }
}

double median_milliseconds(const Settings& settings, const std::function<void()>& step) {
    std::vector<double> times;
    for (int turn = 0; turn < (settings.quick ? 1 : 5); ++turn) {
        const Clock::time_point start = Clock::now();
        step();
        times.push_back(1e3 * seconds_since(start));
    }
    return percentile(times, 0.5);
}

} // namespace

Figure reload(const Settings& settings) {
    const ShaderFolder folder;
    const auto queue = probe::Queue::open(settings.backend, settings.ordinal);
    const transom::Bridge bridge(queue->stream());
    transom::Viewer viewer(bridge, {.width = 16, .height = 16, .headless = true, .ui = false});
    folder.save("live.frag");
    const transom::Layer layer = viewer.add(transom::Shader{folder.file("live.frag")});
    // Neither side draws: a CPU driver would compile each shader again beside the next save.
    viewer.close();
    const auto ours = [&] {
        const std::uint64_t before = layer.reloads();
        folder.save("live.frag");
        while (layer.reloads() == before) {
            if (const std::string error = layer.error(); !error.empty()) {
                throw transom::Error(error);
            }
            std::this_thread::sleep_for(std::chrono::microseconds(200));
        }
    };

    const probe::Device device(queue->stream());
    const auto by_tools = [&] {
        const std::string module = folder.file("tools.spv");
        folder.save("tools.frag");
        run_tool({"glslangValidator", "--quiet", "--target-env", "vulkan1.2", "-o", module,
                  folder.file("tools.frag")});
        run_tool({"spirv-opt", "-O", module, "-o", module});
        std::vector<std::uint32_t> words(std::filesystem::file_size(module) / 4);
        std::ifstream(module, std::ios::binary)
            .read(reinterpret_cast<char*>(words.data()), 4 * std::ssize(words));
        std::ignore =
            build_bare_pipeline(device.context(), spirv::full_screen_vert, words, {16, 16});
    };
    return compare(
        settings, {"ms", "glslangValidator, spirv-opt -O and a bare pipeline build"},
        [&] { return median_milliseconds(settings, ours); },
        [&] { return median_milliseconds(settings, by_tools); });
}

} // namespace bench
