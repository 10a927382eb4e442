#include "present/ui/plots.hpp"

#include <transom/error.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace transom::present {
namespace {

constexpr std::size_t longest_plot_name = 256;
/// So that the difference of any two steps is finite.
constexpr double furthest_step = 1e300;
constexpr std::size_t most_abandoned_stretches = 8;

void check_plot_name(const char* what, const std::string& name) {
    if (name.size() > longest_plot_name) {
        throw Error(fmt::format("a {}'s name has {} bytes; shorten it to {}", what, name.size(),
                                longest_plot_name));
    }
}

void check_curves(const Plot& plot, std::span<const PlotValue> values) {
    std::vector<std::string_view> added;
    for (const PlotValue& value : values) {
        if (std::ranges::count(plot.curves, value.curve, &Plot::Curve::name) > 0 ||
            std::ranges::count(added, value.curve) > 0) {
            continue;
        }
        check_plot_name("curve", value.curve);
        if (plot.curves.size() + added.size() == Plots::most_curves) {
            throw Error(fmt::format("plot \"{}\": \"{}\" would be curve number {}, and the limit "
                                    "is {}; put it into another plot",
                                    plot.name, value.curve, Plots::most_curves + 1,
                                    Plots::most_curves));
        }
        added.emplace_back(value.curve);
    }
}

/// The plot's last step, or the next if one of these curves has been there already.
double next_step(const Plot& plot, std::span<const PlotValue> values) {
    double step = plot.step;
    for (const Plot::Curve& curve : plot.curves) {
        if (std::isinf(curve.doubted_from) &&
            std::ranges::count(values, curve.name, &PlotValue::curve) > 0) {
            step = std::max(step, curve.step + 1);
        }
    }
    return step;
}

void forget_from(Plot::Curve& curve, double step) {
    curve.history.cut(step);
    std::erase_if(curve.awaited, [&](const auto& each) { return each.step >= step; });
    curve.latest.reset();
}

/// Whether a curve that went back after this one's last value has caught up with it, or does so in
/// this call.
bool was_overtaken(const Plot& plot, const Plot::Curve& curve, std::span<const PlotValue> values) {
    return std::ranges::any_of(plot.curves, [&](const Plot::Curve& other) {
        return other.return_ticket > curve.last_ticket &&
               (other.step >= curve.step ||
                std::ranges::count(values, other.name, &PlotValue::curve) > 0);
    });
}

void abandon_doubted(Plot::Curve& curve) {
    if (curve.abandoned.size() == most_abandoned_stretches) {
        curve.abandoned.erase(curve.abandoned.begin());
    }
    curve.abandoned.push_back(curve.history.since(curve.doubted_from));
    forget_from(curve, curve.doubted_from);
}

void go_back(Plot& plot, Plot::Curve& curve, double step) {
    for (Plot::Curve& other : plot.curves) {
        // One that was logged wholly before or after this curve is another run, to compare it with.
        const bool was_beside =
            other.first_ticket <= curve.last_ticket && other.last_ticket >= curve.first_ticket;
        // One that has just been logged at this very step belongs to the new run.
        const bool has_led = other.step == step && other.last_ticket > curve.last_ticket;
        if (&other != &curve && std::isinf(curve.doubted_from) && was_beside && !has_led &&
            other.step >= step) {
            other.doubted_from = std::min(other.doubted_from, step);
        }
    }
    const double from = std::min(step, curve.doubted_from);
    forget_from(curve, from);
    for (CurveHistory& stretch : curve.abandoned) {
        stretch.cut(from);
    }
    if (curve.history.buckets().empty() && curve.awaited.empty()) {
        curve.first_ticket = 0;
    }
}

void take_value(Plot::Curve& curve, std::uint64_t ticket, double step, double value) {
    curve.history.add(step, value);
    if (ticket > curve.latest_ticket) {
        curve.latest = value;
        curve.latest_ticket = ticket;
    }
}

/// `values` are all those of the call.
void append_value(Plot& plot, const PlotValue& value, std::span<const PlotValue> values,
                  std::uint64_t ticket) {
    auto curve = std::ranges::find(plot.curves, value.curve, &Plot::Curve::name);
    if (curve == plot.curves.end()) {
        curve = plot.curves.insert(curve, {value.curve});
    }
    // Several values may share a step, unless that is already in doubt.
    if (plot.step < curve->step || (plot.step == curve->step && !std::isinf(curve->doubted_from))) {
        go_back(plot, *curve, plot.step);
        curve->return_ticket = ticket;
    } else if (!std::isinf(curve->doubted_from) && was_overtaken(plot, *curve, values)) {
        abandon_doubted(*curve);
    }
    curve->doubted_from = HUGE_VAL;
    curve->step = plot.step;
    curve->first_ticket = curve->first_ticket != 0 ? curve->first_ticket : ticket;
    curve->last_ticket = ticket;
    if (value.stream) {
        curve->awaited.push_back({ticket, plot.step});
    } else {
        take_value(*curve, ticket, plot.step, value.value);
    }
}

} // namespace

Plot& Plots::plot_for(const std::string& name, std::span<const PlotValue> values) {
    if (const auto known = std::ranges::find(plots_, name, &Plot::name); known != plots_.end()) {
        check_curves(*known, values);
        return *known;
    }
    check_plot_name("plot", name);
    if (plots_.size() == most_plots) {
        throw Error(fmt::format("\"{}\" would be plot number {}, and the limit is {}; use one name "
                                "for all of its values",
                                name, most_plots + 1, most_plots));
    }
    check_curves({name}, values);
    return plots_.emplace_back(Plot{name});
}

Plots::Receipt Plots::append(const std::string& name, std::span<const PlotValue> values,
                             std::optional<double> step) {
    if (step && !(std::abs(*step) <= furthest_step)) {
        throw Error(fmt::format("plot \"{}\": its step is {}; give a number within {} of zero",
                                name, *step, furthest_step));
    }
    std::unique_lock lock(mutex_);
    Plot& plot = plot_for(name, values);
    plot.step = step ? *step : next_step(plot, values);
    const Receipt receipt = {plot.step, last_ticket_ + 1};
    for (const PlotValue& value : values) {
        append_value(plot, value, values, ++last_ticket_);
    }
    // Curves of one call were logged beside each other, whatever their order in it.
    for (Plot::Curve& curve : plot.curves) {
        curve.first_ticket = std::min(curve.first_ticket, receipt.first_ticket);
    }
    lock.unlock();
    changed_();
    return receipt;
}

void Plots::deliver(const std::string& name, std::uint64_t ticket, std::optional<double> value) {
    std::unique_lock lock(mutex_);
    for (Plot::Curve& curve : std::ranges::find(plots_, name, &Plot::name)->curves) {
        const auto awaited =
            std::ranges::lower_bound(curve.awaited, ticket, {}, &Plot::Curve::Awaited::ticket);
        if (awaited != curve.awaited.end() && awaited->ticket == ticket) {
            const double step = awaited->step;
            curve.awaited.erase(awaited);
            if (value) {
                take_value(curve, ticket, step, *value);
            }
        }
    }
    lock.unlock();
    changed_();
}

std::size_t Plots::count() const {
    const std::scoped_lock lock(mutex_);
    return plots_.size();
}

std::vector<Plot> Plots::snapshot() const {
    const std::scoped_lock lock(mutex_);
    return plots_;
}

} // namespace transom::present
