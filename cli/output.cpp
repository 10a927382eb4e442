#include "cli/output.hpp"

#include "base/output_file.hpp"

#include <system_error>

namespace cli {

void write_file(const std::string& path, std::string_view bytes) {
    try {
        transom::base::write_file(path, bytes, transom::base::UnreadPipe::wait);
    } catch (const std::system_error& error) {
        throw std::system_error(error.code(), path + " cannot be written");
    }
}

std::string for_terminal(std::string text) {
    for (std::size_t at = 0; at < text.size(); ++at) {
        const auto code = static_cast<unsigned char>(text[at]);
        // UTF-8 has the second set of control characters as C2 80 to C2 9F.
        if (code == 0xc2 && (static_cast<unsigned char>(text[at + 1]) & 0xe0) == 0x80) {
            text.replace(at, 2, "?");
        } else if (code < ' ' || code == 0x7f) {
            text[at] = '?';
        }
    }
    return text;
}

} // namespace cli
