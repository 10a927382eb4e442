#include "handles.hpp"

using namespace transom;
using namespace transom::c;

namespace {

PlotValue device_value_of(const char* curve, const void* address, std::int64_t scalar,
                          const transom_stream* stream) {
    if (scalar == TRANSOM_SCALAR_NONE) {
        throw_invalid("scalar", "is TRANSOM_SCALAR_NONE; give the number's type");
    }
    return {text_or_empty(curve), address, from_constant(scalars, scalar, "scalar"),
            convert(non_null(stream, "stream"))};
}

PlotValue plot_value_of(const transom_plot_value& given) {
    if (given.address == nullptr && given.stream != nullptr) {
        throw_null("address");
    }
    return given.address != nullptr
               ? device_value_of(given.curve, given.address, given.scalar, given.stream)
               : PlotValue(text_or_empty(given.curve), given.value);
}

} // namespace

transom_status transom_viewer_plot(transom_viewer* viewer, const char* name, double value) {
    return guard(__func__, [&] { viewer_of(viewer).plot(required_text(name, "name"), value); });
}

transom_status transom_viewer_plot_device(transom_viewer* viewer, const char* name,
                                          const void* value, transom_scalar scalar,
                                          const transom_stream* stream) {
    return guard(__func__, [&] {
        if (value == nullptr) {
            throw_null("value");
        }
        const std::vector values = {device_value_of(nullptr, value, scalar, stream)};
        viewer_of(viewer).plot(required_text(name, "name"), values);
    });
}

transom_status transom_viewer_plot_curves(transom_viewer* viewer, const char* name,
                                          const transom_plot_value* values, uint64_t count,
                                          const double* step) {
    return guard(__func__, [&] {
        viewer_of(viewer).plot(required_text(name, "name"),
                               read_structs(values, count, "values", plot_value_of),
                               optional_from<double>(step));
    });
}
