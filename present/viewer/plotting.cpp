// Viewer::plot, which fetches the numbers that are on the device.
#include "base/float_guard.hpp"
#include "present/shader/program/values.hpp"
#include "present/shader/spirv/layouts.hpp"
#include "present/viewer/viewer_state.hpp"

#include <fmt/format.h>

namespace transom {
namespace {

void fetch_plotted(present::SharedState& shared, const std::string& name, const PlotValue& value,
                   std::uint64_t ticket) {
    if (!value.stream) {
        return;
    }
    const std::size_t bytes = present::size_of(value.scalar);
    shared.subscription.fetch(*value.stream, value.address, bytes,
                              [&plots = shared.controls->plots(), name, ticket, bytes,
                               scalar = value.scalar](std::uint64_t bits) {
                                  const Layout number = detail::numbers(bytes, scalar, 1);
                                  plots.deliver(
                                      name, ticket,
                                      static_cast<double>(present::read_numbers(number, &bits)[0]));
                              });
}

double plot_values(present::SharedState& shared, const std::string& name,
                   std::span<const PlotValue> values, std::optional<double> step) {
    const base::FloatGuard guard;
    for (const PlotValue& value : values) {
        if (value.stream && (value.address == nullptr || present::size_of(value.scalar) == 0)) {
            throw Error(fmt::format("plot \"{}\": give a pointer to one number", name));
        }
    }
    present::Plots& plots = shared.controls->plots();
    const present::Plots::Receipt receipt = plots.append(name, values, step);
    std::size_t index = 0;
    try {
        for (; index < values.size(); ++index) {
            fetch_plotted(shared, name, values[index], receipt.first_ticket + index);
        }
    } catch (...) {
        for (; index < values.size(); ++index) {
            plots.deliver(name, receipt.first_ticket + index, std::nullopt);
        }
        throw;
    }
    return receipt.step;
}

} // namespace

double Viewer::plot(const std::string& name, const std::vector<PlotValue>& values,
                    std::optional<double> step) {
    return plot_values(State::shared_of(state_), name, values, step);
}

double Viewer::plot(const std::string& name, double value, std::optional<double> step) {
    const PlotValue one("", value);
    return plot_values(State::shared_of(state_), name, {&one, 1}, step);
}

double Viewer::plot(const std::string& name, const void* value, Scalar scalar, Stream stream,
                    std::optional<double> step) {
    const PlotValue one("", value, scalar, stream);
    return plot_values(State::shared_of(state_), name, {&one, 1}, step);
}

} // namespace transom
