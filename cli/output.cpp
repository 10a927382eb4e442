#include "cli/output.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <stdexcept>
#include <system_error>

namespace cli {

void write_file(const std::string& path, std::string_view bytes) {
    // A device or a pipe is written as it is, and a link keeps pointing where it did.
    std::error_code ignored;
    const bool is_special = std::filesystem::is_other(path, ignored);
    const std::filesystem::path linked = std::filesystem::canonical(path, ignored);
    const std::string target = linked.empty() || is_special ? path : linked.string();
    const std::string draft = is_special ? path : target + "." + std::to_string(getpid()) + ".part";
    std::FILE* file = std::fopen(draft.c_str(), "wbe");
    bool done = file != nullptr && std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
    done = file != nullptr && std::fclose(file) == 0 && done;
    if (!done || (!is_special && std::rename(draft.c_str(), target.c_str()) != 0)) {
        const std::string reason = std::generic_category().message(errno);
        if (!is_special) {
            std::remove(draft.c_str());
        }
        throw std::runtime_error(path + " cannot be written: " + reason);
    }
}

} // namespace cli
