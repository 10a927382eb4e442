// The numbers that the program has plotted. It is plain logic.
//
// A number from the device arrives later than its call, and so possibly after later numbers from
// the host. So all that depends on the order of calls is settled in the call: the step, and whether
// that goes back. The number itself is `awaited` until it is delivered.
//
// A curve whose step goes back forgets its values from that step on, as they are of a run that was
// given up. The curves that were logged beside it probably belong to that run too, but they say so
// only with their own next step. Until then they are in doubt from that step on.
//
// That next step may lie past a curve's last. If a curve that went back has caught up with it
// meanwhile, the run has been through those steps again, and the doubted stretch is `abandoned`.
// Otherwise the other curve only came out of order, and the doubt is lifted.
#pragma once

#include "present/ui/curve_history.hpp"

#include <transom/plot.hpp>

#include <deque>
#include <functional>
#include <mutex>
#include <span>

namespace transom::present {

struct Plot {
    struct Curve {
        struct Awaited {
            std::uint64_t ticket;
            double step;
        };

        std::string name;
        CurveHistory history = {};
        /// The last of the values that have arrived, and its ticket.
        std::optional<double> latest = std::nullopt;
        std::uint64_t latest_ticket = 0;
        double doubted_from = HUGE_VAL;
        /// Stretches of runs that were given up, which are no part of `history`.
        std::vector<CurveHistory> abandoned = {};
        /// That of its last call.
        double step = -HUGE_VAL;
        /// The tickets of its first and its last value, since it last started afresh.
        std::uint64_t first_ticket = 0;
        std::uint64_t last_ticket = 0;
        /// That of the value with which it last went back.
        std::uint64_t return_ticket = 0;
        std::deque<Awaited> awaited = {};
    };

    std::string name;
    std::vector<Curve> curves = {};
    /// That of its last call.
    double step = 0;
};

/// Thread-safe.
class Plots {
public:
    static constexpr std::size_t most_plots = 32;
    static constexpr std::size_t most_curves = 16;

    /// A call's step, and the ticket of its first value. Those of the others count on from there.
    struct Receipt {
        double step;
        std::uint64_t first_ticket;
    };

    /// `changed` is called, with no lock held, when there is something new to show.
    explicit Plots(std::function<void()> changed) : changed_(std::move(changed)) {}

    /// Each value with a stream is awaited. If it throws an Error, nothing has changed.
    Receipt append(const std::string& name, std::span<const PlotValue> values,
                   std::optional<double> step);
    /// Ends the wait for a number, which is unset if it will never come.
    void deliver(const std::string& name, std::uint64_t ticket, std::optional<double> value);

    [[nodiscard]] std::size_t count() const;
    [[nodiscard]] std::vector<Plot> snapshot() const;

private:
    Plot& plot_for(const std::string& name, std::span<const PlotValue> values);

    const std::function<void()> changed_;
    mutable std::mutex mutex_;
    std::vector<Plot> plots_;
    /// Each value gets the next.
    std::uint64_t last_ticket_ = 0;
};

} // namespace transom::present
