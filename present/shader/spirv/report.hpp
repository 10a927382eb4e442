#pragma once

#include "present/spirv/optimise.hpp"

namespace transom::present {

/// One HTML page, with no script and nothing from outside, that shows the module before and after
/// each pass. The log starts with the module as it came.
std::string pass_report(const std::string& name, const std::vector<PassResult>& log);

} // namespace transom::present
