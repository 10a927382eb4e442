#include "present/render/load_meter.hpp"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <fstream>
#include <sstream>
#include <thread>

namespace transom::present {
namespace {

/// The kernel counts a core's time in hundredths of a second.
constexpr std::chrono::milliseconds between_samples{100};

std::atomic<double> watching_cpu_seconds = 0;

/// In cores, of a container's cgroup v2 or v1. Zero if it has none.
double cpu_quota() {
    double quota = 0;
    double period = 0;
    if (!(std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period)) {
        std::ifstream("/sys/fs/cgroup/cpu/cpu.cfs_quota_us") >> quota;
        std::ifstream("/sys/fs/cgroup/cpu/cpu.cfs_period_us") >> period;
    }
    return quota > 0 && period > 0 ? quota / period : 0;
}

} // namespace

Cores::Cores() {
    count_ = sched_getaffinity(0, sizeof allowed_, &allowed_) == 0
                 ? allowed()
                 : std::max(std::thread::hardware_concurrency(), 1U);
    if (const double quota = cpu_quota(); quota > 0) {
        count_ = std::min(count_, quota);
    }
}

Seconds Cores::busy_time() const {
    std::ifstream file("/proc/stat");
    double ticks = 0;
    std::string line;
    // The first line is all cores' sum.
    std::getline(file, line);
    while (std::getline(file, line) && line.starts_with("cpu")) {
        std::size_t core = 0;
        double user = 0;
        double nice = 0;
        double system = 0;
        std::istringstream(line.substr(3)) >> core >> user >> nice >> system;
        ticks += CPU_ISSET(core, &allowed_) ? user + nice + system : 0;
    }
    return Seconds(ticks / static_cast<double>(sysconf(_SC_CLK_TCK)) / std::max(allowed(), 1));
}

LoadMeter::LoadMeter(bool computes_on_cpu, const Cores& cores)
    : computes_on_cpu_(computes_on_cpu), cores_(cores), last_(take_sample({})) {}

void LoadMeter::exclude(Seconds cpu_time) noexcept {
    watching_cpu_seconds += cpu_time.count();
}

LoadMeter::Sample LoadMeter::take_sample(const interop::Activity& activity) const {
    const Seconds watching(watching_cpu_seconds.load());
    return {Clock::now(), base::read_clock(CLOCK_PROCESS_CPUTIME_ID) - watching, watching,
            computes_on_cpu_ ? cores_.busy_time() : Seconds{}, activity};
}

Load LoadMeter::load_between(const Sample& first, const Sample& second) const {
    const Seconds time = second.time - first.time;
    const double copying = (second.activity.copying - first.activity.copying) / time;
    // How many threads or streams were busy while nothing was copied.
    const auto beside_copies = [&](Seconds busy) {
        return std::max(busy / time - copying, 0.0) / std::max(1 - copying, 0.02);
    };
    const double threads = beside_copies(second.simulating - first.simulating);
    if (!computes_on_cpu_) {
        const double streams = beside_copies(second.activity.streaming - first.activity.streaming);
        const double used = std::min(std::max(threads, streams), 1.0);
        return {used, used};
    }
    const Seconds all_processes = (second.all_processes - first.all_processes) * cores_.allowed();
    const double everyone = beside_copies(all_processes - (second.watching - first.watching)) /
                            std::max(cores_.allowed(), 1);
    // Copies are timed by the clock. On full cores much of that is spent waiting for one, so taking
    // it off the CPU time could hide a busy simulation, which would be asked for yet more copies.
    const bool are_cores_full = (second.all_processes - first.all_processes) / time > 0.8;
    const double with_copies = (second.simulating - first.simulating) / time;
    const bool is_busy = threads > 0.3 || (are_cores_full && with_copies > 0.3);
    return {std::min(std::max(threads / cores_.count(), is_busy ? everyone : 0), 1.0),
            std::min(threads, 1.0)};
}

Load LoadMeter::read(const interop::Activity& activity) {
    if (const Seconds age = Clock::now() - last_.time; age >= between_samples) {
        const Sample next = take_sample(activity);
        // While a long picture takes the cores, the simulation's load reads low though it wants
        // them no less. So that time does not count towards the fall.
        const Seconds crowded =
            computes_on_cpu_ ? 2 * (next.watching - last_.watching) / cores_.count() : Seconds{};
        const double fall = 2 * std::max(age - crowded, age / 4).count();
        const Load now = load_between(last_, next);
        load_ = {std::max(now.device, load_.device - fall),
                 std::max(now.producer, load_.producer - fall)};
        last_ = next;
    }
    if (activity.is_paused) {
        return {0, 0};
    }
    const double least = computes_on_cpu_ ? 0 : activity.contention;
    return {std::max(load_.device, least), std::max(load_.producer, least)};
}

} // namespace transom::present
