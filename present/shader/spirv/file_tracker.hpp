// The files that shaders are built from.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>

namespace transom::present {

constexpr std::size_t largest_glsl = std::size_t{1} << 20U;
constexpr std::size_t largest_module = std::size_t{16} << 20U;

/// Reads files, and remembers what it found, or did not find, so as to tell when that changes.
class Files {
public:
    /// Nothing if there is no such file. Throws if it cannot be read, or is past the limit for
    /// what it holds.
    std::optional<std::string> read(const std::filesystem::path& path);

    /// Whether any file's contents differ from what was read. Unless `thorough`, a file with the
    /// same size and times is taken to be the same.
    bool have_changed(bool thorough);

    /// Absolute paths.
    template <class Visit>
    void for_each(Visit visit) const {
        for (const auto& [path, seen] : seen_) {
            visit(path, seen.hash.has_value());
        }
    }

private:
    using Stamp = std::array<std::int64_t, 4>;

    struct Seen {
        Stamp stamp = {};
        std::optional<std::size_t> hash = std::nullopt;
    };

    static std::optional<std::string> read(const std::filesystem::path& path, Seen& seen);

    std::map<std::filesystem::path, Seen> seen_;
};

} // namespace transom::present
