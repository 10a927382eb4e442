#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace support {

struct Outcome {
    int status = -1;
    std::string out;
    std::string err;
};

/// The folder of the running test, which holds the project's other programs too.
std::filesystem::path bin_folder();

/// Runs one of those programs, in this process's environment.
Outcome run(const std::string& program, const std::vector<std::string>& arguments);

} // namespace support
