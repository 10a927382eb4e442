#include "present/targets/png.hpp"

#include <cstdlib>
#include <new>
#include <unordered_set>

namespace transom::present {
namespace {

/// stb writes on after an allocation has failed. So ours throw, and what it had is freed for it.
class StbHeap {
public:
    StbHeap() { current = this; }
    StbHeap(const StbHeap&) = delete;
    StbHeap& operator=(const StbHeap&) = delete;
    ~StbHeap() {
        current = nullptr;
        for (void* block : blocks_) {
            std::free(block);
        }
    }

    void* resize(void* old, std::size_t bytes) {
        // The entry comes first, so that a block never lacks one.
        auto entry = blocks_.extract(blocks_.insert(old).first);
        void* block = std::realloc(old, bytes);
        entry.value() = block != nullptr ? block : old;
        blocks_.insert(std::move(entry));
        return block != nullptr ? block : throw std::bad_alloc();
    }

    void free(void* block) noexcept {
        blocks_.erase(block);
        std::free(block);
    }

    static inline thread_local StbHeap* current = nullptr;

private:
    std::unordered_set<void*> blocks_;
};

} // namespace
} // namespace transom::present

// The analyser would report on stb's own code.
#ifdef __clang_analyzer__
extern "C" unsigned char* stbi_write_png_to_mem(const unsigned char*, int, int, int, int, int*);
#else
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#define STBIW_MALLOC(bytes) transom::present::StbHeap::current->resize(nullptr, bytes)
#define STBIW_REALLOC(old, bytes) transom::present::StbHeap::current->resize(old, bytes)
#define STBIW_FREE(block) transom::present::StbHeap::current->free(block)
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb_image_write.h>
#endif

#include <fmt/format.h>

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
    try {
        StbHeap heap; // NOLINT(misc-const-correctness): stb changes it
        int size = 0;
        const unsigned char* png =
            stbi_write_png_to_mem(picture.rgba.data(), 0, picture.width, picture.height, 4, &size);
        return {png, png + size};
    } catch (const std::bad_alloc&) {
        throw Error(fmt::format("there is no memory for a PNG of {} x {}; ask for a smaller one",
                                picture.width, picture.height));
    }
}

void save_png(const Picture& picture, const std::string& path) {
    const std::string png = encode_png(picture);
    static std::atomic<unsigned> serial = 0;
    const std::filesystem::path partial = std::filesystem::path(path).replace_filename(
        fmt::format(".transom-{}-{}.part", getpid(), serial++));
    std::FILE* file = std::fopen(partial.c_str(), "wbe");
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
