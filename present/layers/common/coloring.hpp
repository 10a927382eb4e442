#pragma once

#include "present/layers/common/builtin_spec.hpp"
#include "present/shader/program/spec.hpp"

#include <memory>

namespace transom::present {

/// The program that a layer draws with if the user has replaced its colouring; null otherwise.
/// `fragment` is the text of its fragment shader, as `transom_layer_text` embeds it.
std::shared_ptr<const ProgramSpec> coloring_spec(const BuiltinSpec& layer, const Coloring& coloring,
                                                 Code vertex, std::string_view fragment,
                                                 const Raster& raster);

} // namespace transom::present
