#pragma once

#include "present/render/image_readback.hpp"
#include "present/targets/browser/quality.hpp"

namespace transom::present {

/// Throws if libjpeg-turbo is missing. A program that serves no page does not need it.
void load_jpeg();

/// The file's bytes.
std::string encode_jpeg(const ImageReadback& picture, const JpegQuality& quality);

} // namespace transom::present
