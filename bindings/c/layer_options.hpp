#pragma once

#include "handles.hpp"

namespace transom::c {

Image convert(const transom_image& image);
Surface convert(const transom_surface& surface);
Points convert(const transom_points& points);
Lines convert(const transom_lines& lines);
Mesh convert(const transom_mesh& mesh);
Arrows convert(const transom_arrows& arrows);
Volume convert(const transom_volume& volume);

} // namespace transom::c
