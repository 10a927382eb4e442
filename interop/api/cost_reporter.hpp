#pragma once

#include "interop/bridge/activity.hpp"

#include <transom/api.hpp>

#include <memory>

namespace transom::interop {

class Producer;

/// How a viewer tells its bridge what watching has cost, and learns how busy the simulation is.
/// Thread-safe.
class TRANSOM_API CostReporter {
public:
    [[nodiscard]] Activity activity() const;
    /// Adds to `Stats::watching_seconds`.
    void add_cost(Seconds cost) noexcept;
    /// Call these before and after a viewer's work. `StallMeter` explains the numbers.
    double begin_work() noexcept;
    void end_work(Seconds took, Seconds least) noexcept;

protected:
    explicit CostReporter(std::shared_ptr<Producer> producer) noexcept;

private:
    std::shared_ptr<Producer> producer_;
};

} // namespace transom::interop
