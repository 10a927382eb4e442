#include "present/targets/png.hpp"

// The analyser would report on stb's own code.
#ifdef __clang_analyzer__
extern "C" unsigned char* stbi_write_png_to_mem(const unsigned char*, int, int, int, int, int*);
#else
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb_image_write.h>
#endif

#include <fmt/core.h>

#include <strings.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>

namespace transom::present {

void check_png_path(const std::string& path) {
    if (path.size() < 4 || strcasecmp(path.c_str() + path.size() - 4, ".png") != 0 ||
        path.find('\0') != std::string::npos) {
        throw Error(fmt::format(
            "cannot save \"{}\": screenshots are PNG files; end the name in .png", path.c_str()));
    }
}

std::string encode_png(const Picture& picture) {
    int size = 0;
    const std::unique_ptr<unsigned char, void (*)(void*)> png(
        stbi_write_png_to_mem(picture.rgba.data(), 0, picture.width, picture.height, 4, &size),
        std::free);
    return png ? std::string(png.get(), png.get() + size) : "";
}

void save_png(const Picture& picture, const std::string& path) {
    const std::string png = encode_png(picture);
    static std::atomic<unsigned> serial = 0;
    const std::filesystem::path partial = std::filesystem::path(path).replace_filename(
        fmt::format(".transom-{}-{}.part", getpid(), serial++));
    errno = ENOMEM;
    std::FILE* file = !png.empty() ? std::fopen(partial.c_str(), "wbe") : nullptr;
    bool saved = file != nullptr;
    if (saved) {
        saved = std::fwrite(png.data(), png.size(), 1, file) == 1;
        saved = std::fclose(file) == 0 && saved && std::rename(partial.c_str(), path.c_str()) == 0;
    }
    if (!saved) {
        const std::string reason = std::generic_category().message(errno);
        std::remove(partial.c_str());
        throw Error(fmt::format("cannot save \"{}\": {}; choose a folder that exists, is writable "
                                "and has room",
                                path, reason));
    }
}

} // namespace transom::present
