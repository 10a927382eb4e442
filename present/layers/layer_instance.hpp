#pragma once

#include "interop/api/subscription.hpp"
#include "present/layers/latest_findings.hpp"
#include "present/layers/layer.hpp"
#include "present/shader/program/program.hpp"

#include <mutex>

namespace transom::present {

/// A layer in a viewer. Leases cover its arrays for as long as it exists.
class LayerInstance {
public:
    /// Compiles the user's shaders, if it has any. `changed` and `earlier` are their Program's.
    LayerInstance(interop::Subscription& subscription, std::shared_ptr<const LayerSpec> spec,
                  std::function<void()> changed, const Program* earlier);
    /// A mirror: the same layer in another viewer of the same bridge. It starts as the original is,
    /// compiles nothing, and never changes the original or uses its viewer.
    LayerInstance(interop::Subscription& subscription,
                  const std::shared_ptr<const LayerInstance>& original,
                  std::function<void()> changed);
    LayerInstance(const LayerInstance&) = delete;
    LayerInstance& operator=(const LayerInstance&) = delete;
    ~LayerInstance();

    /// As the program gave it.
    [[nodiscard]] const std::shared_ptr<const LayerSpec>& spec() const noexcept { return spec_; }
    [[nodiscard]] const std::shared_ptr<Program>& program() const noexcept { return program_; }

    [[nodiscard]] bool is_mirror() const noexcept { return is_mirror_; }
    /// For a mirror's render thread, with no lease open: takes up the original's values and
    /// reloads, and builds the constants that were turned here. Cheap if nothing has changed.
    void follow() const;

    /// Why the last picture left it out, and why its shaders did not reload. Empty if all is well.
    [[nodiscard]] std::string error() const;
    void set_drawing_error(const std::string& error) const;

    [[nodiscard]] LatestFindings& findings() const noexcept { return *findings_; }
    /// Logs it, the first time that the camera leaves out any element.
    void set_findings(const Findings& findings) const;
    /// Both of those, from what all ranks have found. An error that is new is logged too.
    void take_joint_report(const Report& report, bool logs) const;
    /// Takes over what outlives a change of options. Call it before any other thread has this
    /// layer.
    void succeed(const LayerInstance& earlier) const;

private:
    /// Watches the arrays, and then makes the program if there are shaders.
    void start(const std::function<std::shared_ptr<Program>()>& make_program);
    void unwatch(std::size_t count) noexcept;

    interop::Subscription& subscription_;
    std::shared_ptr<const LayerSpec> spec_;
    std::shared_ptr<Program> program_;
    const bool is_mirror_ = false;
    mutable std::shared_ptr<LatestFindings> findings_ = std::make_shared<LatestFindings>();
    mutable std::mutex mutex_;
    mutable std::string drawing_error_;
};

} // namespace transom::present
