#include "handles.hpp"

using namespace transom;
using namespace transom::c;

namespace {

Frame& frame_of(transom_frame* frame) {
    return non_null(frame, "frame").frame;
}

FrameOptions frame_options_of(const transom_frame_options& given) {
    return {.continues_step = given.continues_step != 0};
}

} // namespace

transom_status transom_frame_begin(transom_bridge* bridge, const transom_frame_options* options,
                                   transom_frame** frame) {
    return store_handle(__func__, frame, [&] {
        Bridge& object = non_null(bridge, "bridge").bridge;
        const auto given = read_optional_struct(options, "options");
        const FrameOptions converted = frame_options_of(given);
        return transom_frame{given.stream == nullptr
                                 ? object.begin_frame(converted)
                                 : object.begin_frame(convert(*given.stream), converted)};
    });
}

void transom_frame_destroy(transom_frame* frame) {
    delete frame;
}

transom_status transom_frame_write(transom_frame* frame, const transom_array* array, void** data) {
    return store_value(__func__, data,
                       [&] { return frame_of(frame).write_bytes(whole_array(array, "array")); });
}

transom_status transom_frame_write_level(transom_frame* frame, const transom_array* texture,
                                         uint32_t level, transom_texels* texels) {
    return store_struct(__func__, texels, [&] {
        const Texels<char> object =
            frame_of(frame).write_level(whole_array(texture, "texture"), level);
        return transom_texels{.width = object.width,
                              .height = object.height,
                              .surface = object.surface,
                              .data = object.data,
                              .pitch = object.pitch};
    });
}

transom_status transom_frame_previous(transom_frame* frame, const transom_array* array,
                                      const void** data) {
    return store_value(__func__, data,
                       [&] { return frame_of(frame).previous_bytes(whole_array(array, "array")); });
}

transom_status transom_frame_update(transom_frame* frame, const transom_array* array, void** data) {
    return store_value(__func__, data,
                       [&] { return frame_of(frame).update_bytes(whole_array(array, "array")); });
}

transom_status transom_frame_copy(transom_frame* frame, const transom_array* array,
                                  const void* source, uint64_t count) {
    return guard(__func__, [&] {
        if (source == nullptr && count > 0) {
            throw_null("source");
        }
        frame_of(frame).copy_bytes(whole_array(array, "array"), source, count);
    });
}

transom_status transom_frame_copy_strided(transom_frame* frame, const transom_array* array,
                                          const void* first, const int64_t* strides) {
    return guard(__func__, [&] {
        if (first == nullptr) {
            throw_null("first");
        }
        Strides steps = {};
        std::copy_n(&non_null(strides, "strides"), steps.size(), steps.begin());
        frame_of(frame).copy_strided(whole_array(array, "array"), first, steps);
    });
}

transom_status transom_frame_set_count(transom_frame* frame, const transom_array* array,
                                       uint64_t count) {
    return guard(__func__, [&] { frame_of(frame).set_count(whole_array(array, "array"), count); });
}

transom_status transom_frame_resize(transom_frame* frame, const transom_array* array,
                                    const transom_shape* shape) {
    return guard(__func__, [&] {
        frame_of(frame).resize(whole_array(array, "array"), convert(non_null(shape, "shape")));
    });
}

transom_status transom_frame_set_camera(transom_frame* frame, const transom_camera* camera) {
    return guard(__func__,
                 [&] { frame_of(frame).set_camera(convert(read_struct(camera, "camera"))); });
}

transom_status transom_frame_publish(transom_frame* frame, uint64_t* number) {
    return guard(__func__, [&] {
        const std::uint64_t published = frame_of(frame).publish();
        if (number != nullptr) {
            *number = published;
        }
    });
}
