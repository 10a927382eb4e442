#pragma once

#include "present/shader/program/program.hpp"

#include <thread>

namespace transom::present {

/// The thread that reloads a viewer's programs when their files change, and builds the pipelines
/// for constants that widgets have set. It starts with the first program.
///
/// inotify reports a save at once. It watches folders, not files, since many editors save by
/// renaming a new file over the old. The files are also polled twice a second, for what inotify
/// cannot see, such as a save on another NFS client.
class Reloader {
public:
    Reloader();
    Reloader(const Reloader&) = delete;
    Reloader& operator=(const Reloader&) = delete;
    ~Reloader();

    /// Does nothing unless the program `follows_files`.
    void add(const std::shared_ptr<Program>& program);
    /// Makes the thread refresh every program now.
    void wake() noexcept;
    /// Waits for a compilation in progress. Nothing is reloaded afterwards.
    void stop() noexcept;

private:
    class FileWatcher;

    void run() noexcept;
    /// Refreshes every program, and then waits until there may be more to do. Returns `thorough`
    /// for the next call: whether to read the files, or only compare their sizes and times.
    bool refresh_programs(bool thorough);

    /// Allocated in advance, since it is logged when allocation fails.
    const std::string out_of_memory_message_ =
        "there is no memory to reload shaders; the last good ones stay until there is";
    std::mutex mutex_;
    std::vector<std::weak_ptr<Program>> programs_;
    bool stopping_ = false;
    std::unique_ptr<FileWatcher> watcher_;
    std::thread thread_;
};

} // namespace transom::present
