// Writing a file so that a failure loses nothing that was there before.
//
// A whole file, such as a screenshot, is written as a hidden draft beside its path, and `commit`
// renames it into place. A stream, such as a video, must be at its path while it grows, so that it
// plays after a crash. If an older file is there, the stream starts as a draft too. `take_path`
// then moves the older file aside and the draft into its place, and `keep` deletes the older file
// once the stream is worth having. Until then, the destructor removes the stream and puts that file
// back.
#pragma once

#include "base/file_descriptor.hpp"

#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

namespace transom::base {

/// Writes all of it, or throws std::system_error. It raises neither SIGXFSZ nor SIGPIPE, which
/// would end the process.
TRANSOM_API void write_all(int descriptor, std::string_view bytes);

/// What opening a named pipe does while nobody reads it. A job must not wait, and a command should.
enum class UnreadPipe { fail, wait };

/// Writes a file that appears whole or not at all, as an OutputFile of the kind `whole`.
TRANSOM_API void write_file(const std::string& path, std::string_view bytes,
                            UnreadPipe unread = UnreadPipe::fail);

/// As ftruncate, but it raises no SIGXFSZ. `ulimit -f` holds for files in memory too.
[[nodiscard]] TRANSOM_API bool resize_file(int descriptor, std::size_t bytes) noexcept;

/// The cause of a failed write and its remedy, for an error's message.
TRANSOM_API std::string describe_write_failure(const std::system_error& error);

/// A file in the making. Without `keep` or `commit` nothing is left of it, and an older one at its
/// path is as it was. Symbolic links are followed, and a device or a pipe is written as it is.
/// Failures are thrown as std::system_error.
class TRANSOM_API OutputFile {
public:
    enum class Kind {
        /// Hidden until it is complete.
        whole,
        /// Grows at its path, so that it is of use after a crash. Call `take_path` before writing.
        stream,
    };

    OutputFile(const std::string& path, Kind kind, UnreadPipe unread = UnreadPipe::fail);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    /// For reading too, unless it is a device or a pipe.
    [[nodiscard]] int descriptor() const noexcept { return file_.get(); }
    /// Whether giving up now leaves an older file at the path.
    [[nodiscard]] bool spares_older() const noexcept { return spares_older_; }
    /// The names beside the path that a stream may leave behind if the process ends.
    [[nodiscard]] std::vector<std::string> leftovers() const;

    /// Puts a stream at its path, and an older file aside. One that cannot be moved is emptied to
    /// be written in place, and then the result is false, as `descriptor` is another.
    [[nodiscard]] bool take_path();
    /// From here on a stream stays, whatever happens, and the older file is gone.
    void keep() noexcept;
    void commit();

private:
    void create_draft(const std::filesystem::path& folder, mode_t mode);
    void remove_draft() noexcept;

    const Kind kind_;
    std::filesystem::path target_;
    /// What is being written, which may be the target. Empty if there is nothing to remove.
    std::filesystem::path draft_;
    /// Where a stream puts an older file aside.
    std::filesystem::path older_;
    FileDescriptor file_;
    bool spares_older_ = false;
};

} // namespace transom::base
