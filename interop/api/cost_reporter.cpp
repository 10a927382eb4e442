#include "interop/api/cost_reporter.hpp"

#include "interop/producer/producer.hpp"

namespace transom::interop {

CostReporter::CostReporter(std::shared_ptr<Producer> producer) noexcept
    : producer_(std::move(producer)) {}

Activity CostReporter::activity() const {
    return producer_->activity();
}

void CostReporter::add_cost(Seconds cost) noexcept {
    producer_->bridge()->update_costs([&](CostAccounts& costs) { costs.note_watching(cost); });
}

double CostReporter::begin_work() noexcept {
    double factor = 1;
    producer_->bridge()->update_costs([&](CostAccounts& costs) { factor = costs.begin_work(); });
    return factor;
}

void CostReporter::end_work(Seconds took, Seconds least) noexcept {
    producer_->bridge()->update_costs([&](CostAccounts& costs) { costs.end_work(took, least); });
}

} // namespace transom::interop
