#pragma once

#include <transom/api.hpp>

#include <cfenv>
#include <cstdint>

namespace transom::base {

/// Gives this thread the default floating-point environment, and then its own again, flags
/// included. Solvers turn traps on, and drivers and compilers raise exceptions as they please.
///
/// It is cheap enough for every call of a frame. One inside another does nothing.
class TRANSOM_API FloatGuard {
public:
    FloatGuard() noexcept;
    FloatGuard(const FloatGuard&) = delete;
    FloatGuard& operator=(const FloatGuard&) = delete;
    ~FloatGuard();

    /// Gives the program its own environment back for one scope, to run a callback of its.
    class TRANSOM_API Lifted {
    public:
        Lifted() noexcept;
        Lifted(const Lifted&) = delete;
        Lifted& operator=(const Lifted&) = delete;
        ~Lifted();

    private:
        FloatGuard* guard_;
    };

private:
    void enter() noexcept;
    void leave() const noexcept;

#if defined(__x86_64__)
    std::uint32_t mxcsr_ = 0;
    std::uint16_t x87_control_ = 0;
    std::uint16_t x87_status_ = 0;
#else
    std::fenv_t callers_ = {};
#endif
};

} // namespace transom::base
