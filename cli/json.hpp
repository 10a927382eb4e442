#pragma once

#include <nlohmann/json.hpp>

namespace cli {

using Json = nlohmann::ordered_json;

/// To standard output. Bytes that are not UTF-8, as in a driver's name, are replaced.
void print(const Json& document);

} // namespace cli
