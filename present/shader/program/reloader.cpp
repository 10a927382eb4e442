#include "present/shader/program/reloader.hpp"

#include "base/file_descriptor.hpp"
#include "base/log.hpp"
#include "base/poll_wakeup.hpp"
#include "base/thread.hpp"

#include <poll.h>
#include <sys/inotify.h>
#include <unistd.h>

#include <set>

namespace transom::present {
namespace {

constexpr std::chrono::milliseconds poll_interval{500};

} // namespace

/// Waits for saves. If the user's inotify instances or watches are used up, polling still finds
/// them.
class Reloader::FileWatcher {
public:
    void wake() const noexcept { wakeup_.raise(); }

    /// Returns true if the set of file names has changed, since a file may have been saved before
    /// its watch began.
    bool watch(const std::vector<std::filesystem::path>& paths) {
        std::set<std::string> names;
        for (const std::filesystem::path& path : paths) {
            std::error_code missing;
            for (const auto& each : {path, std::filesystem::weakly_canonical(path, missing)}) {
                inotify_add_watch(inotify_.get(), each.parent_path().c_str(),
                                  IN_CLOSE_WRITE | IN_MOVED_TO);
                names.insert(each.filename());
            }
        }
        return std::exchange(names_, names) != names;
    }

    /// Returns true after `wake` or a save of a watched file, and false when it is time to poll.
    /// With no files to poll, it has no timeout.
    bool wait() {
        using namespace std::chrono;
        const auto deadline = steady_clock::now() + poll_interval;
        while (true) {
            const auto left = duration_cast<milliseconds>(deadline - steady_clock::now()).count();
            pollfd both[] = {{wakeup_.descriptor(), POLLIN, 0}, {inotify_.get(), POLLIN, 0}};
            if ((left <= 0 && !names_.empty()) ||
                poll(both, 2, names_.empty() ? -1 : static_cast<int>(left)) <= 0) {
                return false;
            }
            const bool was_woken = both[0].revents != 0;
            if (was_woken) {
                wakeup_.lower();
            }
            if (read_events() || was_woken) {
                return true;
            }
        }
    }

private:
    /// Whether any event is about a watched name. One without a name, such as an overflow, may be.
    bool read_events() {
        alignas(inotify_event) char events[8192];
        bool any = false;
        const ssize_t size = read(inotify_.get(), events, sizeof events);
        for (ssize_t at = 0; at < size;) {
            const auto* event = reinterpret_cast<const inotify_event*>(events + at);
            any = any || event->len == 0 || names_.contains(event->name);
            at += static_cast<ssize_t>(sizeof(inotify_event) + event->len);
        }
        return any;
    }

    base::PollWakeup wakeup_;
    base::FileDescriptor inotify_ =
        base::FileDescriptor::make([] { return inotify_init1(IN_CLOEXEC | IN_NONBLOCK); });
    std::set<std::string> names_;
};

Reloader::Reloader() = default;

Reloader::~Reloader() {
    stop();
}

void Reloader::add(const std::shared_ptr<Program>& program) {
    const std::scoped_lock lock(mutex_);
    if (stopping_ || !program->follows_files()) {
        return;
    }
    if (!thread_.joinable()) {
        watcher_ = std::make_unique<FileWatcher>();
        thread_ = base::start_thread("transom-reload", [this] { run(); });
    }
    programs_.push_back(program);
    watcher_->wake();
}

void Reloader::wake() noexcept {
    const std::scoped_lock lock(mutex_);
    if (watcher_) {
        watcher_->wake();
    }
}

void Reloader::stop() noexcept {
    std::unique_lock lock(mutex_);
    stopping_ = true;
    lock.unlock();
    if (thread_.joinable()) {
        wake();
        thread_.join();
        lock.lock();
        watcher_.reset();
    }
}

void Reloader::run() noexcept {
    bool has_complained = false;
    for (bool thorough = true;;) {
        if (const std::scoped_lock lock(mutex_); stopping_) {
            return;
        }
        try {
            thorough = refresh_programs(thorough);
        } catch (...) {
            // `refresh` catches a shader's errors, so what arrives here is a failed allocation.
            if (!std::exchange(has_complained, true)) {
                base::log(LogLevel::warning, out_of_memory_message_);
            }
            thorough = true;
            std::this_thread::sleep_for(poll_interval);
        }
    }
}

bool Reloader::refresh_programs(bool thorough) {
    std::unique_lock lock(mutex_);
    std::erase_if(programs_, [](const auto& program) { return program.expired(); });
    const auto programs = programs_;
    lock.unlock();
    std::vector<std::filesystem::path> paths;
    for (const std::weak_ptr<Program>& each : programs) {
        if (const std::shared_ptr<Program> program = each.lock()) {
            program->refresh(thorough);
            std::ranges::move(program->paths(), std::back_inserter(paths));
        }
    }
    return watcher_->watch(paths) || watcher_->wait();
}

} // namespace transom::present
