#pragma once

#include <transom/viewer.hpp>

namespace transom::present {

/// Throws if libjpeg-turbo is missing. A program that serves no page does not need it.
void load_jpeg();

/// The file's bytes, at a quality that suits a picture in motion.
std::string encode_jpeg(const Picture& picture);

} // namespace transom::present
