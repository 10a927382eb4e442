#include "present/targets/browser/jpeg.hpp"

#include "base/library.hpp"

#include <fmt/format.h>

#include <csetjmp>
#include <cstdio>
#include <cstdlib>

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

/// By itself libjpeg would end the process on an error. Nothing in here has a destructor to skip.
bool compress(Compression& job, const Picture& picture) {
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
    job.info.image_width = static_cast<JDIMENSION>(picture.width);
    job.info.image_height = static_cast<JDIMENSION>(picture.height);
    job.info.input_components = 4;
    job.info.in_color_space = JCS_EXT_RGBX;
    jpeg().jpeg_set_defaults(&job.info);
    jpeg().jpeg_set_quality(&job.info, 80, TRUE);
    jpeg().jpeg_start_compress(&job.info, TRUE);
    while (job.info.next_scanline < job.info.image_height) {
        auto* row = const_cast<JSAMPROW>(
            &picture.rgba[std::size_t{4} * job.info.image_width * job.info.next_scanline]);
        jpeg().jpeg_write_scanlines(&job.info, &row, 1);
    }
    jpeg().jpeg_finish_compress(&job.info);
    return true;
}

} // namespace

void load_jpeg() {
    jpeg();
}

std::string encode_jpeg(const Picture& picture) {
    // Even noise takes under a byte a pixel at this quality, once its blocks are whole.
    const std::size_t room = std::size_t{2} * (picture.width + 15) * (picture.height + 15) + 1024;
    const auto memory = std::make_unique_for_overwrite<char[]>(room);
    Compression job = {.destination = {.next_output_byte = reinterpret_cast<JOCTET*>(memory.get()),
                                       .free_in_buffer = room,
                                       .init_destination = [](j_compress_ptr) {},
                                       .empty_output_buffer = [](j_compress_ptr info) -> boolean {
                                           std::longjmp(owner_of(info->client_data).escape, 1);
                                       },
                                       .term_destination = [](j_compress_ptr) {}}};
    const bool is_done = compress(job, picture);
    jpeg().jpeg_destroy_compress(&job.info);
    if (!is_done) {
        throw Error("libjpeg has run out of memory; make the page smaller");
    }
    return {memory.get(), room - job.destination.free_in_buffer};
}

} // namespace transom::present
