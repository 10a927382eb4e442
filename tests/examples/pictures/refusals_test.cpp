// Files that do not load.
#include "files.hpp"

#include <gtest/gtest.h>
#include <png.h>

namespace pictures_test {
namespace {

using namespace std::string_literals;

testing::AssertionResult says(const std::string& line, const std::string& words) {
    return testing::AssertionResult(line.find(words) != std::string::npos) << line;
}

std::string png_file(bool interlaced) {
    return encode(
        PngFile{12, 9, 8, PNG_COLOR_TYPE_RGBA, example::generated_picture(12, 9).rgba, interlaced});
}

std::string jpeg_file(bool progressive) {
    // Read as three channels, these bytes are busy enough to fill every scan.
    const Bytes samples = example::generated_picture(24, 18).rgba;
    return encode(
        JpegFile{32, 18, JpegSpace::rgb, samples, progressive, {"Exif\0\0"s + exif_with(6, true)}});
}

TEST(Refusals, WhatIsNoFileOrNoPictureIsNamed) {
    EXPECT_TRUE(says(refusal_of_path(testing::TempDir() + "absent.png"), "No such file"));
    EXPECT_TRUE(says(refusal_of_path(testing::TempDir() + "two\nlines"), "two\\x0alines"));
    EXPECT_TRUE(says(refusal_of_path(testing::TempDir()), "folder"));
    EXPECT_TRUE(says(refusal_of(""), "empty"));
    EXPECT_TRUE(says(refusal_of("x"), "not a PNG, JPEG or PPM"));
    EXPECT_TRUE(says(refusal_of("<html>Not found</html>"), "not a PNG, JPEG or PPM"));
}

TEST(Refusals, OtherFormatsAreNamed) {
    for (const auto& [head, format] : {std::pair("RIFF1234WEBPVP8 "s, "WebP"),
                                       {"\0\0\0\030ftypheic"s, "HEIC"},
                                       {"\0\0\0\030ftypavif"s, "AVIF"},
                                       {"GIF89a"s, "GIF"},
                                       {"II*\0"s, "TIFF"}}) {
        EXPECT_TRUE(says(refusal_of(head), format + " is not supported; convert"s));
    }
}

TEST(Refusals, AFileCutAtAnyLengthIsTruncated) {
    for (const std::string& file : {png_file(false), png_file(true), jpeg_file(false),
                                    jpeg_file(true), "P6\n# note\n2 1\n255\nabcdef"s,
                                    "P5 2 1 65535\nabcd"s, "P3 2 1 255\n10 20 30 40 50 6"s}) {
        EXPECT_NO_THROW(load(file));
        for (std::size_t length = 4; length < file.size(); ++length) {
            ASSERT_TRUE(says(refusal_of(file.substr(0, length)), "truncated")) << length;
        }
    }
}

TEST(Refusals, DamageIsNotFilledIn) {
    std::string png = png_file(false);
    png[png.size() / 2] ^= 1;
    std::string jpeg = jpeg_file(false);
    jpeg.erase(jpeg.size() - 100, 98);
    for (const std::string& file : {png, jpeg, "P2 1 1 0 0 "s, "P2 1 1 65536 0 "s, "P2 1 1 9 10 "s,
                                    "P2 -1 1 9 1 "s, "P2 1x1 9 1 "s, "P2 99999999999 1 9 1 "s}) {
        EXPECT_TRUE(says(refusal_of(file), "cannot be decoded"));
    }
    EXPECT_TRUE(says(refusal_of("P6 0 4 255\n"), "0 x 4"));
}

TEST(Refusals, TheHeaderAloneShowsThatAPictureIsTooLarge) {
    const std::string png = encode(PngFile{1, 16385, 8, PNG_COLOR_TYPE_GRAY, Bytes(16385)});
    EXPECT_TRUE(says(refusal_of(png.substr(0, png.find("IDAT") + 4)), "1 x 16385 pixels is over"));
    EXPECT_TRUE(says(refusal_of("P6 4000000000 4000000000 255\n"), "limit of 16384"));
    // The second is over libjpeg's own limit too.
    for (const char* size : {"\x40\x01\x40\x01", "\xff\xfe\xff\xfe"}) {
        std::string jpeg = jpeg_file(false);
        jpeg.replace(jpeg.find("\xff\xc0") + 5, 4, size);
        EXPECT_TRUE(says(refusal_of(jpeg), "limit of 16384"));
    }
}

} // namespace
} // namespace pictures_test
