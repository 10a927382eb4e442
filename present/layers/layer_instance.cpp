#include "present/layers/layer_instance.hpp"

#include "base/log.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace transom::present {

LayerInstance::LayerInstance(interop::Subscription& subscription,
                             std::shared_ptr<const LayerSpec> spec, std::function<void()> changed,
                             const Program* earlier)
    : subscription_(subscription), spec_(std::move(spec)) {
    start([&] {
        return std::make_shared<Program>(subscription_.is_off() ? nullptr : &subscription_.gpu(),
                                         spec_->shaders, std::move(changed), earlier);
    });
}

LayerInstance::LayerInstance(interop::Subscription& subscription,
                             const std::shared_ptr<const LayerInstance>& original,
                             std::function<void()> changed)
    : subscription_(subscription), spec_(original->spec_), is_mirror_(true) {
    start([&] { return std::make_shared<Program>(original->program_, std::move(changed)); });
}

void LayerInstance::start(const std::function<std::shared_ptr<Program>()>& make_program) {
    std::size_t watched = 0;
    try {
        for (; watched < spec_->arrays.size(); ++watched) {
            subscription_.watch(spec_->arrays[watched]);
        }
        if (spec_->shaders) {
            subscription_.check();
            program_ = make_program();
        }
    } catch (...) {
        unwatch(watched);
        throw;
    }
}

LayerInstance::~LayerInstance() {
    unwatch(spec_->arrays.size());
}

void LayerInstance::follow() const {
    if (is_mirror_ && program_) {
        program_->sync_with_original();
    }
}

std::string LayerInstance::error() const {
    const std::string loading = program_ ? program_->error() : "";
    const std::scoped_lock lock(mutex_);
    return drawing_error_ + (drawing_error_.empty() || loading.empty() ? "" : "\n") + loading;
}

void LayerInstance::set_drawing_error(const std::string& error) const {
    const std::scoped_lock lock(mutex_);
    drawing_error_ = error;
}

void LayerInstance::set_findings(const Findings& findings) const {
    if (findings_->set(findings) && !is_mirror_) {
        const Tally& strays = findings.outside;
        const Error said = spec_->error(fmt::format(
            "the camera leaves out {} of its {} elements, from [{}] on, for lying far from the "
            "rest. Marks at the picture's edge point there, and F shows all",
            strays.count, findings.elements, fmt::join(strays.first, ", ")));
        base::log(LogLevel::warning, said.what());
    }
}

void LayerInstance::take_joint_report(const Report& report, bool logs) const {
    std::unique_lock lock(mutex_);
    const bool had_error = !std::exchange(drawing_error_, report.error).empty();
    lock.unlock();
    if (!logs) {
        findings_->set(report.findings);
        return;
    }
    set_findings(report.findings);
    if (!report.error.empty() && !had_error) {
        base::log(LogLevel::warning, "leaving a layer out until it can be drawn. " + report.error);
    }
}

void LayerInstance::succeed(const LayerInstance& earlier) const {
    findings_ = earlier.findings_;
}

void LayerInstance::unwatch(std::size_t count) noexcept {
    for (std::size_t index = 0; index < count; ++index) {
        subscription_.unwatch(spec_->arrays[index]);
    }
}

} // namespace transom::present
