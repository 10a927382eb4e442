// Files that load.
#include "files.hpp"

#include <gtest/gtest.h>
#include <png.h>

namespace pictures_test {
namespace {

using namespace std::string_literals;

/// Within what JPEG loses.
void expect_near(const example::Picture& picture, const example::Picture& expected) {
    ASSERT_EQ(std::pair(picture.width, picture.height), std::pair(expected.width, expected.height));
    for (std::size_t at = 0; at < expected.rgba.size(); ++at) {
        ASSERT_NEAR(picture.rgba[at], expected.rgba[at], 4) << "byte " << at;
    }
}

Bytes repeated(const Bytes& pixel, int count) {
    Bytes bytes;
    while (count-- > 0) {
        bytes.insert(bytes.end(), pixel.begin(), pixel.end());
    }
    return bytes;
}

TEST(Png, GreyOfEachDepthSpansBlackToWhite) {
    for (const int depth : {1, 2, 4, 8}) {
        const auto white = static_cast<std::uint8_t>((1 << depth) - 1);
        const auto step = static_cast<std::uint8_t>(255 / white);
        EXPECT_EQ(load(encode(PngFile{3, 1, depth, PNG_COLOR_TYPE_GRAY, {0, 1, white}})).rgba,
                  (Bytes{0, 0, 0, 255, step, step, step, 255, 255, 255, 255, 255}));
    }
}

TEST(Png, SixteenBitsAreRounded) {
    EXPECT_EQ(load(encode(PngFile{1, 1, 16, PNG_COLOR_TYPE_RGB, {0, 200, 128, 0, 255, 255}})).rgba,
              (Bytes{1, 128, 255, 255}));
}

TEST(Png, AlphaOfEachKindStaysStraight) {
    EXPECT_EQ(load(encode(PngFile{1, 1, 16, PNG_COLOR_TYPE_GA, {200, 200, 9, 9}})).rgba,
              (Bytes{200, 200, 200, 9}));
    PngFile grey{2, 1, 4, PNG_COLOR_TYPE_GRAY, {3, 5}};
    grey.clear_grey = 5;
    EXPECT_EQ(load(encode(grey)).rgba, (Bytes{51, 51, 51, 255, 85, 85, 85, 0}));
    PngFile indexed{2, 1, 2, PNG_COLOR_TYPE_PALETTE, {1, 0}};
    indexed.palette = {1, 2, 3, 4, 5, 6};
    EXPECT_EQ(load(encode(indexed)).rgba, (Bytes{4, 5, 6, 255, 1, 2, 3, 255}));
    indexed.palette_alpha = {70};
    EXPECT_EQ(load(encode(indexed)).rgba, (Bytes{4, 5, 6, 255, 1, 2, 3, 70}));
}

TEST(Png, InterlacingChangesNothing) {
    const Bytes rgba = example::generated_picture(37, 21).rgba;
    for (const bool interlaced : {false, true}) {
        EXPECT_EQ(load(encode(PngFile{37, 21, 8, PNG_COLOR_TYPE_RGBA, rgba, interlaced})).rgba,
                  rgba);
    }
}

TEST(Png, IsTurnedByItsExifChunk) {
    PngFile file{2, 1, 8, PNG_COLOR_TYPE_GRAY, {1, 2}};
    file.exif = exif_with(8, true);
    const example::Picture picture = load(encode(file));
    EXPECT_EQ(picture.width, 1);
    EXPECT_EQ(picture.rgba, (Bytes{2, 2, 2, 255, 1, 1, 1, 255}));
}

TEST(Jpeg, EachColourSpaceLoadsBaselineOrProgressive) {
    struct Case {
        JpegSpace space;
        Bytes stored;
        Bytes seen;
    };
    const Case cases[] = {{JpegSpace::grey, {90}, {90, 90, 90, 255}},
                          {JpegSpace::rgb, {200, 100, 30}, {200, 100, 30, 255}},
                          {JpegSpace::cmyk, {250, 100, 0, 204}, {200, 80, 0, 255}},
                          {JpegSpace::ycck, {250, 100, 0, 204}, {200, 80, 0, 255}}};
    for (const auto& [space, stored, seen] : cases) {
        for (const bool progressive : {false, true}) {
            expect_near(load(encode(JpegFile{19, 9, space, repeated(stored, 19 * 9), progressive})),
                        {19, 9, repeated(seen, 19 * 9)});
        }
    }
}

/// Blocks of 8 by 8 pixels, each as light as its digit.
Bytes blocks(const std::vector<std::string>& rows) {
    Bytes greys;
    for (std::size_t y = 0; y < rows.size() * 8; ++y) {
        for (const char digit : rows[y / 8]) {
            greys.insert(greys.end(), 8, static_cast<std::uint8_t>((digit - '0') * 40));
        }
    }
    return greys;
}

example::Picture picture_of(const std::vector<std::string>& rows) {
    example::Picture picture{static_cast<int>(rows[0].size() * 8),
                             static_cast<int>(rows.size() * 8)};
    for (const std::uint8_t grey : blocks(rows)) {
        picture.rgba.insert(picture.rgba.end(), {grey, grey, grey, 255});
    }
    return picture;
}

example::Picture load_with_exif(const std::string& exif) {
    const std::vector metadata = {"http://ns.adobe.com/xap/1.0/\0<x/>"s, "Exif\0\0"s + exif};
    return load(encode(JpegFile{24, 16, JpegSpace::grey, blocks({"123", "456"}), false, metadata}));
}

TEST(Jpeg, IsTurnedForEachOrientationInEitherByteOrder) {
    const std::vector<std::string> upright[] = {
        {"123", "456"},     {"321", "654"},     {"654", "321"},     {"456", "123"},
        {"14", "25", "36"}, {"41", "52", "63"}, {"63", "52", "41"}, {"36", "25", "14"}};
    for (int orientation = 1; orientation <= 8; ++orientation) {
        SCOPED_TRACE(orientation);
        for (const bool big_endian : {false, true}) {
            expect_near(load_with_exif(exif_with(orientation, big_endian)),
                        picture_of(upright[orientation - 1]));
        }
    }
}

TEST(Jpeg, ExifThatMakesNoSenseIsIgnored) {
    for (const std::string& exif : {exif_with(0, true), exif_with(9, false),
                                    exif_with(6, true).substr(0, 15), "junk"s, ""s}) {
        expect_near(load_with_exif(exif), picture_of({"123", "456"}));
    }
}

TEST(Jpeg, StrayBytesBetweenSegmentsOrAfterTheEndDoNoHarm) {
    std::string file = encode(JpegFile{24, 16, JpegSpace::grey, blocks({"123", "456"})});
    file.insert(file.find("\xff\xdb"), "stray");
    expect_near(load(file + "a phone's video"), picture_of({"123", "456"}));
}

TEST(Netpbm, TextAndBinaryLoadWithCommentsAndAnyMaximum) {
    const Bytes colour = {255, 0, 51, 255};
    EXPECT_EQ(load("P3 # made by hand\r\n1#wide\n\t1\n# next\n5\n5 0 # red, green\n1").rgba,
              colour);
    EXPECT_EQ(load("P6\n# 9 9\n1 1\n255\n\xff\0\x33"s).rgba, colour);
    EXPECT_EQ(load("P6 1 1 1000\n\x03\xe8\0\0\0\xc8"s).rgba, colour);
    EXPECT_EQ(load("P6\r\n1 1\r\n255\r\n\xff\0\x33"s).rgba, colour);
    EXPECT_EQ(load("P6 1 1 255 # most\n\xff\0\x33"s).rgba, colour);
    EXPECT_EQ(load("P5 1 1 255\n\n\n").rgba, (Bytes{10, 10, 10, 255}));
    EXPECT_EQ(load("P2 1 1 65535 7").rgba, (Bytes{0, 0, 0, 255}));
    EXPECT_EQ(load("P2 1 1 65535 32896\n").rgba, (Bytes{128, 128, 128, 255}));
    // Binary samples may look like space or a comment.
    const example::Picture grey = load("P5 1 2 255\n\n#");
    EXPECT_EQ(grey.height, 2);
    EXPECT_EQ(grey.rgba, (Bytes{10, 10, 10, 255, 35, 35, 35, 255}));
}

TEST(Netpbm, TheLongestSideLoads) {
    const example::Picture picture =
        load("P6 16384 2 255\n" + std::string(std::size_t{16384} * 6, 'a'));
    EXPECT_EQ(picture.rgba, repeated({'a', 'a', 'a', 255}, 16384 * 2));
}

} // namespace
} // namespace pictures_test
