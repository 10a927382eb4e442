#pragma once

#include <transom/viewer.hpp>

#include <string>

namespace transom::present {

/// Throws, with the remedy, if libpng is missing. So do the functions that encode.
void load_png();

/// Throws unless the path ends in ".png".
void check_png_path(const std::string& path);

/// The file appears whole or not at all. A symbolic link is followed.
void save_png(const Picture& picture, const std::string& path);

/// The file's bytes. Throws if there is no memory for them.
std::string encode_png(const Picture& picture);

} // namespace transom::present
