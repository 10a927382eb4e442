// The members of Viewer that make widgets.
#include "base/float_guard.hpp"
#include "present/viewer/viewer_state.hpp"

#include <fmt/format.h>

#include <cfloat>
#include <cmath>

namespace transom {
namespace {

using ControlKind = present::Control::Kind;

/// The float 1e-4f lies below the double 1e-4, but whoever writes both means the same number.
double snapped_to_end(double value, double min, double max) {
    for (const double end : {min, max}) {
        if (std::abs(end) <= FLT_MAX && static_cast<float>(end) == value) {
            return end;
        }
    }
    return value;
}

void check_slider_scale(const std::string& name, Scale scale, double min) {
    if (scale != Scale::linear && scale != Scale::logarithmic) {
        throw Error(fmt::format("slider \"{}\": give a linear or a logarithmic scale", name));
    }
    if (scale == Scale::logarithmic && min <= 0) {
        throw Error(fmt::format(
            "slider \"{}\": it is logarithmic and starts at {}; give ends above zero", name, min));
    }
}

} // namespace

std::shared_ptr<present::Control> Viewer::make_slider(const std::string& name, double value,
                                                      double min, double max, Scale scale,
                                                      bool whole, double lowest, double highest) {
    const base::FloatGuard guard;
    value = highest == FLT_MAX ? snapped_to_end(value, min, max) : value;
    // Doubles count exactly up to 2^53.
    const double limit = whole ? 0x1p53 : 1e300;
    if (!(min < max && min >= std::max(lowest, -limit) && max <= std::min(highest, limit) &&
          value >= min && value <= max) ||
        (whole && (min != std::floor(min) || max != std::floor(max)))) {
        throw Error(fmt::format("slider \"{}\": it has {} between {} and {}; give ends in order, "
                                "with the value between them, that {} can hold",
                                name, value, min, max,
                                whole ? "an integer of the value's type" : "the value's type"));
    }
    check_slider_scale(name, scale, min);
    return State::define(state_, name,
                         {whole ? ControlKind::whole_slider : ControlKind::slider, min, max,
                          scale == Scale::logarithmic},
                         {.number = value});
}

Widget<bool> Viewer::checkbox(const std::string& name, bool value) {
    const base::FloatGuard guard;
    return Widget<bool>(
        State::define(state_, name, {ControlKind::checkbox}, {.number = value ? 1.0 : 0.0}));
}

ColorWidget Viewer::color(const std::string& name, const std::array<float, 3>& value) {
    const base::FloatGuard guard;
    return ColorWidget(State::define(state_, name, {ControlKind::color},
                                     {.color = {value[0], value[1], value[2]}}));
}

Button Viewer::button(const std::string& name) {
    const base::FloatGuard guard;
    return Button(State::define(state_, name, {ControlKind::button}, {}));
}

ChoiceWidget Viewer::choice(const std::string& name, const std::vector<std::string>& options) {
    const base::FloatGuard guard;
    return ChoiceWidget(
        State::define(state_, name, {.kind = ControlKind::choice, .options = options}, {}));
}

TextWidget Viewer::entry(const std::string& name, const std::string& value) {
    const base::FloatGuard guard;
    return TextWidget(State::define(state_, name, {ControlKind::entry}, {.text = value}));
}

void Viewer::text(const std::string& name, const std::string& text) {
    const base::FloatGuard guard;
    State::define(state_, name, {.kind = ControlKind::status, .status = text}, {});
}

void Viewer::group(const std::string& name, const std::vector<std::string>& widgets, bool open) {
    const base::FloatGuard guard;
    State::shared_of(state_).controls->group({name, open}, widgets);
}

} // namespace transom
