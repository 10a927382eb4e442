#include "cli/commands.hpp"
#include "cli/job_connection.hpp"
#include "cli/json.hpp"
#include "cli/output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <thread>

namespace cli {
namespace {

/// Rates are counted over this long.
constexpr std::chrono::milliseconds sampling_time{500};

struct Rates {
    double frames = 0;
    double steps = 0;
};

Rates rates_of(const RunningViewer& viewer, const std::vector<RunningViewer>& before) {
    const auto earlier = std::ranges::find(before, viewer.socket, &RunningViewer::socket);
    if (earlier == before.end() || !earlier->counters || !viewer.counters) {
        return {};
    }
    const attach::Counters& from = *earlier->counters;
    const attach::Counters& to = *viewer.counters;
    const double seconds = to.seconds - from.seconds;
    return {static_cast<double>(to.frames - from.frames) / seconds,
            static_cast<double>(to.steps - from.steps) / seconds};
}

Json json_of(const RunningViewer& viewer, const Rates& rates) {
    if (!viewer.counters) {
        return {{"pid", viewer.pid}, {"problem", viewer.problem}};
    }
    return {{"pid", viewer.pid},
            {"viewer", viewer.counters->viewer},
            {"title", viewer.title},
            {"frames", viewer.counters->frames},
            {"paused", viewer.counters->is_paused != 0},
            {"frames_per_second", rates.frames},
            {"steps_per_second", rates.steps},
            {"bytes_allocated", viewer.counters->bytes_allocated},
            {"layer_count", viewer.counters->layers},
            {"layers", viewer.layers},
            {"problem", nullptr}};
}

void print_viewer(const RunningViewer& viewer, const Rates& rates, std::size_t title_width) {
    if (!viewer.counters) {
        fmt::print("{:>7}  ({})\n", viewer.pid, viewer.problem);
        return;
    }
    std::string layers;
    for (const std::string& layer : viewer.layers) {
        layers += (layers.empty() ? "" : ", ") + for_terminal(layer);
    }
    if (viewer.counters->layers > viewer.layers.size()) {
        layers += fmt::format(" and {} more", viewer.counters->layers - viewer.layers.size());
    }
    fmt::print("{:>7}  {:>6}  {:<{}}  {:>10}  {:>8}  {:>8.1f}  {}\n", viewer.pid,
               viewer.counters->viewer, for_terminal(viewer.title), title_width,
               viewer.counters->frames,
               viewer.counters->is_paused != 0 ? "paused" : fmt::format("{:.1f}", rates.frames),
               rates.steps, layers);
}

} // namespace

int ps(const Options& options) {
    const std::vector<attach::SocketFolder> folders = open_socket_folders();
    const std::vector<RunningViewer> before = find_viewers(folders);
    if (!before.empty()) {
        std::this_thread::sleep_for(sampling_time);
    }
    const std::vector<RunningViewer> viewers = find_viewers(folders);
    if (options.json) {
        Json all = Json::array();
        for (const RunningViewer& viewer : viewers) {
            all.push_back(json_of(viewer, rates_of(viewer, before)));
        }
        print(all);
        return 0;
    }
    if (viewers.empty()) {
        fmt::print("No viewer of this user's is running on this machine.\n");
        return 0;
    }
    std::size_t width = std::string_view("TITLE").size();
    for (const RunningViewer& viewer : viewers) {
        width = std::max(width, std::min<std::size_t>(viewer.title.size(), 40));
    }
    fmt::print("    PID  VIEWER  {:<{}}      FRAMES  FRAMES/S   STEPS/S  LAYERS\n", "TITLE", width);
    for (const RunningViewer& viewer : viewers) {
        print_viewer(viewer, rates_of(viewer, before), width);
    }
    return 0;
}

} // namespace cli
