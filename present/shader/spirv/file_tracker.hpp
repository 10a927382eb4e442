// Reads the files that shaders are built from, and detects later changes to them.
#pragma once

#include <transom/error.hpp>

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>

namespace transom::present {

constexpr std::size_t largest_glsl = std::size_t{1} << 20U;
constexpr std::size_t largest_module = std::size_t{16} << 20U;

/// The error for a source that is larger than the limit for its language.
Error source_too_large(const std::string& name, bool is_spirv);

/// Records every file that is read through it. Missing files are recorded too, since creating one
/// can mend an `#include`, or change which file it finds.
class FileTracker {
public:
    /// The file's contents, or nothing if it does not exist. Throws if it cannot be read, or is
    /// larger than `largest_glsl` or, for SPIR-V, `largest_module`.
    std::optional<std::string> read(const std::filesystem::path& path);

    /// Whether any file's contents differ from what was read. Unless `thorough`, a file with the
    /// same inode, size and change time is assumed to be unchanged, and is not read again.
    bool have_changed(bool thorough);

    /// Also tracks the files of `other`.
    void add(const FileTracker& other) { seen_.insert(other.seen_.begin(), other.seen_.end()); }

    /// Calls `visit(absolute_path, was_read)` for each file.
    template <class Visit>
    void for_each(Visit visit) const {
        for (const auto& [path, seen] : seen_) {
            visit(path, seen.hash.has_value());
        }
    }

private:
    /// The inode, the size, and the change time in seconds and nanoseconds.
    using Stamp = std::array<std::int64_t, 4>;

    struct Seen {
        Stamp stamp = {};
        /// Of the contents. Unset if the file was missing or unreadable.
        std::optional<std::size_t> hash = std::nullopt;
    };

    static std::optional<std::string> read(const std::filesystem::path& path, Seen& seen);

    std::map<std::filesystem::path, Seen> seen_;
};

} // namespace transom::present
