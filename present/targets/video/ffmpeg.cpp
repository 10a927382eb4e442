// Raw pictures go to an ffmpeg, which writes to a file that we have opened. An encoder that ffmpeg
// lists may lack its library or its GPU, or refuse the size, so it first has to encode one frame.
#include "base/output_file.hpp"
#include "base/subprocess.hpp"
#include "present/targets/video/encoder.hpp"
#include "present/targets/video/ffmpeg_command.hpp"

#include <fmt/format.h>

#include <endian.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <sstream>
#include <utility>

namespace transom::present {
namespace {

/// Why an ffmpeg that has ended did not do its work. Empty if it did.
std::string failure_of(const base::Subprocess& ffmpeg) {
    if (ffmpeg.has_hung()) {
        return "it stopped responding, and was killed";
    }
    // Older versions say that they cannot write, and then exit with success.
    const std::string& messages = ffmpeg.messages();
    for (const char* lack : {"No space left on device", "Disk quota exceeded", "File too large"}) {
        if (messages.find(lack) != std::string::npos) {
            return lack;
        }
    }
    const std::optional<int> status = ffmpeg.status();
    if (status == 0 && messages.find("Error") == std::string::npos) {
        return {};
    }
    if (!status) {
        return "it was killed";
    }
    std::istringstream lines(messages);
    std::string reason;
    std::string line;
    for (int count = 0; count < 2 && std::getline(lines, line); ++count) {
        reason += (reason.empty() ? "" : "; ") + line.substr(0, 200);
    }
    return reason.empty() ? fmt::format("it ended with status {}", *status) : reason;
}

/// Why that encoder does not work, or nothing. Throws if ffmpeg itself does not.
std::string try_encoder(const std::string& encoder, const EncoderRequest& request) {
    // The usual two take any size, and a large trial would be slow.
    const bool is_usual = encoder == "libx264" || encoder == "gif";
    const VkExtent2D size = is_usual ? VkExtent2D{16, 16} : request.size;
    const auto null =
        base::FileDescriptor::make([] { return open("/dev/null", O_WRONLY | O_CLOEXEC); });
    base::Subprocess ffmpeg(ffmpeg_command(encoder, size, request.options), null.get(),
                            request.is_hurried);
    const std::vector<std::uint8_t> row(std::size_t{4} * size.width);
    for (std::uint32_t rows = 0; rows < size.height && ffmpeg.write(row); ++rows) {
    }
    ffmpeg.finish();
    std::string failure = failure_of(ffmpeg);
    // A GPU's encoder can hang in its driver, and the next one still work.
    if ((is_usual && ffmpeg.has_hung()) || ffmpeg.status() == 126 || ffmpeg.status() == 127) {
        throw recording_error(
            request.path,
            fmt::format(
                "ffmpeg cannot be started ({}); install it, or record to numbered .png files",
                failure));
    }
    return failure;
}

std::string choose_encoder(const EncoderRequest& request, bool is_gif) {
    std::string usual = is_gif ? "gif" : "libx264";
    const std::string usual_failure = try_encoder(usual, request);
    if (usual_failure.empty()) {
        return usual;
    }
    base::Subprocess listing({"ffmpeg", "-hide_banner", "-encoders"}, -1, request.is_hurried);
    listing.finish();
    if (is_gif || listing.status() != 0) {
        throw recording_error(
            request.path,
            fmt::format(
                "ffmpeg does not work ({}); install another, or record to numbered .png files",
                usual_failure));
    }
    std::string failures;
    for (const std::string& encoder : h264_encoders_in(listing.messages())) {
        const std::string failure =
            encoder == usual ? usual_failure : try_encoder(encoder, request);
        if (failure.empty()) {
            return encoder;
        }
        failures += fmt::format("\n  {}: {}", encoder, failure);
    }
    throw recording_error(
        request.path,
        fmt::format("this ffmpeg has no H.264 encoder{}; install one with libx264, or record to a "
                    ".gif or to numbered .png files{}",
                    failures.empty() ? ""
                                     : fmt::format(" that works here at {} x {}",
                                                   request.size.width, request.size.height),
                    failures));
}

/// Where an MP4's last whole fragment ends. Zero if it has none.
off_t end_of_whole_fragments(int file) {
    struct stat status = {};
    if (fstat(file, &status) != 0) {
        return 0;
    }
    // The file is a row of boxes, and a fragment ends with one of the type "mdat".
    struct {
        std::uint32_t size;
        char type[4];
    } box = {};
    off_t whole = 0;
    for (off_t at = 0; pread(file, &box, sizeof box, at) == sizeof box;) {
        at += be32toh(box.size);
        if (be32toh(box.size) < sizeof box || at > status.st_size) {
            break;
        }
        whole = std::memcmp(box.type, "mdat", 4) == 0 ? at : whole;
    }
    return whole;
}

/// Players show a GIF up to where it is torn, so one whole frame makes it worth keeping.
bool has_whole_gif_frame(int file) {
    const auto byte_at = [file](off_t at) {
        std::uint8_t byte = 0;
        return pread(file, &byte, 1, at) == 1 ? int{byte} : -1;
    };
    const auto palette_size = [&](off_t flags_at) {
        const int flags = byte_at(flags_at);
        return flags >= 0x80 ? 3 << ((flags & 7) + 1) : 0;
    };
    // After the header come extensions, "!", and images, ",". Each ends in a row of counted pieces.
    for (off_t at = 13 + palette_size(10);; ++at) {
        const int kind = byte_at(at);
        if (kind != '!' && kind != ',') {
            return false;
        }
        at += kind == '!' ? 2 : 11 + palette_size(at + 9);
        int count = 0;
        while ((count = byte_at(at)) > 0) {
            at += 1 + count;
        }
        if (count < 0 || kind == ',') {
            return count == 0;
        }
    }
}

class Ffmpeg final : public Encoder {
public:
    Ffmpeg(const EncoderRequest& request, bool is_gif)
        : path_(request.path), is_gif_(is_gif), is_hurried_(request.is_hurried) {
        try {
            command_ =
                ffmpeg_command(choose_encoder(request, is_gif), request.size, request.options);
        } catch (const std::system_error& error) {
            throw start_error(error);
        }
        try {
            file_.emplace(path_, base::OutputFile::Kind::stream);
        } catch (const std::system_error& error) {
            throw recording_error(path_, error);
        }
        start();
    }

    void write(const ImageReadback& readback) override {
        if (!std::exchange(has_frames_, true)) {
            take_path();
        }
        if (!ffmpeg_->write(readback.bytes())) {
            ffmpeg_->finish();
            const std::string failure = failure_of(*ffmpeg_);
            fail(fmt::format("ffmpeg failed ({})",
                             failure.empty() ? "it ended before the last frame" : failure));
        }
        keep_if_it_plays();
    }

    void finish() override {
        if (!has_frames_) {
            throw recording_error(
                path_, "it has no frames, so no file is written; call add_frame() before finish()");
        }
        ffmpeg_->finish();
        if (const std::string failure = failure_of(*ffmpeg_); !failure.empty()) {
            fail(fmt::format("ffmpeg failed ({})", failure));
        }
        try {
            file_->commit();
        } catch (const std::system_error& error) {
            fail(base::describe_write_failure(error));
        }
    }

    [[nodiscard]] Seconds subprocess_time() const noexcept override { return ffmpeg_->cpu_time(); }

private:
    [[nodiscard]] Error start_error(const std::system_error& error) const {
        return recording_error(path_,
                               fmt::format("ffmpeg cannot be started ({}); it needs /bin/sh, and "
                                           "room under `ulimit -n` and `ulimit -u`",
                                           error.code().message()));
    }

    void start() {
        try {
            ffmpeg_.emplace(command_, file_->descriptor(), is_hurried_, file_->leftovers());
        } catch (const std::system_error& error) {
            throw start_error(error);
        }
    }

    /// ffmpeg holds frames back, and writes them even after the program has ended. So the file
    /// needs its name before it has anything in it.
    void take_path() {
        try {
            if (!file_->take_path()) {
                start();
            }
        } catch (const std::system_error& error) {
            throw recording_error(path_, error);
        }
    }

    void keep_if_it_plays() {
        const int file = file_->descriptor();
        if (!plays_ && (is_gif_ ? has_whole_gif_frame(file) : end_of_whole_fragments(file) > 0)) {
            plays_ = true;
            file_->keep();
        }
    }

    /// Keeps what plays. If nothing does, an older file comes back.
    [[noreturn]] void fail(const std::string& why) {
        keep_if_it_plays();
        if (const off_t whole = is_gif_ ? 0 : end_of_whole_fragments(file_->descriptor());
            whole > 0) {
            // If this fails, the torn end only draws a complaint from a player.
            (void)base::resize_file(file_->descriptor(), static_cast<std::size_t>(whole));
        }
        const char* outcome = plays_ ? "what had been written to that file still plays"
                              : file_->spares_older() ? "the older file is as it was"
                                                      : "no video was saved";
        throw recording_error(path_, fmt::format("{}; {}", why, outcome));
    }

    const std::string path_;
    const bool is_gif_;
    const std::atomic<bool>& is_hurried_;
    std::vector<std::string> command_;
    std::optional<base::OutputFile> file_;
    std::optional<base::Subprocess> ffmpeg_;
    bool has_frames_ = false;
    bool plays_ = false;
};

} // namespace

std::unique_ptr<Encoder> make_ffmpeg(const EncoderRequest& request, bool is_gif) {
    return std::make_unique<Ffmpeg>(request, is_gif);
}

} // namespace transom::present
