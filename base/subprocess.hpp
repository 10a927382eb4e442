#pragma once

#include "base/cpu_time.hpp"
#include "base/file_descriptor.hpp"

#include <atomic>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace transom::base {

/// A program from the PATH that reads what we write. It has none of this process's descriptors and
/// is not its child, so the job's own `wait` and SIGCHLD handling neither see it nor lose its
/// status. It outlives a Ctrl-C or a crash, and then sees its input end.
///
/// Every wait ends, since a program that has stopped working is killed. Use it on one thread.
class TRANSOM_API Subprocess {
public:
    /// With a negative `output`, its standard output joins its standard error. While `is_hurried`,
    /// it is killed sooner for having stopped. If it outlives this process, the `leftovers`, which
    /// are at most two files, are removed when it ends. Throws std::system_error.
    Subprocess(const std::vector<std::string>& words, int output,
               const std::atomic<bool>& is_hurried, const std::vector<std::string>& leftovers = {});
    Subprocess(const Subprocess&) = delete;
    Subprocess& operator=(const Subprocess&) = delete;
    /// Kills it, unless it has ended.
    ~Subprocess();

    /// False if it no longer reads.
    [[nodiscard]] bool write(std::span<const std::uint8_t> bytes);
    /// Ends its input, and waits for it to end.
    void finish();

    /// Its exit status, once it has ended: 127 if it was not found, and 128 + N after signal N.
    [[nodiscard]] std::optional<int> status() const noexcept;
    /// Whether it was killed for having stopped working.
    [[nodiscard]] bool has_hung() const noexcept { return has_hung_; }
    /// The start of its standard error.
    [[nodiscard]] const std::string& messages() const noexcept { return messages_text_; }
    [[nodiscard]] Seconds cpu_time() const noexcept;

private:
    /// Waits for room in its input or, if that is closed, for it to end. False once it has ended.
    bool wait();
    void read_pipes();
    void kill() noexcept;
    /// The shell reports the program's pid on line 0, and its status on line 1.
    [[nodiscard]] std::optional<int> reported(int line) const noexcept;

    const std::atomic<bool>& is_hurried_;
    FileDescriptor input_;
    FileDescriptor messages_;
    /// Closed once the program has ended.
    FileDescriptor reports_;
    std::string messages_text_;
    std::string reports_text_;
    pid_t group_ = 0;
    /// Orphans come back to a process that is a container's first, or a subreaper.
    bool is_adopted_ = false;
    bool has_hung_ = false;
};

} // namespace transom::base
