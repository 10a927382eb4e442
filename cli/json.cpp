#include "cli/json.hpp"

#include <cerrno>
#include <system_error>

namespace cli {

void print(const Json& document) {
    std::puts(document.dump(2, ' ', false, Json::error_handler_t::replace).c_str());
    std::fflush(stdout);
}

void write_line(std::FILE& file, const Json& row) {
    const std::string line = row.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
    if (std::fputs(line.c_str(), &file) < 0 || std::fflush(&file) != 0) {
        throw std::system_error(errno, std::generic_category(), "a result cannot be saved");
    }
}

SavedRows::SavedRows(const std::string& path)
    : file_(path.empty() ? nullptr : std::fopen(path.c_str(), "ae")) {
    if (!path.empty() && !file_) {
        throw std::system_error(errno, std::generic_category(), path + " cannot be written");
    }
}

void SavedRows::add(const Json& row) const {
    if (file_) {
        write_line(*file_, row);
    }
}

} // namespace cli
