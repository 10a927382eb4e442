#pragma once

#include "present/program/program.hpp"

#include <thread>

namespace transom::present {

/// The thread on which a viewer's programs follow their files. It starts with the first program.
///
/// inotify tells of a save at once. It watches folders, since editors save by renaming. Files are
/// also looked at twice a second, for what inotify cannot see, such as a save on another NFS
/// client.
class Reloader {
public:
    Reloader();
    Reloader(const Reloader&) = delete;
    Reloader& operator=(const Reloader&) = delete;
    ~Reloader();

    void add(const std::shared_ptr<Program>& program);
    /// Has every program refreshed soon.
    void wake() noexcept;
    /// Waits for a compilation in progress. Nothing is reloaded afterwards.
    void stop() noexcept;

private:
    class Watch;

    void run() noexcept;

    std::mutex mutex_;
    std::vector<std::weak_ptr<Program>> programs_;
    bool stopping_ = false;
    std::unique_ptr<Watch> watch_;
    std::thread thread_;
};

} // namespace transom::present
