// Ranges on the timelines of the vendors' profilers: NVTX for Nsight Systems, and ROCTX for
// rocprof. Both are looked for once, at the first range. Without either, a range is two tests of a
// pointer.
#pragma once

#include <transom/api.hpp>

#include <cstdint>

namespace transom::base {

/// Whether the process runs under Nsight Systems, or another tool that takes NVTX.
bool has_nvtx_profiler() noexcept;

/// A range of the host's time. It may end on another thread than it began on.
class TRANSOM_API ProfilerRange {
public:
    ProfilerRange() = default;
    explicit ProfilerRange(const char* name) noexcept { begin(name); }
    ProfilerRange(const ProfilerRange&) = delete;
    ProfilerRange& operator=(const ProfilerRange&) = delete;
    ~ProfilerRange() { end(); }

    /// Call it only while no range is open.
    void begin(const char* name) noexcept;
    /// Does nothing unless a range is open.
    void end() noexcept {
        if (is_open_) {
            close();
        }
    }

private:
    void close() noexcept;

    bool is_open_ = false;
    std::uint64_t nvtx_id_ = 0;
    std::uint64_t roctx_id_ = 0;
};

} // namespace transom::base
