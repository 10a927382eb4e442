#include "option_reader.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <string>

namespace transom::python {

bool load(nb::handle value, View& view) {
    if (!nb::isinstance<Handle<View>>(value)) {
        return false;
    }
    view = *nb::cast<Handle<View>&>(value);
    return true;
}

bool load(nb::handle value, AnyArray& array) {
    View view;
    if (!load(value, view)) {
        return false;
    }
    if (view.is_rearranged()) {
        throw nb::type_error(
            "a shader's indices and counts cannot be sliced or transposed; give the whole Array");
    }
    array = view.array();
    return true;
}

bool load(nb::handle value, Paint& paint) {
    return load(value, paint.view) || load(value, paint.rgb);
}

// From `colors_of` in _colormaps.py, whose table is the bytes of floats.
bool load(nb::handle value, Colors& colors) {
    if (const nb::object table = value[1]; !table.is_none()) {
        const auto bytes = nb::cast<nb::bytes>(table);
        auto& rows = colors.table.emplace(bytes.size() / sizeof(std::array<float, 3>));
        std::ranges::copy(std::span(static_cast<const std::byte*>(bytes.data()), bytes.size()),
                          std::as_writable_bytes(std::span(rows)).begin());
    }
    return load(value[0], colors.builtin) && load(value[2], colors.kind) &&
           load(value[3], colors.reversed);
}

bool load(nb::handle value, Length& length) {
    return load(value, length.view) || load(value, length.number);
}

bool load(nb::handle value, Count& count) {
    return load(value, count.array) || load(value, count.number);
}

bool load(nb::handle value, Coordinates& coordinates) {
    std::array<double, 3> numbers = {};
    const bool is_valid = load(value, numbers);
    coordinates = numbers;
    return is_valid;
}

bool load(nb::handle value, Box& box) {
    std::array<std::array<double, 3>, 2> corners = {};
    const bool is_valid = load(value, corners);
    box = {corners[0], corners[1]};
    return is_valid;
}

bool load(nb::handle value, Region& region) {
    std::array<int, 4> numbers = {};
    const bool is_valid = load(value, numbers);
    region = {numbers[0], numbers[1], numbers[2], numbers[3]};
    return is_valid;
}

bool load(nb::handle value, Plane& plane) {
    return load(value[0], plane.point) && load(value[1], plane.normal);
}

bool load(nb::handle value, Contours& contours) {
    return load(value, contours.count) || load(value, contours.levels);
}

// Python passes even a fixed matrix as an array, so that a new one does not replace the layer.
bool load(nb::handle value, Transform& transform) {
    return load(value, transform.view);
}

nb::object OptionReader::find(const char* key) {
    if (!is_known(key)) {
        known_keys_.emplace_back(key);
    }
    return options_.get(key, nb::none());
}

bool OptionReader::is_known(std::string_view key) const {
    return std::ranges::find(known_keys_, key) != known_keys_.end();
}

void OptionReader::throw_wrong_type(const char* key, nb::handle value) {
    throw nb::type_error((std::string(key) + " cannot be " + nb::repr(value).c_str()).c_str());
}

void OptionReader::throw_if_unknown_key() const {
    for (const nb::handle key : options_.keys()) {
        if (is_known(nb::str(key).c_str())) {
            continue;
        }
        std::string message =
            std::string("there is no option ") + nb::repr(key).c_str() + "; give one of";
        for (const std::string_view known : known_keys_) {
            message.append(known == known_keys_.front() ? " " : ", ").append(known);
        }
        throw nb::type_error(message.c_str());
    }
}

} // namespace transom::python
