#pragma once

#include "present/targets/download.hpp"

#include <memory>

namespace transom::present {

/// Where a recording's pictures go. Use it on one thread that blocks SIGPIPE.
class Encoder {
public:
    Encoder() = default;
    Encoder(const Encoder&) = delete;
    Encoder& operator=(const Encoder&) = delete;
    virtual ~Encoder() = default;

    virtual void write(const Download& download) = 0;
    virtual void finish() = 0;
    /// The CPU time that another process has spent on it so far.
    [[nodiscard]] virtual interop::Seconds helpers_time() const noexcept { return {}; }
};

/// By the path's extension. Throws, with nothing lost, for a path that cannot be written or a
/// missing ffmpeg.
std::unique_ptr<Encoder> make_encoder(const std::string& path, VkExtent2D size,
                                      const RecordOptions& options);
std::unique_ptr<Encoder> make_ffmpeg(const std::string& path, bool is_gif, VkExtent2D size,
                                     const RecordOptions& options);

/// Starts with "cannot record" and the path.
Error recording_error(const std::string& path, std::string_view why);

} // namespace transom::present
