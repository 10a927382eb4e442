#pragma once

#include "present/shader/program/interface.hpp"

#include <deque>
#include <memory>
#include <mutex>

namespace transom::present {

/// A build's pipelines for one set of values of its specialisation constants.
struct SpecialisedPipelines {
    Pipeline graphics;
    Pipeline compute;
    /// The compute shader's workgroup size.
    std::array<std::uint32_t, 3> group = {1, 1, 1};
};

/// One linked version of a program's shaders, with its pipeline layout and a cache of its
/// pipelines. Each reload makes a new one. With no device, the shaders are checked but no pipelines
/// are made. Thread-safe, since a mirror shares its original's builds, and
/// a layer those of the one that it replaces.
class ProgramBuild {
public:
    ProgramBuild(const interop::VulkanDevice* gpu, std::shared_ptr<const ProgramSpec> spec,
                 Interface linked);

    /// The pipelines for the constants' values in the parameter memory and, for a coloring, for the
    /// built-in layer's constants. Recent results are cached, so returning to a value builds
    /// nothing.
    std::shared_ptr<const SpecialisedPipelines> specialise(std::span<const std::byte> memory,
                                                           const Constants& builtin);

    const Interface interface;
    const std::optional<PipelineLayout> layout;

private:
    /// The bits of each specialisation constant of each stage.
    using Values = std::array<std::vector<std::uint64_t>, 3>;

    [[nodiscard]] SpecialisedPipelines make(const Values& values, const Constants& builtin) const;

    const interop::VulkanDevice* gpu_;
    const std::shared_ptr<const ProgramSpec> spec_;
    /// Not held while a pipeline is built, so that a cached one never waits for the compiler.
    std::mutex cache_mutex_;
    /// The built-in constants also decide the blending, where no shader declares them.
    std::deque<std::tuple<Values, Constants, std::shared_ptr<const SpecialisedPipelines>>> cache_;
};

} // namespace transom::present
