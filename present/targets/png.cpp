// Writes PNG files with libpng. Like libjpeg, the system's copy is loaded at the first use, so that
// a machine without it can still run a job. A copy that the build fetched is linked in, and hidden.
#include "present/targets/png.hpp"

#include "base/library.hpp"
#include "base/output_file.hpp"

#include <fmt/format.h>

#include <png.h>
#include <strings.h>

#include <csetjmp>
#include <new>
#include <system_error>

namespace transom::present {
namespace {

#define TRANSOM_PNG_FUNCTIONS(X)                                                                   \
    X(png_create_write_struct)                                                                     \
    X(png_create_info_struct)                                                                      \
    X(png_destroy_write_struct)                                                                    \
    X(png_get_error_ptr)                                                                           \
    X(png_get_io_ptr)                                                                              \
    X(png_set_write_fn)                                                                            \
    X(png_set_IHDR)                                                                                \
    X(png_set_filter)                                                                              \
    X(png_set_compression_level)                                                                   \
    X(png_write_info)                                                                              \
    X(png_write_row)                                                                               \
    X(png_write_end)

struct Libpng {
    TRANSOM_PNG_FUNCTIONS(TRANSOM_DECLARE_FUNCTION)
};

const Libpng& libpng() {
#ifdef TRANSOM_LINKS_PNG
    static const Libpng all = {TRANSOM_PNG_FUNCTIONS(TRANSOM_LINK_FUNCTION)};
#else
    static const Libpng all = [] {
        const auto library = base::Library::load("libpng16.so.16", "libpng 1.6 to write PNG files");
        Libpng loaded;
        TRANSOM_PNG_FUNCTIONS(TRANSOM_LOAD_FUNCTION)
        return loaded;
    }();
#endif
    return all;
}

/// Encodes one picture. libpng reports an error, which here is always a lack of memory, by calling
/// a function that must not return. That one jumps back into `write`, so nothing with a destructor
/// may be alive between the two.
class PngWriter {
public:
    PngWriter() = default;
    PngWriter(const PngWriter&) = delete;
    PngWriter& operator=(const PngWriter&) = delete;
    ~PngWriter() { api_.png_destroy_write_struct(&png_, &info_); }

    /// Appends the PNG to `file`. False if memory runs out.
    bool write(const Picture& picture, std::string& file) {
        if (setjmp(escape_) != 0) {
            return false;
        }
        png_ = api_.png_create_write_struct(PNG_LIBPNG_VER_STRING, this, fail,
                                            [](png_structp, png_const_charp) {});
        info_ = api_.png_create_info_struct(png_);
        if (info_ == nullptr) {
            return false;
        }
        const auto width = static_cast<png_uint_32>(picture.width);
        const auto height = static_cast<png_uint_32>(picture.height);
        api_.png_set_write_fn(png_, &file, append, [](png_structp) {});
        api_.png_set_IHDR(png_, info_, width, height, 8, PNG_COLOR_TYPE_RGBA, PNG_INTERLACE_NONE,
                          PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
        // On the gallery's pictures, libpng's defaults take 3.4 times as long for files 8% smaller.
        api_.png_set_filter(png_, PNG_FILTER_TYPE_BASE, PNG_FILTER_UP);
        api_.png_set_compression_level(png_, 3);
        api_.png_write_info(png_, info_);
        for (std::size_t row = 0; row < height; ++row) {
            api_.png_write_row(png_, &picture.rgba[4 * row * width]);
        }
        api_.png_write_end(png_, nullptr);
        return true;
    }

private:
    [[noreturn]] static void fail(png_structp png, png_const_charp /*message*/) {
        std::longjmp(static_cast<PngWriter*>(libpng().png_get_error_ptr(png))->escape_, 1);
    }

    static void append(png_structp png, png_bytep bytes, std::size_t size) {
        try {
            static_cast<std::string*>(libpng().png_get_io_ptr(png))
                ->append(reinterpret_cast<const char*>(bytes), size);
            return;
        } catch (const std::bad_alloc&) { // NOLINT(bugprone-empty-catch): a jump must not leave it
        }
        fail(png, nullptr);
    }

    const Libpng& api_ = libpng();
    png_structp png_ = nullptr;
    png_infop info_ = nullptr;
    std::jmp_buf escape_ = {};
};

} // namespace

void load_png() {
    libpng();
}

void check_png_path(const std::string& path) {
    if (path.size() < 4 || strcasecmp(path.c_str() + path.size() - 4, ".png") != 0 ||
        path.find('\0') != std::string::npos) {
        throw Error(fmt::format(
            "cannot save \"{}\": screenshots are PNG files; end the name in .png", path.c_str()));
    }
}

std::string encode_png(const Picture& picture) {
    if (std::string file; PngWriter().write(picture, file)) {
        return file;
    }
    throw Error(fmt::format("there is no memory for a PNG of {} x {}; ask for a smaller one",
                            picture.width, picture.height));
}

void save_png(const Picture& picture, const std::string& path) {
    const std::string png = encode_png(picture);
    try {
        base::write_file(path, png);
    } catch (const std::system_error& error) {
        throw Error(
            fmt::format("cannot save \"{}\": {}", path, base::describe_write_failure(error)));
    }
}

} // namespace transom::present
