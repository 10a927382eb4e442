// Reads a file, and tells its format by its first bytes.
#include "examples/pictures/formats.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <system_error>

namespace example {
namespace {

using namespace std::string_view_literals;
using Decoder = Picture (*)(std::string_view);

struct Signature {
    std::string_view format;
    std::string_view bytes;
    std::size_t offset = 0;
    /// Null for a format that is known only so that the refusal can name it.
    Decoder decode = nullptr;
};

constexpr Signature signatures[] = {
    {"PNG", "\x89PNG", 0, formats::decode_png},
    {"JPEG", "\xff\xd8", 0, formats::decode_jpeg},
    {"PGM", "P2", 0, formats::decode_netpbm},
    {"PPM", "P3", 0, formats::decode_netpbm},
    {"PGM", "P5", 0, formats::decode_netpbm},
    {"PPM", "P6", 0, formats::decode_netpbm},
    {"PBM", "P1\n"},
    {"PBM", "P4\n"},
    {"PAM", "P7\n"},
    {"WebP", "WEBP", 8},
    {"AVIF", "ftypavi", 4},
    {"HEIC", "ftyphe", 4},
    {"HEIF", "ftypmif1", 4},
    {"GIF", "GIF8"},
    {"BMP", "BM"},
    {"TIFF", "II*\0"sv},
    {"TIFF", "MM\0*"sv},
    {"JPEG XL", "\xff\x0a"},
    {"JPEG XL", "JXL ", 4},
    {"JPEG 2000", "jP  ", 4},
    {"OpenEXR", "v/1\x01"},
    {"Photoshop", "8BPS"},
    {"PDF", "%PDF"},
    {"SVG", "<svg"},
};

Decoder decoder_for(std::string_view head) {
    if (head.empty()) {
        throw std::runtime_error("the file is empty; give a PNG, JPEG or PPM picture");
    }
    for (const auto& [format, bytes, offset, decode] : signatures) {
        if (offset > head.size() || !head.substr(offset).starts_with(bytes)) {
            continue;
        }
        if (decode == nullptr) {
            throw std::runtime_error(
                fmt::format("{} is not supported; convert it to PNG or JPEG first", format));
        }
        return decode;
    }
    throw std::runtime_error("the file is not a PNG, JPEG or PPM picture; give one that is");
}

std::runtime_error unreadable(int error) {
    if (error == EISDIR) {
        return std::runtime_error("it is a folder; name a PNG, JPEG or PPM file in it");
    }
    return std::runtime_error(fmt::format("{}; check the {}",
                                          std::generic_category().message(error),
                                          error == EACCES ? "permissions" : "path"));
}

/// Appends the file's next bytes, and returns whether there may be more.
bool read_more(std::FILE* file, std::string& bytes) {
    char piece[1 << 16];
    const std::size_t count = std::fread(piece, 1, sizeof(piece), file);
    if (std::ferror(file) != 0) {
        throw unreadable(errno);
    }
    bytes.append(piece, count);
    return count == sizeof(piece);
}

struct Close {
    void operator()(std::FILE* file) const { std::fclose(file); }
};

// This never seeks, so a pipe works. It checks the format before it reads the rest of the file.
Picture read_picture(const std::string& path) {
    const std::unique_ptr<std::FILE, Close> file(std::fopen(path.c_str(), "rb"));
    if (!file) {
        throw unreadable(errno);
    }
    std::string bytes;
    bool more = read_more(file.get(), bytes);
    const Decoder decode = decoder_for(bytes);
    std::error_code is_pipe;
    const std::uintmax_t known = std::filesystem::file_size(path, is_pipe);
    while (more) {
        if (std::max<std::uintmax_t>(is_pipe ? 0 : known, bytes.size()) > std::uintmax_t{1}
                                                                              << 31U) {
            throw std::runtime_error("the file is over the limit of 2 GiB; scale it down first");
        }
        more = read_more(file.get(), bytes);
    }
    return decode(bytes);
}

std::runtime_error failure(const std::string& path, std::string_view cause) {
    std::string line;
    for (const char letter : fmt::format("picture \"{}\": {}", path, cause)) {
        const auto code = static_cast<unsigned char>(letter);
        line += code < 0x20 || code == 0x7f ? fmt::format("\\x{:02x}", code) : std::string{letter};
    }
    return std::runtime_error(line);
}

} // namespace

Picture load_picture(const std::string& path) {
    try {
        return read_picture(path);
    } catch (const std::runtime_error& error) {
        throw failure(path, error.what());
    } catch (const std::bad_alloc&) {
        throw failure(path, "there is not enough memory for it; scale it down first");
    }
}

} // namespace example
