#pragma once

#include <fmt/format.h>

#include <array>
#include <ctime>
#include <filesystem>

namespace transom::base {

/// "transom-", the date and time, and the extension: a name that is free in the working folder.
inline std::string unused_name(std::string_view extension) {
    const std::time_t now = std::time(nullptr);
    std::tm local = {};
    std::array<char, 32> stamp = {};
    std::strftime(stamp.data(), stamp.size(), "%Y%m%d-%H%M%S", localtime_r(&now, &local));
    std::string name = fmt::format("transom-{}{}", stamp.data(), extension);
    std::error_code unknown;
    for (int copy = 2; std::filesystem::exists(name, unknown); ++copy) {
        name = fmt::format("transom-{}-{}{}", stamp.data(), copy, extension);
    }
    return name;
}

} // namespace transom::base
