#include "present/program/reloader.hpp"

#include "interop/thread.hpp"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <unistd.h>

#include <set>

namespace transom::present {

/// All that is Linux's own. Without either descriptor it still works, by looking.
class Reloader::Watch {
public:
    Watch() = default;
    Watch(const Watch&) = delete;
    Watch& operator=(const Watch&) = delete;
    ~Watch() {
        close(saves_);
        close(bell_);
    }

    void ring() const noexcept { eventfd_write(bell_, 1); }

    /// True if any of the files is new to it, and so may have been saved unseen.
    bool follow(const std::vector<std::filesystem::path>& paths) {
        std::set<std::string> names;
        for (const std::filesystem::path& path : paths) {
            std::error_code missing;
            for (const auto& each : {path, std::filesystem::weakly_canonical(path, missing)}) {
                inotify_add_watch(saves_, each.parent_path().c_str(), IN_CLOSE_WRITE | IN_MOVED_TO);
                names.insert(each.filename());
            }
        }
        return std::exchange(names_, names) != names;
    }

    /// True for a ring or a save of one of the files, and false when it is only time to look.
    bool wait() {
        using namespace std::chrono;
        const auto deadline = steady_clock::now() + milliseconds(500);
        while (true) {
            const auto left = duration_cast<milliseconds>(deadline - steady_clock::now()).count();
            pollfd both[] = {{bell_, POLLIN, 0}, {saves_, POLLIN, 0}};
            const bool may_rest = names_.empty() && bell_ >= 0;
            if ((left <= 0 && !may_rest) ||
                poll(both, 2, may_rest ? -1 : static_cast<int>(left)) <= 0) {
                return false;
            }
            eventfd_t rings = 0;
            const bool rung = eventfd_read(bell_, &rings) == 0;
            if (take_saves() || rung) {
                return true;
            }
        }
    }

private:
    bool take_saves() {
        alignas(inotify_event) char events[8192];
        bool any = false;
        const ssize_t size = read(saves_, events, sizeof events);
        for (ssize_t at = 0; at < size;) {
            const auto* event = reinterpret_cast<const inotify_event*>(events + at);
            any = any || event->len == 0 || names_.contains(event->name);
            at += static_cast<ssize_t>(sizeof(inotify_event) + event->len);
        }
        return any;
    }

    int bell_ = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    int saves_ = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
    std::set<std::string> names_;
};

Reloader::Reloader() = default;

Reloader::~Reloader() {
    stop();
}

void Reloader::add(const std::shared_ptr<Program>& program) {
    const std::scoped_lock lock(mutex_);
    if (stopping_) {
        return;
    }
    if (!thread_.joinable()) {
        watch_ = std::make_unique<Watch>();
        thread_ = interop::start_thread("transom-reload", [this] { run(); });
    }
    programs_.push_back(program);
    watch_->ring();
}

void Reloader::wake() noexcept {
    const std::scoped_lock lock(mutex_);
    if (watch_) {
        watch_->ring();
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
        watch_.reset();
    }
}

void Reloader::run() noexcept {
    for (bool thorough = true;;) {
        std::unique_lock lock(mutex_);
        if (stopping_) {
            return;
        }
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
        thorough = watch_->follow(paths) || watch_->wait();
    }
}

} // namespace transom::present
