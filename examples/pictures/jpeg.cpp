#include "examples/pictures/formats.hpp"

#include <csetjmp>
#include <cstdio>
#include <utility>

// <jpeglib.h> needs <cstdio> before it, and <jerror.h> needs <jpeglib.h>.
#include <jpeglib.h>

#include <jerror.h>

namespace example::formats {
namespace {

/// Converts CMYK to RGB in place. Most CMYK files are Adobe's, which are inverted: 255 is no ink.
void ink_to_light(Picture& picture, bool inverted) {
    const auto light = [&](int stored) { return inverted ? stored : 255 - stored; };
    for (std::size_t at = 0; at < picture.rgba.size(); at += 4) {
        std::uint8_t* pixel = &picture.rgba[at];
        const int key = light(std::exchange(pixel[3], 255));
        for (int channel = 0; channel < 3; ++channel) {
            pixel[channel] = static_cast<std::uint8_t>((light(pixel[channel]) * key + 127) / 255);
        }
    }
}

class JpegReader {
public:
    JpegReader() {
        jpeg_.err = jpeg_std_error(&errors_);
        jpeg_.client_data = this;
        errors_.error_exit = fail;
        errors_.emit_message = warn;
    }
    JpegReader(const JpegReader&) = delete;
    JpegReader& operator=(const JpegReader&) = delete;
    ~JpegReader() { jpeg_destroy_decompress(&jpeg_); }

    Picture decode(std::string_view file) {
        if (setjmp(escape_) != 0) {
            explain();
        }
        read_pixels(file);
        return turn_upright(std::move(picture_), exif_);
    }

private:
    // libjpeg fails by longjmp, so nothing with a destructor may be alive across a call to it.
    void read_pixels(std::string_view file) {
        jpeg_create_decompress(&jpeg_);
        jpeg_mem_src(&jpeg_, reinterpret_cast<const unsigned char*>(file.data()), file.size());
        jpeg_save_markers(&jpeg_, JPEG_APP0 + 1, 0xffff);
        jpeg_read_header(&jpeg_, TRUE);
        picture_ = blank_picture(jpeg_.image_width, jpeg_.image_height);
        keep_exif();

        const bool is_ink = jpeg_.out_color_space == JCS_CMYK;
        jpeg_.out_color_space = is_ink ? JCS_CMYK : JCS_EXT_RGBA;
        jpeg_start_decompress(&jpeg_);
        while (jpeg_.output_scanline < jpeg_.output_height) {
            JSAMPROW row = &picture_.rgba[std::size_t{4} * picture_.width * jpeg_.output_scanline];
            jpeg_read_scanlines(&jpeg_, &row, 1);
        }
        if (is_ink) {
            ink_to_light(picture_, jpeg_.saw_Adobe_marker != 0);
        }
        jpeg_finish_decompress(&jpeg_);
    }

    // XMP data uses the APP1 marker too, so look for EXIF's label.
    void keep_exif() {
        constexpr std::string_view label("Exif\0\0", 6);
        for (auto* marker = jpeg_.marker_list; marker != nullptr; marker = marker->next) {
            const std::string_view data(reinterpret_cast<char*>(marker->data), marker->data_length);
            if (data.starts_with(label)) {
                exif_ = data.substr(label.size());
                return;
            }
        }
    }

    [[noreturn]] void explain() {
        if (errors_.msg_code == JWRN_JPEG_EOF) {
            throw truncated("JPEG");
        }
        if (errors_.msg_code == JERR_IMAGE_TOO_BIG) {
            check_size(jpeg_.image_width, jpeg_.image_height);
        }
        char complaint[JMSG_LENGTH_MAX];
        errors_.format_message(reinterpret_cast<j_common_ptr>(&jpeg_), complaint);
        throw damaged("JPEG", complaint);
    }

    static void fail(j_common_ptr jpeg) {
        std::longjmp(static_cast<JpegReader*>(jpeg->client_data)->escape_, 1);
    }

    // After these warnings libjpeg would invent the missing pixels, so they count as errors. Its
    // others, such as for stray bytes between segments, leave the picture intact.
    static void warn(j_common_ptr jpeg, int /*level*/) {
        const int code = jpeg->err->msg_code;
        if (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE ||
            code == JWRN_MUST_RESYNC) {
            fail(jpeg);
        }
    }

    jpeg_decompress_struct jpeg_ = {};
    jpeg_error_mgr errors_ = {};
    std::jmp_buf escape_ = {};
    Picture picture_;
    std::string exif_;
};

} // namespace

Picture decode_jpeg(std::string_view file) {
    return JpegReader().decode(file);
}

} // namespace example::formats
