#include "examples/pictures/formats.hpp"

#include <fmt/format.h>

namespace example::formats {

void check_size(long long width, long long height) {
    if (width < 1 || height < 1) {
        throw std::runtime_error(
            fmt::format("{} x {} pixels is no picture; give one with pixels in it", width, height));
    }
    if (width > max_picture_side || height > max_picture_side) {
        throw std::runtime_error(
            fmt::format("{} x {} pixels is over the limit of {} a side; scale it down first", width,
                        height, max_picture_side));
    }
}

Picture blank_picture(long long width, long long height) {
    check_size(width, height);
    return {static_cast<int>(width), static_cast<int>(height),
            std::vector<std::uint8_t>(static_cast<std::size_t>(width * height * 4))};
}

std::runtime_error truncated(std::string_view format) {
    return std::runtime_error(
        fmt::format("the {} file is truncated; copy or download it again", format));
}

std::runtime_error damaged(std::string_view format, std::string_view detail) {
    return std::runtime_error(fmt::format(
        "the {} file cannot be decoded ({}); export it again from its source", format, detail));
}

} // namespace example::formats
