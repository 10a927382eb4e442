// The functions that a layer of any kind has. layer_kinds.cpp adds and replaces layers.
#include "handles.hpp"

using namespace transom;
using namespace transom::c;

namespace {

const Layer& layer_of(const transom_layer* layer) {
    return non_null(layer, "layer").layer;
}

} // namespace

void transom_layer_destroy(transom_layer* layer) {
    delete layer;
}

transom_status transom_layer_remove(transom_layer* layer) {
    return guard(__func__, [&] { layer_of(layer).remove(); });
}

transom_status transom_layer_is_shown(const transom_layer* layer, transom_bool* shown) {
    return store_value(__func__, shown, [&] { return static_cast<bool>(layer_of(layer)); });
}

transom_status transom_layer_set_visible(transom_layer* layer, transom_bool visible) {
    return guard(__func__, [&] { layer_of(layer).set_visible(visible != 0); });
}

transom_status transom_layer_is_visible(const transom_layer* layer, transom_bool* visible) {
    return store_value(__func__, visible, [&] { return layer_of(layer).visible(); });
}

transom_status transom_layer_set_parameter(transom_layer* layer, const char* name,
                                           const double* numbers, uint64_t count) {
    return guard(__func__, [&] {
        layer_of(layer).set(required_text(name, "name"),
                            Value(vector_from(numbers, count, "numbers")));
    });
}

transom_status transom_layer_get_parameter(const transom_layer* layer, const char* name,
                                           double* numbers, uint64_t capacity, uint64_t* count) {
    return guard(__func__, [&] {
        check_list(numbers, capacity, "numbers");
        const std::vector<double> all = layer_of(layer).get(required_text(name, "name"));
        std::copy_n(all.begin(), std::min<std::uint64_t>(all.size(), capacity), numbers);
        if (count != nullptr) {
            *count = all.size();
        }
    });
}

transom_status transom_layer_get_error(const transom_layer* layer, char* text, uint64_t capacity,
                                       uint64_t* length) {
    return guard(__func__, [&] { copy_text(layer_of(layer).error(), text, capacity, length); });
}

transom_status transom_layer_get_stats(const transom_layer* layer, transom_layer_stats* stats) {
    return store_struct(__func__, stats, [&] {
        const LayerStats now = layer_of(layer).stats();
        transom_layer_stats result = {.frame = now.frame,
                                      .min = now.min,
                                      .max = now.max,
                                      .nans = now.nans,
                                      .infinities = now.infinities,
                                      .below = now.below,
                                      .above = now.above,
                                      .outside = now.outside,
                                      .left_out = now.left_out,
                                      .first_non_finite_rank = now.first_non_finite_rank};
        result.first_non_finite_count =
            copy_what_fits(now.first_non_finite, result.first_non_finite);
        return result;
    });
}

transom_status transom_layer_get_reloads(const transom_layer* layer, uint64_t* reloads) {
    return store_value(__func__, reloads, [&] { return layer_of(layer).reloads(); });
}
