#include "present/targets/video/ffmpeg_command.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sstream>

namespace transom::present {
namespace {

using CommandWords = std::vector<std::string>;

void add_words(CommandWords& words, const CommandWords& more) {
    words.insert(words.end(), more.begin(), more.end());
}

/// A bit rate is the one measure of quality that every encoder takes.
long bit_rate_for(VkExtent2D size, const RecordOptions& options) {
    const double bits_per_pixel = 0.02 * std::exp2(options.quality / 20.0);
    const double bits_per_frame = std::max(bits_per_pixel * size.width * size.height, 2e4);
    return std::lround(std::min(bits_per_frame * std::max(options.fps, 1.0), 2e8));
}

void add_h264(CommandWords& words, const std::string& encoder, VkExtent2D size,
              const RecordOptions& options) {
    // Players need even sides. Older versions of ffmpeg take the colour tags from the options, and
    // newer ones from the frames.
    std::string filters = "pad=ceil(iw/2)*2:ceil(ih/2)*2:color=0x181a1f,"
                          "scale=out_color_matrix=bt709:out_range=tv,format=yuv420p,"
                          "setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1";
    if (encoder == "h264_vaapi" || encoder == "h264_vulkan") {
        // These take frames only in their device's memory.
        add_words(words, {"-init_hw_device", encoder.substr(encoder.find('_') + 1) + "=device",
                          "-filter_hw_device", "device"});
        filters += ",format=nv12,hwupload";
    }
    add_words(words, {"-vf", filters, "-c:v", encoder, "-bf", "0"});
    add_words(words, {"-colorspace", "bt709", "-color_primaries", "bt709"});
    add_words(words, {"-color_trc", "iec61966-2-1"});
    if (encoder == "libx264") {
        add_words(words,
                  {"-preset", "veryfast", "-crf", std::to_string(46 - options.quality * 35 / 100)});
    } else {
        add_words(words, {"-b:v", std::to_string(bit_rate_for(size, options))});
    }
    // The file is written in fragments of a second, so that it plays however it ends.
    add_words(words, {"-g", std::to_string(std::lround(std::ceil(options.fps)))});
    add_words(words, {"-movflags", "frag_keyframe+empty_moov+default_base_moof", "-f", "mp4"});
}

} // namespace

std::vector<std::string> ffmpeg_command(const std::string& encoder, VkExtent2D size,
                                        const RecordOptions& options) {
    const bool is_gif = encoder == "gif";
    // A GIF's delays are in hundredths of a second, and players stretch those below two.
    const double fps = is_gif ? std::min(options.fps, 50.0) : options.fps;
    CommandWords words = {"ffmpeg", "-loglevel", "error", "-f", "rawvideo"};
    add_words(words, {"-pixel_format", "bgr0", "-framerate", fmt::format("{}", fps)});
    add_words(words,
              {"-video_size", fmt::format("{}x{}", size.width, size.height), "-i", "pipe:0"});
    if (is_gif) {
        // One palette for the whole file would need the whole file in memory.
        add_words(
            words,
            {"-vf",
             "format=rgb24,split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1",
             "-f", "gif"});
    } else {
        add_h264(words, encoder, size, options);
    }
    add_words(words, {"-flush_packets", "1", "pipe:1"});
    return words;
}

std::vector<std::string> h264_encoders_in(const std::string& listing) {
    std::vector<std::string> names;
    std::istringstream lines(listing);
    // A line reads " V....D libopenh264   OpenH264 H.264 ... (codec h264)".
    for (std::string line; std::getline(lines, line);) {
        std::string flags;
        std::string name;
        std::istringstream(line) >> flags >> name;
        // Few players take H.264 in RGB.
        if ((line.find("(codec h264)") != std::string::npos || name == "h264") &&
            name != "libx264rgb") {
            names.insert(name.starts_with("lib") ? names.begin() : names.end(), name);
        }
    }
    return names;
}

} // namespace transom::present
