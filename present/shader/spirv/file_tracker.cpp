#include "present/shader/spirv/file_tracker.hpp"

#include "present/render/spirv_words.hpp"

#include <transom/error.hpp>

#include <fmt/format.h>

#include <sys/stat.h>

#include <cerrno>
#include <cstdio>
#include <memory>

namespace transom::present {
namespace {

std::array<std::int64_t, 4> stamp_of(const struct stat& about) {
    return {static_cast<std::int64_t>(about.st_ino), about.st_size, about.st_ctim.tv_sec,
            about.st_ctim.tv_nsec};
}

Error unreadable(const std::filesystem::path& path) {
    return Error(fmt::format("{}: it cannot be read: {}", path.string(),
                             std::generic_category().message(errno)));
}

} // namespace

Error source_too_large(const std::string& name, bool is_spirv) {
    return Error(fmt::format("{}: it is larger than {} MiB, the limit for {}; move its data into "
                             "an array",
                             name, (is_spirv ? largest_module : largest_glsl) >> 20U,
                             is_spirv ? "SPIR-V" : "GLSL"));
}

std::optional<std::string> FileTracker::read(const std::filesystem::path& path) {
    std::error_code ignored;
    const auto [entry, is_new] = seen_.try_emplace(std::filesystem::absolute(path, ignored));
    // Only the first read of a file is recorded, so a save between two reads counts as a change.
    Seen again;
    return read(path, is_new ? entry->second : again);
}

std::optional<std::string> FileTracker::read(const std::filesystem::path& path, Seen& seen) {
    struct stat about = {};
    if (stat(path.c_str(), &about) != 0) {
        if (errno == ENOENT || errno == ENOTDIR) {
            return std::nullopt;
        }
        throw unreadable(path);
    }
    seen.stamp = stamp_of(about);
    // Opening a named pipe would block until something writes to it.
    if (!S_ISREG(about.st_mode)) {
        throw Error(fmt::format("{}: it is {}; name a shader's file", path.string(),
                                S_ISDIR(about.st_mode) ? "a folder" : "no regular file"));
    }
    const auto close = [](std::FILE* open) { std::fclose(open); };
    const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rbe"));
    if (!file) {
        throw unreadable(path);
    }
    std::string bytes;
    std::array<char, 16384> piece = {};
    while (const std::size_t got = std::fread(piece.data(), 1, piece.size(), file.get())) {
        bytes.append(piece.data(), got);
        const bool is_spirv = starts_like_spirv(bytes);
        if (bytes.size() > (is_spirv ? largest_module : largest_glsl)) {
            throw source_too_large(path.string(), is_spirv);
        }
    }
    if (std::ferror(file.get()) != 0) {
        throw unreadable(path);
    }
    seen.hash = std::hash<std::string>()(bytes);
    return bytes;
}

bool FileTracker::have_changed(bool thorough) {
    for (auto& [path, seen] : seen_) {
        struct stat about = {};
        if (!thorough &&
            seen.stamp == (stat(path.c_str(), &about) == 0 ? stamp_of(about) : Stamp{})) {
            continue;
        }
        Seen now;
        try {
            read(path, now);
        } catch (const Error&) {
            if (now.stamp != seen.stamp) {
                return true;
            }
        }
        if (now.hash != seen.hash) {
            return true;
        }
        seen.stamp = now.stamp;
    }
    return false;
}

} // namespace transom::present
