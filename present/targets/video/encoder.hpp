#pragma once

#include "present/render/image_readback.hpp"

#include <atomic>
#include <memory>
#include <system_error>

namespace transom::present {

/// Where a recording's pictures go. Use it on one thread.
class Encoder {
public:
    Encoder() = default;
    Encoder(const Encoder&) = delete;
    Encoder& operator=(const Encoder&) = delete;
    virtual ~Encoder() = default;

    virtual void write(const ImageReadback& readback) = 0;
    virtual void finish() = 0;
    /// What the user should know of the files, however it has ended. Usually empty.
    [[nodiscard]] virtual std::string warning() const { return {}; }
    /// The CPU time that another process has spent on it so far.
    [[nodiscard]] virtual Seconds subprocess_time() const noexcept { return {}; }
};

struct EncoderRequest {
    std::string path;
    VkExtent2D size;
    RecordOptions options;
    /// Set, by any thread, once someone waits who cannot be interrupted. It outlives the encoder.
    const std::atomic<bool>& is_hurried;
};

/// Throws for an unknown extension or options out of range. It looks at no file.
void check_recording(const std::string& path, const RecordOptions& options);
/// The file that a recording to a checked path writes first. For a video that is the path itself.
std::string first_file_of(const std::string& path);

/// By the extension of a checked path. Throws, with no file changed, for a path that cannot be
/// written or an ffmpeg that cannot make the video. Finding that out takes a run of ffmpeg.
std::unique_ptr<Encoder> make_encoder(const EncoderRequest& request);
std::unique_ptr<Encoder> make_ffmpeg(const EncoderRequest& request, bool is_gif);

/// Starts with "cannot record" and the path.
Error recording_error(const std::string& path, std::string_view why);
/// The same for a file that cannot be written.
Error recording_error(const std::string& path, const std::system_error& error);

} // namespace transom::present
