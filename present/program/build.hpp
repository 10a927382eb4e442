#pragma once

#include "present/program/interface.hpp"

#include <deque>
#include <memory>

namespace transom::present {

/// A build's pipelines for one choice of its specialisation constants.
struct Specialised {
    Pipeline graphics;
    Pipeline compute;
    std::array<std::uint32_t, 3> group = {1, 1, 1};
};

/// One load of a program's shaders, on the device.
class Build {
public:
    Build(const interop::Gpu& gpu, const ProgramSpec& spec, Interface linked);

    /// For the constants in `memory`, and a built-in layer's own. The last few are kept, so going
    /// back to a value builds nothing. One thread at a time may call it.
    std::shared_ptr<const Specialised> specialise(std::span<const std::byte> memory,
                                                  const Constants& own);

    const Interface interface;
    const PipelineLayout layout;

private:
    using Values = std::array<std::vector<std::uint64_t>, 3>;

    [[nodiscard]] Specialised make(const Values& values, const Constants& own) const;

    const interop::Gpu& gpu_;
    const ProgramSpec& spec_;
    std::deque<std::pair<Values, std::shared_ptr<const Specialised>>> kept_;
};

} // namespace transom::present
