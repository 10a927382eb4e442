#include "handles.hpp"

#include <cmath>

using namespace transom;
using namespace transom::c;

namespace {

template <class Kind>
const Kind* get_if_kind(const transom_widget* widget) {
    return std::get_if<Kind>(&non_null(widget, "widget").widget);
}

template <class Kind>
const Kind& as_kind(const transom_widget* widget, const char* wanted) {
    const Kind* found = get_if_kind<Kind>(widget);
    if (found == nullptr) {
        throw_invalid("widget", std::string("is of another kind; give ") + wanted);
    }
    return *found;
}

const Widget<bool>& as_checkbox(const transom_widget* widget) {
    return as_kind<Widget<bool>>(widget, "a slider or a checkbox");
}

Widget<std::int64_t> integer_slider(transom_viewer* viewer, const char* name, std::int64_t value,
                                    std::int64_t min, std::int64_t max, Scale scale) {
    constexpr std::int64_t max_exact = std::int64_t{1} << 53U;
    if (min < -max_exact || max > max_exact) {
        throw_invalid("the slider", "runs from " + std::to_string(min) + " to " +
                                        std::to_string(max) +
                                        "; keep its ends within 2^53 of zero");
    }
    return viewer_of(viewer).slider(required_text(name, "name"), value, static_cast<double>(min),
                                    static_cast<double>(max), scale);
}

const TextWidget& as_entry(const transom_widget* widget) {
    return as_kind<TextWidget>(widget, "an entry or a choice");
}

} // namespace

transom_status transom_viewer_slider(transom_viewer* viewer, const char* name, double value,
                                     double min, double max, transom_widget** widget) {
    return store_handle(__func__, widget, [&] {
        return viewer_of(viewer).slider(required_text(name, "name"), value, min, max);
    });
}

transom_status transom_viewer_integer_slider(transom_viewer* viewer, const char* name,
                                             int64_t value, int64_t min, int64_t max,
                                             transom_widget** widget) {
    return store_handle(__func__, widget, [&] {
        return integer_slider(viewer, name, value, min, max, Scale::linear);
    });
}

transom_status transom_viewer_log_slider(transom_viewer* viewer, const char* name, double value,
                                         double min, double max, transom_widget** widget) {
    return store_handle(__func__, widget, [&] {
        return viewer_of(viewer).slider(required_text(name, "name"), value, min, max,
                                        Scale::logarithmic);
    });
}

transom_status transom_viewer_integer_log_slider(transom_viewer* viewer, const char* name,
                                                 int64_t value, int64_t min, int64_t max,
                                                 transom_widget** widget) {
    return store_handle(__func__, widget, [&] {
        return integer_slider(viewer, name, value, min, max, Scale::logarithmic);
    });
}

transom_status transom_viewer_checkbox(transom_viewer* viewer, const char* name, transom_bool value,
                                       transom_widget** widget) {
    return store_handle(__func__, widget, [&] {
        return viewer_of(viewer).checkbox(required_text(name, "name"), value != 0);
    });
}

transom_status transom_viewer_color(transom_viewer* viewer, const char* name, const float* rgb,
                                    transom_widget** widget) {
    return store_handle(__func__, widget, [&] {
        return viewer_of(viewer).color(required_text(name, "name"), vec3_from(rgb, "rgb"));
    });
}

transom_status transom_viewer_button(transom_viewer* viewer, const char* name,
                                     transom_widget** widget) {
    return store_handle(__func__, widget,
                        [&] { return viewer_of(viewer).button(required_text(name, "name")); });
}

transom_status transom_viewer_choice(transom_viewer* viewer, const char* name,
                                     const char* const* options, uint64_t count,
                                     transom_widget** widget) {
    return store_handle(__func__, widget, [&] {
        return viewer_of(viewer).choice(required_text(name, "name"),
                                        required_texts(options, count, "options"));
    });
}

transom_status transom_viewer_entry(transom_viewer* viewer, const char* name, const char* value,
                                    transom_widget** widget) {
    return store_handle(__func__, widget, [&] {
        return viewer_of(viewer).entry(required_text(name, "name"), text_or_empty(value));
    });
}

transom_status transom_viewer_text(transom_viewer* viewer, const char* name, const char* text) {
    return guard(__func__, [&] {
        viewer_of(viewer).text(required_text(name, "name"), required_text(text, "text"));
    });
}

transom_status transom_viewer_group(transom_viewer* viewer, const char* name,
                                    const char* const* widgets, uint64_t count, transom_bool open) {
    return guard(__func__, [&] {
        viewer_of(viewer).group(required_text(name, "name"),
                                required_texts(widgets, count, "widgets"), open != 0);
    });
}

void transom_widget_destroy(transom_widget* widget) {
    delete widget;
}

transom_status transom_widget_get(const transom_widget* widget, double* value) {
    return store_value(__func__, value, [&] {
        if (const auto* slider = get_if_kind<Widget<double>>(widget)) {
            return slider->get();
        }
        if (const auto* slider = get_if_kind<Widget<std::int64_t>>(widget)) {
            return static_cast<double>(slider->get());
        }
        if (const auto* choice = get_if_kind<ChoiceWidget>(widget)) {
            return static_cast<double>(choice->index());
        }
        return as_checkbox(widget).get() ? 1.0 : 0.0;
    });
}

transom_status transom_widget_set(transom_widget* widget, double value) {
    return guard(__func__, [&] {
        if (std::isnan(value)) {
            throw_invalid("value", "is NaN; give a number");
        }
        if (const auto* slider = get_if_kind<Widget<double>>(widget)) {
            slider->set(value);
        } else if (const auto* integers = get_if_kind<Widget<std::int64_t>>(widget)) {
            // No slider's ends lie further out, and the conversion must not overflow.
            integers->set(std::llround(std::clamp(value, -0x1p53, 0x1p53)));
        } else {
            as_checkbox(widget).set(value != 0);
        }
    });
}

transom_status transom_widget_get_color(const transom_widget* widget, float* rgb) {
    return guard(__func__, [&] {
        std::ranges::copy(as_kind<ColorWidget>(widget, "a colour").get(), &non_null(rgb, "rgb"));
    });
}

transom_status transom_widget_set_color(transom_widget* widget, const float* rgb) {
    return guard(__func__,
                 [&] { as_kind<ColorWidget>(widget, "a colour").set(vec3_from(rgb, "rgb")); });
}

transom_status transom_widget_get_text(const transom_widget* widget, char* text, uint64_t capacity,
                                       uint64_t* length) {
    return guard(__func__, [&] {
        const auto* choice = get_if_kind<ChoiceWidget>(widget);
        copy_text(choice != nullptr ? choice->get() : as_entry(widget).get(), text, capacity,
                  length);
    });
}

transom_status transom_widget_set_text(transom_widget* widget, const char* text) {
    return guard(__func__, [&] {
        if (const auto* choice = get_if_kind<ChoiceWidget>(widget)) {
            choice->set(required_text(text, "text"));
        } else {
            as_entry(widget).set(required_text(text, "text"));
        }
    });
}

transom_status transom_widget_pressed(transom_widget* widget, transom_bool* pressed) {
    return store_value(__func__, pressed,
                       [&] { return as_kind<Button>(widget, "a button").pressed(); });
}
