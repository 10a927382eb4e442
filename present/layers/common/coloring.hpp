#pragma once

#include "present/layers/common/builtin.hpp"
#include "present/program/spec.hpp"

#include <memory>

namespace transom::present {

/// The program that a layer draws with if the user has replaced its colouring; null otherwise.
/// `fragment` is its fragment shader's text, which may include only colours.glsl.
std::shared_ptr<const ProgramSpec> coloring_spec(const Builtin& layer, const Coloring& coloring,
                                                 Code vertex, std::string_view fragment,
                                                 const Raster& raster);

} // namespace transom::present
