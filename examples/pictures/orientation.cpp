#include "examples/pictures/formats.hpp"

#include <libexif/exif-data.h>

#include <cstring>
#include <memory>

namespace example::formats {
namespace {

int orientation_in(std::string_view exif) {
    const std::string segment = std::string("Exif\0\0", 6).append(exif);
    const std::unique_ptr<ExifData, void (*)(ExifData*)> data(
        exif_data_new_from_data(reinterpret_cast<const unsigned char*>(segment.data()),
                                static_cast<unsigned>(segment.size())),
        exif_data_unref);
    // Read only the first directory: the second is the thumbnail's, with its own orientation.
    const ExifEntry* entry =
        data ? exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
    if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < 2) {
        return 1;
    }
    return exif_get_short(entry->data, exif_data_get_byte_order(data.get()));
}

} // namespace

Picture turn_upright(Picture picture, std::string_view exif) {
    const int orientation = exif.empty() ? 1 : orientation_in(exif);
    if (orientation < 2 || orientation > 8) {
        return picture;
    }
    // Each orientation mirrors the stored axes, and then may swap them.
    const bool mirror_x = orientation == 2 || orientation == 3 || orientation >= 7;
    const bool mirror_y =
        orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    const bool swap = orientation >= 5;

    Picture upright = swap ? blank_picture(picture.height, picture.width)
                           : blank_picture(picture.width, picture.height);
    const std::uint8_t* from = picture.rgba.data();
    for (int row = 0; row < picture.height; ++row) {
        for (int column = 0; column < picture.width; ++column, from += 4) {
            const std::size_t x = mirror_x ? picture.width - 1 - column : column;
            const std::size_t y = mirror_y ? picture.height - 1 - row : row;
            const std::size_t to = swap ? x * upright.width + y : y * upright.width + x;
            std::memcpy(&upright.rgba[to * 4], from, 4);
        }
    }
    return upright;
}

} // namespace example::formats
