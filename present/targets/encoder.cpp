#include "present/targets/encoder.hpp"

#include "present/targets/png.hpp"

#include <fmt/format.h>

#include <strings.h>
#include <unistd.h>

#include <filesystem>

namespace transom::present {
namespace {

class NumberedPngs final : public Encoder {
public:
    /// "%d" or "%04d" in the file's name stands for the number, which otherwise goes at its end.
    explicit NumberedPngs(const std::string& path) {
        const std::size_t name = path.rfind('/') + 1;
        const std::size_t mark = path.find('%', name);
        const std::size_t end =
            mark == std::string::npos ? mark : path.find_first_not_of("0123456789", mark + 1);
        const bool has_pattern = end != std::string::npos && path[end] == 'd' && end - mark <= 3;
        before_ = path.substr(0, has_pattern ? mark : path.size() - 4);
        after_ = path.substr(has_pattern ? end + 1 : path.size() - 4);
        digits_ =
            has_pattern ? std::max(std::stoi("0" + path.substr(mark + 1, end - mark - 1)), 1) : 5;
    }

    void write(const Download& download) override {
        save_png(download.picture(), fmt::format("{}{:0{}}{}", before_, next_++, digits_, after_));
    }

    void finish() override {}

private:
    std::string before_;
    std::string after_;
    int digits_;
    std::uint64_t next_ = 0;
};

} // namespace

Error recording_error(const std::string& path, std::string_view why) {
    return Error{fmt::format("cannot record \"{}\": {}", path.c_str(), why)};
}

std::unique_ptr<Encoder> make_encoder(const std::string& path, VkExtent2D size,
                                      const RecordOptions& options) {
    const auto is = [&](const char* extension) {
        return path.size() >= 4 && strcasecmp(path.c_str() + path.size() - 4, extension) == 0;
    };
    if ((!is(".mp4") && !is(".gif") && !is(".png")) || path.find('\0') != std::string::npos) {
        throw recording_error(path, "end the name in .mp4, .gif or .png");
    }
    if (!(options.fps >= 0.01 && options.fps <= 1000) || options.quality < 0 ||
        options.quality > 100) {
        throw recording_error(
            path, fmt::format(
                      "fps is {} and quality {}; they must be from 0.01 to 1000 and from 0 to 100",
                      options.fps, options.quality));
    }
    std::error_code unknown;
    const std::filesystem::path whole = std::filesystem::absolute(path, unknown);
    const bool replaces = !is(".png") && access(path.c_str(), F_OK) == 0;
    errno = EISDIR;
    if ((replaces && is_directory(whole, unknown)) ||
        access(replaces ? path.c_str() : (whole.parent_path() / "").c_str(), W_OK) != 0) {
        throw recording_error(path, std::generic_category().message(errno) +
                                        "; choose a folder that exists and is writable");
    }
    return is(".png") ? std::make_unique<NumberedPngs>(whole)
                      : make_ffmpeg(whole, is(".gif"), size, options);
}

} // namespace transom::present
