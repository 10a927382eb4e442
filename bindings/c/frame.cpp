#include "handles.hpp"

using namespace transom;
using namespace transom::c;

namespace {

Frame& frame_of(transom_frame* frame) {
    return need(frame, "frame").frame;
}

} // namespace

transom_status transom_frame_begin(transom_bridge* bridge, const transom_frame_options* options,
                                   transom_frame** frame) {
    return create(__func__, frame, [&] {
        Bridge& own = need(bridge, "bridge").bridge;
        const auto given = read_or_default(options, "options");
        const FrameOptions chosen = {.continues_step = given.continues_step != 0};
        return transom_frame{given.stream == nullptr
                                 ? own.begin_frame(chosen)
                                 : own.begin_frame(convert(*given.stream), chosen)};
    });
}

void transom_frame_destroy(transom_frame* frame) {
    delete frame;
}

transom_status transom_frame_write(transom_frame* frame, const transom_array* array, void** data) {
    return answer(__func__, data,
                  [&] { return frame_of(frame).write_bytes(whole(array, "array")); });
}

transom_status transom_frame_write_level(transom_frame* frame, const transom_array* texture,
                                         uint32_t level, transom_texels* texels) {
    return fill(__func__, texels, [&] {
        const Texels<char> own = frame_of(frame).write_level(whole(texture, "texture"), level);
        return transom_texels{.width = own.width,
                              .height = own.height,
                              .surface = own.surface,
                              .data = own.data,
                              .pitch = own.pitch};
    });
}

transom_status transom_frame_previous(transom_frame* frame, const transom_array* array,
                                      const void** data) {
    return answer(__func__, data,
                  [&] { return frame_of(frame).previous_bytes(whole(array, "array")); });
}

transom_status transom_frame_update(transom_frame* frame, const transom_array* array, void** data) {
    return answer(__func__, data,
                  [&] { return frame_of(frame).update_bytes(whole(array, "array")); });
}

transom_status transom_frame_copy(transom_frame* frame, const transom_array* array,
                                  const void* source, uint64_t count) {
    return guard(__func__, [&] {
        if (source == nullptr && count > 0) {
            refuse_null("source");
        }
        frame_of(frame).copy_bytes(whole(array, "array"), source, count);
    });
}

transom_status transom_frame_copy_strided(transom_frame* frame, const transom_array* array,
                                          const void* first, const int64_t* strides) {
    return guard(__func__, [&] {
        if (first == nullptr) {
            refuse_null("first");
        }
        Strides steps = {};
        std::copy_n(&need(strides, "strides"), steps.size(), steps.begin());
        frame_of(frame).copy_strided(whole(array, "array"), first, steps);
    });
}

transom_status transom_frame_set_count(transom_frame* frame, const transom_array* array,
                                       uint64_t count) {
    return guard(__func__, [&] { frame_of(frame).set_count(whole(array, "array"), count); });
}

transom_status transom_frame_resize(transom_frame* frame, const transom_array* array,
                                    const transom_shape* shape) {
    return guard(__func__, [&] {
        frame_of(frame).resize(whole(array, "array"), convert(need(shape, "shape")));
    });
}

transom_status transom_frame_set_camera(transom_frame* frame, const transom_camera* camera) {
    return guard(__func__, [&] { frame_of(frame).set_camera(convert(read(camera, "camera"))); });
}

transom_status transom_frame_publish(transom_frame* frame, uint64_t* number) {
    return guard(__func__, [&] {
        const std::uint64_t published = frame_of(frame).publish();
        if (number != nullptr) {
            *number = published;
        }
    });
}
