#include "interop/bridge/storage.hpp"

#include <fmt/format.h>

namespace transom::interop {

std::string describe_bytes(std::uint64_t bytes) {
    if (bytes < 1024) {
        return fmt::format("{} bytes", bytes);
    }
    constexpr const char* units[] = {"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    double amount = static_cast<double>(bytes) / 1024;
    std::size_t unit = 0;
    for (; amount >= 1024; ++unit) {
        amount /= 1024;
    }
    return fmt::format("{:.4g} {}", amount, units[unit]);
}

} // namespace transom::interop
