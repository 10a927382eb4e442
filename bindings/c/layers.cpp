#include "layer_options.hpp"

using namespace transom;
using namespace transom::c;

namespace {

const Layer& layer_of(const transom_layer* layer) {
    return need(layer, "layer").layer;
}

template <class Given>
transom_status add_layer(const char* function, transom_viewer* viewer, const Given* given,
                         transom_layer** layer) {
    const auto add = [&] {
        return viewer_of(viewer).add(convert(read(given, "the layer's struct")));
    };
    return layer != nullptr ? create(function, layer, add) : guard(function, add);
}

template <class Given>
transom_status set_layer(const char* function, transom_layer* layer, const Given* given) {
    return guard(function,
                 [&] { layer_of(layer).set(convert(read(given, "the layer's struct"))); });
}

} // namespace

transom_status transom_viewer_add_image(transom_viewer* viewer, const transom_image* image,
                                        transom_layer** layer) {
    return add_layer(__func__, viewer, image, layer);
}

transom_status transom_viewer_add_surface(transom_viewer* viewer, const transom_surface* surface,
                                          transom_layer** layer) {
    return add_layer(__func__, viewer, surface, layer);
}

transom_status transom_viewer_add_points(transom_viewer* viewer, const transom_points* points,
                                         transom_layer** layer) {
    return add_layer(__func__, viewer, points, layer);
}

transom_status transom_viewer_add_lines(transom_viewer* viewer, const transom_lines* lines,
                                        transom_layer** layer) {
    return add_layer(__func__, viewer, lines, layer);
}

transom_status transom_viewer_add_mesh(transom_viewer* viewer, const transom_mesh* mesh,
                                       transom_layer** layer) {
    return add_layer(__func__, viewer, mesh, layer);
}

transom_status transom_viewer_add_arrows(transom_viewer* viewer, const transom_arrows* arrows,
                                         transom_layer** layer) {
    return add_layer(__func__, viewer, arrows, layer);
}

transom_status transom_viewer_add_volume(transom_viewer* viewer, const transom_volume* volume,
                                         transom_layer** layer) {
    return add_layer(__func__, viewer, volume, layer);
}

transom_status transom_viewer_add_shader(transom_viewer* viewer, const transom_shader* shader,
                                         transom_layer** layer) {
    return add_layer(__func__, viewer, shader, layer);
}

transom_status transom_layer_set_image(transom_layer* layer, const transom_image* image) {
    return set_layer(__func__, layer, image);
}

transom_status transom_layer_set_surface(transom_layer* layer, const transom_surface* surface) {
    return set_layer(__func__, layer, surface);
}

transom_status transom_layer_set_points(transom_layer* layer, const transom_points* points) {
    return set_layer(__func__, layer, points);
}

transom_status transom_layer_set_lines(transom_layer* layer, const transom_lines* lines) {
    return set_layer(__func__, layer, lines);
}

transom_status transom_layer_set_mesh(transom_layer* layer, const transom_mesh* mesh) {
    return set_layer(__func__, layer, mesh);
}

transom_status transom_layer_set_arrows(transom_layer* layer, const transom_arrows* arrows) {
    return set_layer(__func__, layer, arrows);
}

transom_status transom_layer_set_volume(transom_layer* layer, const transom_volume* volume) {
    return set_layer(__func__, layer, volume);
}

transom_status transom_layer_set_shader(transom_layer* layer, const transom_shader* shader) {
    return set_layer(__func__, layer, shader);
}

void transom_layer_destroy(transom_layer* layer) {
    delete layer;
}

transom_status transom_layer_remove(transom_layer* layer) {
    return guard(__func__, [&] { layer_of(layer).remove(); });
}

transom_status transom_layer_is_shown(const transom_layer* layer, transom_bool* shown) {
    return answer(__func__, shown, [&] { return static_cast<bool>(layer_of(layer)); });
}

transom_status transom_layer_set_parameter(transom_layer* layer, const char* name,
                                           const double* numbers, uint64_t count) {
    return guard(__func__, [&] {
        layer_of(layer).set(text(name, "name"), Value(list(numbers, count, "numbers")));
    });
}

transom_status transom_layer_get_parameter(const transom_layer* layer, const char* name,
                                           double* numbers, uint64_t capacity, uint64_t* count) {
    return guard(__func__, [&] {
        check_list(numbers, capacity, "numbers");
        const std::vector<double> all = layer_of(layer).get(text(name, "name"));
        std::copy_n(all.begin(), std::min<std::uint64_t>(all.size(), capacity), numbers);
        if (count != nullptr) {
            *count = all.size();
        }
    });
}

transom_status transom_layer_get_error(const transom_layer* layer, char* text, uint64_t capacity,
                                       uint64_t* length) {
    return guard(__func__, [&] { give_text(layer_of(layer).error(), text, capacity, length); });
}

transom_status transom_layer_get_reloads(const transom_layer* layer, uint64_t* reloads) {
    return answer(__func__, reloads, [&] { return layer_of(layer).reloads(); });
}
