#include "present/targets/video/encoder.hpp"

#include "base/output_file.hpp"
#include "present/targets/png.hpp"
#include "present/targets/video/numbered_path.hpp"

#include <fmt/format.h>

#include <strings.h>

#include <algorithm>
#include <filesystem>
#include <limits>

namespace transom::present {
namespace {

bool has_extension(const std::string& path, const char* extension) {
    return path.size() >= 4 && strcasecmp(path.c_str() + path.size() - 4, extension) == 0;
}

class NumberedPngs final : public Encoder {
public:
    explicit NumberedPngs(const std::string& pattern) : paths_(pattern) { load_png(); }

    void write(const ImageReadback& readback) override {
        save_png(readback.picture(), paths_.path(written_));
        ++written_;
    }

    void finish() override {}

    /// Warns of frames that an earlier, longer recording left, which would pass for this one's.
    [[nodiscard]] std::string warning() const override {
        std::uint64_t count = 0;
        std::uint64_t first = std::numeric_limits<std::uint64_t>::max();
        std::uint64_t last = 0;
        std::error_code unreadable;
        for (std::filesystem::directory_iterator entry(paths_.folder(), unreadable), end;
             written_ > 0 && entry != end; entry.increment(unreadable)) {
            if (const auto number = paths_.number_of(entry->path().filename().native());
                number && *number >= written_) {
                ++count;
                first = std::min(first, *number);
                last = std::max(last, *number);
            }
        }
        if (count == 0) {
            return {};
        }
        return fmt::format(
            "the recording ends at \"{}\", but {} left over from an earlier one: \"{}\"{}; delete "
            "what is left over, or record into an empty folder",
            paths_.path(written_ - 1),
            count == 1 ? "1 later frame is" : fmt::format("{} later frames are", count),
            paths_.path(first), count == 1 ? "" : fmt::format(" to \"{}\"", paths_.path(last)));
    }

private:
    const NumberedPath paths_;
    std::uint64_t written_ = 0;
};

} // namespace

Error recording_error(const std::string& path, std::string_view why) {
    return Error{fmt::format("cannot record \"{}\": {}", path.c_str(), why)};
}

Error recording_error(const std::string& path, const std::system_error& error) {
    return recording_error(path, base::describe_write_failure(error));
}

void check_recording(const std::string& path, const RecordOptions& options) {
    if ((!has_extension(path, ".mp4") && !has_extension(path, ".gif") &&
         !has_extension(path, ".png")) ||
        path.find('\0') != std::string::npos) {
        throw recording_error(path, "end the name in .mp4, .gif or .png");
    }
    if (!(options.fps >= 0.01 && options.fps <= 1000) || options.quality < 0 ||
        options.quality > 100) {
        throw recording_error(
            path, fmt::format(
                      "fps is {} and quality {}; they must be from 0.01 to 1000 and from 0 to 100",
                      options.fps, options.quality));
    }
}

std::string first_file_of(const std::string& path) {
    return has_extension(path, ".png") ? NumberedPath(path).path(0) : path;
}

std::unique_ptr<Encoder> make_encoder(const EncoderRequest& request) {
    const std::string& path = request.path;
    if (!has_extension(path, ".png")) {
        return make_ffmpeg(request, has_extension(path, ".gif"));
    }
    try {
        // Only making a file shows that one can be made.
        const base::OutputFile trial(first_file_of(path), base::OutputFile::Kind::whole);
        // The program may change its working folder meanwhile.
        return std::make_unique<NumberedPngs>(std::filesystem::absolute(path));
    } catch (const std::system_error& error) {
        throw recording_error(path, error);
    }
}

} // namespace transom::present
