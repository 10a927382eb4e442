#pragma once

#include "present/shader/program/interface.hpp"

namespace transom::present {

/// The loaded module of each stage of a program, with the files that it was made from, so that an
/// edit recompiles only the stages that it affects. Not thread-safe.
class ModuleCache {
public:
    ModuleCache(const interop::VulkanDevice* gpu, const ProgramSpec& spec)
        : gpu_(gpu), spec_(spec) {}

    /// Takes the modules of a cache whose spec `builds_like` this one's.
    void copy(const ModuleCache& other) {
        modules_ = other.modules_;
        files_ = other.files_;
    }

    /// Drops the modules whose files have changed, and returns whether there were any.
    bool drop_changed(bool thorough);

    /// Loads the modules that are missing, and returns all.
    const Modules& load();

    [[nodiscard]] std::vector<std::filesystem::path> paths() const;

private:
    const interop::VulkanDevice* gpu_;
    const ProgramSpec& spec_;
    Modules modules_;
    std::array<FileTracker, 3> files_;
};

} // namespace transom::present
