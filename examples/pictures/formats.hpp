// The decoders behind load_picture. Each throws std::runtime_error with a cause and a remedy, to
// which load_picture adds the file's name.
#pragma once

#include "examples/pictures/picture.hpp"

#include <stdexcept>
#include <string_view>

namespace example::formats {

Picture decode_png(std::string_view file);
Picture decode_jpeg(std::string_view file);
Picture decode_netpbm(std::string_view file);

/// Rotates and mirrors a picture as its EXIF data says. `exif` starts at the TIFF header. Empty or
/// invalid data leaves the picture as it is.
Picture turn_upright(Picture picture, std::string_view exif);

/// Throws for a side of zero or one over the limit.
void check_size(long long width, long long height);

/// A picture of zeros. Throws as `check_size` does.
Picture blank_picture(long long width, long long height);

std::runtime_error truncated(std::string_view format);
std::runtime_error damaged(std::string_view format, std::string_view detail);

} // namespace example::formats
