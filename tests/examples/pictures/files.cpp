#include "files.hpp"

#include <gtest/gtest.h>
#include <png.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>

// This one needs <cstdio> before it.
#include <jpeglib.h>

namespace pictures_test {
namespace {

struct TemporaryFile {
    explicit TemporaryFile(const std::string& bytes) {
        std::ofstream(path, std::ios::binary) << bytes;
    }
    ~TemporaryFile() { std::remove(path.c_str()); }

    const std::string path = testing::TempDir() + "picture-" + std::to_string(getpid()) + ".GiF";
};

void append(png_structp png, png_bytep bytes, std::size_t count) {
    static_cast<std::string*>(png_get_io_ptr(png))->append(bytes, bytes + count);
}

} // namespace

std::string encode(const PngFile& file) {
    std::string bytes;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, &bytes, append, [](png_structp /*png*/) {});
    png_set_IHDR(png, info, file.width, file.height, file.depth, file.color_type,
                 file.interlaced ? PNG_INTERLACE_ADAM7 : PNG_INTERLACE_NONE, 0, 0);
    if (!file.palette.empty()) {
        png_set_PLTE(png, info, reinterpret_cast<const png_color*>(file.palette.data()),
                     static_cast<int>(file.palette.size() / 3));
    }
    if (!file.palette_alpha.empty()) {
        png_set_tRNS(png, info, file.palette_alpha.data(),
                     static_cast<int>(file.palette_alpha.size()), nullptr);
    }
    if (file.clear_grey >= 0) {
        png_color_16 clear = {};
        clear.gray = static_cast<png_uint_16>(file.clear_grey);
        png_set_tRNS(png, info, nullptr, 0, &clear);
    }
    if (Bytes exif(file.exif.begin(), file.exif.end()); !exif.empty()) {
        png_set_eXIf_1(png, info, static_cast<png_uint_32>(exif.size()), exif.data());
    }
    png_write_info(png, info);
    png_set_packing(png);
    for (int passes = png_set_interlace_handling(png); passes > 0; --passes) {
        for (int y = 0; y < file.height; ++y) {
            png_write_row(png, &file.samples[file.samples.size() / file.height * y]);
        }
    }
    png_write_end(png, nullptr);
    png_destroy_write_struct(&png, &info);
    return bytes;
}

std::string encode(const JpegFile& file) {
    jpeg_compress_struct jpeg = {};
    jpeg_error_mgr errors = {};
    jpeg.err = jpeg_std_error(&errors);
    jpeg_create_compress(&jpeg);
    unsigned char* memory = nullptr;
    unsigned long size = 0;
    jpeg_mem_dest(&jpeg, &memory, &size);

    jpeg.image_width = file.width;
    jpeg.image_height = file.height;
    jpeg.input_components = static_cast<int>(file.samples.size()) / (file.width * file.height);
    jpeg.in_color_space = file.space == JpegSpace::grey  ? JCS_GRAYSCALE
                          : file.space == JpegSpace::rgb ? JCS_RGB
                                                         : JCS_CMYK;
    jpeg_set_defaults(&jpeg);
    jpeg_set_quality(&jpeg, 98, TRUE);
    if (file.space == JpegSpace::ycck) {
        jpeg_set_colorspace(&jpeg, JCS_YCCK);
    }
    if (file.progressive) {
        jpeg_simple_progression(&jpeg);
    }
    jpeg_start_compress(&jpeg, TRUE);
    for (const std::string& segment : file.metadata) {
        jpeg_write_marker(&jpeg, JPEG_APP0 + 1, reinterpret_cast<const JOCTET*>(segment.data()),
                          static_cast<unsigned>(segment.size()));
    }
    Bytes samples = file.samples;
    for (int y = 0; y < file.height; ++y) {
        JSAMPROW row = &samples[samples.size() / file.height * y];
        jpeg_write_scanlines(&jpeg, &row, 1);
    }
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    std::string bytes(memory, memory + size);
    std::free(memory);
    return bytes;
}

std::string exif_with(int orientation, bool big_endian) {
    std::string bytes = big_endian ? "MM" : "II";
    // The header, and a directory of one entry: its tag, type, count and padded value.
    for (const auto& [value, size] : {std::pair(42, 2),
                                      {8, 4},
                                      {1, 2},
                                      {0x112, 2},
                                      {3, 2},
                                      {1, 4},
                                      {orientation, 2},
                                      {0, 2},
                                      {0, 4}}) {
        for (int byte = 0; byte < size; ++byte) {
            bytes += static_cast<char>(value >> 8 * (big_endian ? size - 1 - byte : byte));
        }
    }
    return bytes;
}

example::Picture load(const std::string& bytes) {
    return example::load_picture(TemporaryFile(bytes).path);
}

std::string refusal_of_path(const std::string& path) {
    try {
        example::load_picture(path);
    } catch (const std::runtime_error& error) {
        std::string line = error.what();
        EXPECT_EQ(line.find_first_of("\r\n"), std::string::npos) << line;
        EXPECT_NE(line.find(path.substr(0, path.find('\n'))), std::string::npos) << line;
        EXPECT_NE(line.find("; "), std::string::npos) << line;
        return line;
    }
    return "it loaded";
}

std::string refusal_of(const std::string& bytes) {
    return refusal_of_path(TemporaryFile(bytes).path);
}

} // namespace pictures_test
