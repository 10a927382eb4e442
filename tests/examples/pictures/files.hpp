// Picture files, made when the tests run.
#pragma once

#include "examples/pictures/picture.hpp"

#include <string>
#include <vector>

namespace pictures_test {

using Bytes = std::vector<std::uint8_t>;

struct PngFile {
    int width = 0;
    int height = 0;
    int depth = 8;
    int color_type = 0;
    /// Rows of one byte for each sample, or two at a depth of 16.
    Bytes samples = {};
    bool interlaced = false;
    Bytes palette = {};
    Bytes palette_alpha = {};
    /// The grey that is transparent, if any.
    int clear_grey = -1;
    std::string exif = {};
};

std::string encode(const PngFile& file);

enum class JpegSpace { grey, rgb, cmyk, ycck };

struct JpegFile {
    int width = 0;
    int height = 0;
    JpegSpace space = JpegSpace::rgb;
    Bytes samples = {};
    bool progressive = false;
    /// APP1 segments.
    std::vector<std::string> metadata = {};
};

std::string encode(const JpegFile& file);

/// EXIF data from its TIFF header on.
std::string exif_with(int orientation, bool big_endian);

/// Loads these bytes from a file whose name tells nothing true.
example::Picture load(const std::string& bytes);

/// Why a path, or a file with these bytes, does not load. Expects one line with a remedy.
std::string refusal_of_path(const std::string& path);
std::string refusal_of(const std::string& bytes);

} // namespace pictures_test
