// The pictures that the examples work on: a user's file, or one that is made up.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace example {

/// The most pixels along either side of a picture.
constexpr int max_picture_side = 16384;

struct Picture {
    int width = 0;
    int height = 0;
    /// Four bytes a pixel, top row first, with straight alpha.
    std::vector<std::uint8_t> rgba = {};
};

/// Reads a PNG, JPEG, PPM or PGM file, whatever its name, and turns it as its EXIF orientation
/// says. Throws std::runtime_error with one line that gives the file, the cause and a remedy.
Picture load_picture(const std::string& path);

/// An opaque landscape with smooth areas, edges and fine detail. It is the same on every run.
Picture generated_picture(int width, int height);

/// Keeps the aspect. Each new pixel is the mean of the area that it covers, weighted by alpha.
/// A picture that already fits is unchanged.
Picture shrink_to_fit(const Picture& picture, int longest_side);

} // namespace example
