#pragma once

#include "present/render/image_readback.hpp"

#include <string>
#include <vector>

namespace transom::present {

/// The words of an ffmpeg that reads raw pictures from its standard input, and writes the file to
/// its standard output. The encoder is "gif", or one for H.264, which makes an MP4.
std::vector<std::string> ffmpeg_command(const std::string& encoder, VkExtent2D size,
                                        const RecordOptions& options);

/// The H.264 encoders in what `ffmpeg -encoders` prints. Those that need no GPU come first.
std::vector<std::string> h264_encoders_in(const std::string& listing);

} // namespace transom::present
