#include "examples/pictures/formats.hpp"

#include <png.h>

#include <cstdio>
#include <new>
#include <utility>

namespace example::formats {
namespace {

class PngReader {
public:
    explicit PngReader(std::string_view file)
        : rest_(file), png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, fail, ignore)),
          info_(png_create_info_struct(png_)) {
        if (info_ == nullptr) {
            png_destroy_read_struct(&png_, nullptr, nullptr);
            throw std::bad_alloc();
        }
    }
    PngReader(const PngReader&) = delete;
    PngReader& operator=(const PngReader&) = delete;
    ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

    Picture decode() {
        if (setjmp(png_jmpbuf(png_)) != 0) {
            throw ended_early_ ? truncated("PNG") : damaged("PNG", complaint_);
        }
        read_pixels();
        png_uint_32 size = 0;
        png_bytep exif = nullptr;
        png_get_eXIf_1(png_, info_, &size, &exif);
        return turn_upright(std::move(picture_), {reinterpret_cast<const char*>(exif), size});
    }

private:
    // libpng fails by longjmp, so nothing with a destructor may be alive across a call to it.
    void read_pixels() {
        png_set_read_fn(png_, this, supply);
        // Lift libpng's size limit, so that a large picture gets `check_size`'s clearer error.
        png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
        png_read_info(png_, info_);
        picture_ =
            blank_picture(png_get_image_width(png_, info_), png_get_image_height(png_, info_));

        png_set_expand(png_);
        png_set_scale_16(png_);
        png_set_gray_to_rgb(png_);
        png_set_add_alpha(png_, 0xffff, PNG_FILLER_AFTER);
        const int passes = png_set_interlace_handling(png_);
        png_read_update_info(png_, info_);
        for (int pass = 0; pass < passes; ++pass) {
            for (int y = 0; y < picture_.height; ++y) {
                png_read_row(png_, &picture_.rgba[std::size_t{4} * picture_.width * y], nullptr);
            }
        }
        png_read_end(png_, info_);
    }

    static void supply(png_structp png, png_bytep to, std::size_t count) {
        auto& self = *static_cast<PngReader*>(png_get_io_ptr(png));
        if (count > self.rest_.size()) {
            self.ended_early_ = true;
            png_error(png, "truncated");
        }
        self.rest_.remove_prefix(self.rest_.copy(reinterpret_cast<char*>(to), count));
    }

    static void fail(png_structp png, png_const_charp message) {
        auto& self = *static_cast<PngReader*>(png_get_error_ptr(png));
        std::snprintf(self.complaint_, sizeof(self.complaint_), "%s", message);
        png_longjmp(png, 1);
    }

    // Warnings are about metadata, such as a colour profile.
    static void ignore(png_structp /*png*/, png_const_charp /*message*/) {}

    std::string_view rest_;
    bool ended_early_ = false;
    char complaint_[200] = {};
    Picture picture_;
    png_structp png_;
    png_infop info_;
};

} // namespace

Picture decode_png(std::string_view file) {
    return PngReader(file).decode();
}

} // namespace example::formats
