// Raw pictures go down a pipe to an ffmpeg that is started with no shell.
#include "present/targets/encoder.hpp"
#include "present/targets/file_descriptor.hpp"

#include <fmt/format.h>

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <cstring>
#include <filesystem>

namespace transom::present {
namespace {

std::vector<std::string> command_for(const std::string& path, bool is_gif, VkExtent2D size,
                                     const RecordOptions& options) {
    // A GIF's delays are in hundredths of a second, and players stretch those below two.
    const double fps = is_gif ? std::min(options.fps, 50.0) : options.fps;
    std::vector<std::string> words = {"ffmpeg",
                                      "-loglevel",
                                      "error",
                                      "-y",
                                      "-f",
                                      "rawvideo",
                                      "-pixel_format",
                                      "bgr0",
                                      "-video_size",
                                      fmt::format("{}x{}", size.width, size.height),
                                      "-framerate",
                                      fmt::format("{}", fps),
                                      "-i",
                                      "pipe:0"};
    if (is_gif) {
        // One palette for the whole file would need the whole file in memory.
        words.insert(
            words.end(),
            {"-vf",
             "format=rgb24,split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1",
             "-f", "gif"});
    } else {
        // Players need even sides. The file is written in fragments of a second, so that it plays
        // however it ends.
        const char* filters = "pad=ceil(iw/2)*2:ceil(ih/2)*2:color=0x181a1f,"
                              "scale=out_color_matrix=bt709:out_range=tv,format=yuv420p";
        words.insert(words.end(), {"-vf",
                                   filters,
                                   "-colorspace",
                                   "bt709",
                                   "-color_primaries",
                                   "bt709",
                                   "-color_trc",
                                   "iec61966-2-1",
                                   "-c:v",
                                   "libx264",
                                   "-preset",
                                   "veryfast",
                                   "-bf",
                                   "0",
                                   "-crf",
                                   std::to_string(46 - options.quality * 35 / 100),
                                   "-g",
                                   std::to_string(std::lround(std::ceil(fps))),
                                   "-movflags",
                                   "frag_keyframe+empty_moov+default_base_moof",
                                   "-f",
                                   "mp4"});
    }
    words.insert(words.end(), {"-flush_packets", "1", "file:" + path});
    return words;
}

class Ffmpeg final : public Encoder {
public:
    Ffmpeg(std::string path, std::vector<std::string> words) : path_(std::move(path)) {
        int ends[2] = {};
        if (log_.get() < 0 || pipe2(ends, O_CLOEXEC) != 0) {
            throw recording_error(path_, std::generic_category().message(errno));
        }
        const FileDescriptor theirs(ends[0]);
        input_.reset(ends[1]);
        fcntl(ends[1], F_SETPIPE_SZ, 1 << 20);
        std::vector<char*> arguments(words.size() + 1);
        std::ranges::transform(words, arguments.begin(),
                               [](std::string& word) { return word.data(); });

        posix_spawn_file_actions_t files;
        posix_spawn_file_actions_init(&files);
        posix_spawn_file_actions_adddup2(&files, ends[0], STDIN_FILENO);
        posix_spawn_file_actions_adddup2(&files, log_.get(), STDERR_FILENO);
        // In a group of its own it outlives a Ctrl-C, sees its input end, and closes the file.
        posix_spawnattr_t attributes;
        posix_spawnattr_init(&attributes);
        sigset_t none;
        sigemptyset(&none);
        posix_spawnattr_setsigmask(&attributes, &none);
        posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
        const int failure =
            posix_spawnp(&child_, arguments[0], &files, &attributes, arguments.data(), environ);
        posix_spawnattr_destroy(&attributes);
        posix_spawn_file_actions_destroy(&files);
        if (failure != 0) {
            throw recording_error(
                path_,
                fmt::format(
                    "ffmpeg cannot be started ({}); install it, or record to numbered .png files",
                    std::generic_category().message(failure)));
        }
    }

    ~Ffmpeg() override { reap(); }

    void write(const Download& download) override {
        has_frames_ = true;
        for (std::span<const std::uint8_t> left = download.bytes(); !left.empty();) {
            const ssize_t written = ::write(input_.get(), left.data(), left.size());
            if (written < 0 && errno != EINTR) {
                finish();
                throw recording_error(path_, "ffmpeg stopped before the last frame");
            }
            left = left.subspan(static_cast<std::size_t>(std::max<ssize_t>(written, 0)));
        }
    }

    void finish() override {
        const int status = reap();
        if (!has_frames_) {
            if (std::error_code unknown; std::filesystem::is_regular_file(path_, unknown)) {
                std::filesystem::remove(path_, unknown);
            }
            throw recording_error(
                path_, "it has no frames, so there is no file; call add_frame() before finish()");
        }
        std::string said(600, '\0');
        said.resize(static_cast<std::size_t>(
            std::max<ssize_t>(pread(log_.get(), said.data(), said.size(), 0), 0)));
        said = said.substr(0, said.find('\n'));
        if (WIFSIGNALED(status)) {
            said = strsignal(WTERMSIG(status));
        }
        // Older versions say that the disk is full, and then exit with success.
        if (status != 0 || said.find("No space left") != std::string::npos ||
            said.find("Error") != std::string::npos) {
            throw recording_error(
                path_, fmt::format("ffmpeg failed ({}); what it had written still plays", said));
        }
    }

    [[nodiscard]] interop::Seconds helpers_time() const noexcept override {
        clockid_t clock = 0;
        return child_ > 0 && clock_getcpuclockid(child_, &clock) == 0 ? interop::read_clock(clock)
                                                                      : interop::Seconds{};
    }

private:
    int reap() noexcept {
        input_.reset();
        int status = 0;
        while (child_ > 0 && waitpid(child_, &status, 0) < 0 && errno == EINTR) {
        }
        child_ = 0;
        return status;
    }

    std::string path_;
    FileDescriptor log_{memfd_create("ffmpeg-log", MFD_CLOEXEC)};
    FileDescriptor input_;
    pid_t child_ = 0;
    bool has_frames_ = false;
};

} // namespace

std::unique_ptr<Encoder> make_ffmpeg(const std::string& path, bool is_gif, VkExtent2D size,
                                     const RecordOptions& options) {
    return std::make_unique<Ffmpeg>(path, command_for(path, is_gif, size, options));
}

} // namespace transom::present
