#pragma once

#include "present/shader/spirv/optimise.hpp"

namespace transom::present {

/// A self-contained HTML page, with no script, that shows the module before and after each of the
/// optimiser's passes. The first entry of `log` is the module before any pass.
std::string pass_report(const std::string& name, const std::vector<PassResult>& log);

} // namespace transom::present
