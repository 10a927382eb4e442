#include "present/targets/browser/jpeg.hpp"

#include "base/library.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <csetjmp>
#include <cstdio>
#include <cstdlib>
#include <functional>

// It needs <cstdio> first.
#include <jpeglib.h>

namespace transom::present {
namespace {

// clang-format off
#define TRANSOM_JPEG_FUNCTIONS(EACH) \
    EACH(jpeg_std_error) \
    EACH(jpeg_CreateCompress) \
    EACH(jpeg_set_defaults) \
    EACH(jpeg_set_quality) \
    EACH(jpeg_start_compress) \
    EACH(jpeg_write_scanlines) \
    EACH(jpeg_finish_compress) \
    EACH(jpeg_destroy_compress)
// clang-format on

struct Jpeg {
    TRANSOM_JPEG_FUNCTIONS(TRANSOM_DECLARE_FUNCTION)
};

#ifdef TRANSOM_LINKS_JPEG
Jpeg load() {
    return {TRANSOM_JPEG_FUNCTIONS(TRANSOM_LINK_FUNCTION)};
}
#else
Jpeg load() {
    // The version that the headers are of. From 7 on, it counts in tens.
    const std::string file =
        fmt::format("libjpeg.so.{}", JPEG_LIB_VERSION / (JPEG_LIB_VERSION < 70 ? 1 : 10));
    const auto library = base::Library::load(file.c_str(), "libjpeg-turbo to serve a page");
    Jpeg loaded;
    TRANSOM_JPEG_FUNCTIONS(TRANSOM_LOAD_FUNCTION)
    return loaded;
}
#endif

const Jpeg& jpeg() {
    static const Jpeg loaded = load();
    return loaded;
}

struct Compression {
    jpeg_compress_struct info = {};
    jpeg_error_mgr errors = {};
    std::jmp_buf escape = {};
    jpeg_destination_mgr destination = {};
};

Compression& owner_of(void* client_data) {
    return *static_cast<Compression*>(client_data);
}

/// Each pixel is the mean of its share of the picture, so thin lines grow fainter but stay.
std::vector<std::uint8_t> shrunk(const ImageReadback& picture, VkExtent2D size) {
    const std::size_t width = picture.extent().width;
    const std::size_t height = picture.extent().height;
    std::vector<std::uint8_t> small(std::size_t{4} * size.width * size.height);
    std::vector<std::uint16_t> sums(4 * width);
    std::vector<std::size_t> edges(size.width + 1);
    for (std::size_t x = 0; x < edges.size(); ++x) {
        edges[x] = x * width / size.width;
    }
    std::uint8_t* out = small.data();
    for (std::size_t y = 0; y < size.height; ++y) {
        const std::size_t top = y * height / size.height;
        const std::size_t bottom = (y + 1) * height / size.height;
        std::ranges::fill(sums, 0);
        for (std::size_t row = top; row < bottom; ++row) {
            std::ranges::transform(sums, picture.bytes().subspan(4 * width * row), sums.begin(),
                                   std::plus<std::uint16_t>());
        }
        for (std::size_t x = 0; x < size.width; ++x, out += 4) {
            const float weight = 1 / static_cast<float>((bottom - top) * (edges[x + 1] - edges[x]));
            for (std::size_t channel = 0; channel < 3; ++channel) {
                int sum = 0;
                for (std::size_t column = edges[x]; column < edges[x + 1]; ++column) {
                    sum += sums[4 * column + channel];
                }
                out[channel] = static_cast<std::uint8_t>(
                    (static_cast<int>(2 * weight * static_cast<float>(sum)) + 1) / 2);
            }
        }
    }
    return small;
}

/// By itself libjpeg would end the process on an error. Nothing in here has a destructor to skip.
bool compress(Compression& job, const std::uint8_t* bgrx, VkExtent2D size, int quality) {
    job.info.err = jpeg().jpeg_std_error(&job.errors);
    job.errors.error_exit = [](j_common_ptr info) {
        std::longjmp(owner_of(info->client_data).escape, 1);
    };
    job.info.client_data = &job;
    if (setjmp(job.escape) != 0) {
        return false;
    }
    jpeg().jpeg_CreateCompress(&job.info, JPEG_LIB_VERSION, sizeof job.info);
    job.info.dest = &job.destination;
    job.info.image_width = size.width;
    job.info.image_height = size.height;
    job.info.input_components = 4;
    job.info.in_color_space = JCS_EXT_BGRX;
    jpeg().jpeg_set_defaults(&job.info);
    jpeg().jpeg_set_quality(&job.info, quality, TRUE);
    jpeg().jpeg_start_compress(&job.info, TRUE);
    while (job.info.next_scanline < job.info.image_height) {
        auto* row = const_cast<JSAMPROW>(
            &bgrx[std::size_t{4} * job.info.image_width * job.info.next_scanline]);
        jpeg().jpeg_write_scanlines(&job.info, &row, 1);
    }
    jpeg().jpeg_finish_compress(&job.info);
    return true;
}

} // namespace

void load_jpeg() {
    jpeg();
}

std::string encode_jpeg(const ImageReadback& picture, const JpegQuality& quality) {
    const auto side = [&](std::uint32_t length) {
        return (length - 1) / static_cast<std::uint32_t>(quality.shrink) + 1;
    };
    const VkExtent2D size = {side(picture.extent().width), side(picture.extent().height)};
    const auto small = quality.shrink > 1 ? shrunk(picture, size) : std::vector<std::uint8_t>();
    // Even noise takes under a byte a pixel at our best quality, once its blocks are whole.
    const std::size_t room = std::size_t{2} * (size.width + 15) * (size.height + 15) + 1024;
    const auto memory = std::make_unique_for_overwrite<char[]>(room);
    Compression job = {.destination = {.next_output_byte = reinterpret_cast<JOCTET*>(memory.get()),
                                       .free_in_buffer = room,
                                       .init_destination = [](j_compress_ptr) {},
                                       .empty_output_buffer = [](j_compress_ptr info) -> boolean {
                                           std::longjmp(owner_of(info->client_data).escape, 1);
                                       },
                                       .term_destination = [](j_compress_ptr) {}}};
    const bool is_done =
        compress(job, small.empty() ? picture.bytes().data() : small.data(), size, quality.quality);
    jpeg().jpeg_destroy_compress(&job.info);
    if (!is_done) {
        throw Error("libjpeg has run out of memory; make the page smaller");
    }
    return {memory.get(), room - job.destination.free_in_buffer};
}

} // namespace transom::present
