#pragma once

#include "present/layers/field/grid.hpp"
#include "present/program/spec.hpp"

#include <initializer_list>
#include <memory>

namespace transom::present {

/// The program that a layer draws with if the user has replaced its colouring; null otherwise.
/// `fragment` is its fragment shader's text and that of each include after field.glsl, in order.
std::shared_ptr<const ProgramSpec> coloring_spec(const FieldOptions& options,
                                                 const Coloring& coloring, Code vertex,
                                                 std::initializer_list<std::string_view> fragment,
                                                 const Raster& raster);

} // namespace transom::present
