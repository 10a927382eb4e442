#pragma once

#include <string>
#include <string_view>

namespace cli {

/// The file appears whole or not at all, so a viewer that watches it never reads half. Throws with
/// the path and the reason.
void write_file(const std::string& path, std::string_view bytes);

/// Text from a job or a file, without the codes that would steer a terminal.
std::string for_terminal(std::string text);

} // namespace cli
