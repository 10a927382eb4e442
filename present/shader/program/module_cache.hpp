#pragma once

#include "present/program/interface.hpp"

namespace transom::present {

/// A program's modules, and the files that each was made from. For one thread at a time.
class Sources {
public:
    Sources(const interop::Gpu& gpu, const ProgramSpec& spec) : gpu_(gpu), spec_(spec) {}

    /// Forgets the modules whose files have changed, and tells whether there were any.
    bool notice_changes(bool thorough);

    /// Loads those that it does not have.
    const Modules& load();

    [[nodiscard]] std::vector<std::filesystem::path> paths() const;

private:
    const interop::Gpu& gpu_;
    const ProgramSpec& spec_;
    Modules modules_;
    std::array<Files, 3> files_;
};

} // namespace transom::present
