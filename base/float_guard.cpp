#include "base/float_guard.hpp"

#include <utility>

namespace transom::base {
namespace {

thread_local FloatGuard* outermost_guard = nullptr;

} // namespace

#if defined(__x86_64__)

// fegetenv and fesetenv store and load the whole x87 environment, which costs more than the rest of
// a frame's call. Reading the three registers is cheap, and they seldom have to be written.
namespace {

constexpr std::uint32_t default_mxcsr = 0x1f80;
constexpr std::uint16_t default_x87_control = 0x37f;
/// The exceptions' flags, in MXCSR and in the x87 status word alike.
constexpr std::uint32_t exception_flags = 0x3f;

} // namespace

void FloatGuard::enter() noexcept {
    asm volatile("stmxcsr %0; fnstcw %1; fnstsw %2"
                 : "=m"(mxcsr_), "=m"(x87_control_), "=m"(x87_status_));
    if ((mxcsr_ & ~exception_flags) != default_mxcsr) {
        const std::uint32_t plain = default_mxcsr | (mxcsr_ & exception_flags);
        asm volatile("ldmxcsr %0" : : "m"(plain));
    }
    if (x87_control_ != default_x87_control) {
        // A flag whose trap is on would be delivered by fldcw itself.
        if ((x87_status_ & ~x87_control_ & exception_flags) != 0) {
            asm volatile("fnclex");
        }
        asm volatile("fldcw %0" : : "m"(default_x87_control));
    }
}

void FloatGuard::leave() const noexcept {
    std::uint32_t mxcsr = 0;
    std::uint16_t control = 0;
    std::uint16_t status = 0;
    asm volatile("stmxcsr %0; fnstcw %1; fnstsw %2" : "=m"(mxcsr), "=m"(control), "=m"(status));
    if (((status ^ x87_status_) & exception_flags) != 0) {
        // The 28 bytes of fnstenv begin with the control word and the status word.
        struct {
            std::uint32_t control;
            std::uint32_t status;
            std::uint32_t rest[5];
        } x87 = {};
        asm volatile("fnstenv %0" : "=m"(x87));
        x87.control = x87_control_;
        x87.status = x87_status_;
        asm volatile("fldenv %0" : : "m"(x87));
    } else if (control != x87_control_) {
        asm volatile("fldcw %0" : : "m"(x87_control_));
    }
    if (mxcsr != mxcsr_) {
        asm volatile("ldmxcsr %0" : : "m"(mxcsr_));
    }
}

#else

void FloatGuard::enter() noexcept {
    std::fegetenv(&callers_);
    std::fesetenv(FE_DFL_ENV);
}

void FloatGuard::leave() const noexcept {
    std::fesetenv(&callers_);
}

#endif

// These stay out of line, or the compiler could move a caller's arithmetic past them.
[[gnu::noinline]] FloatGuard::FloatGuard() noexcept {
    if (outermost_guard == nullptr) {
        outermost_guard = this;
        enter();
    }
}

[[gnu::noinline]] FloatGuard::~FloatGuard() {
    if (outermost_guard == this) {
        outermost_guard = nullptr;
        leave();
    }
}

[[gnu::noinline]] FloatGuard::Lifted::Lifted() noexcept
    : guard_(std::exchange(outermost_guard, nullptr)) {
    if (guard_ != nullptr) {
        guard_->leave();
    }
}

[[gnu::noinline]] FloatGuard::Lifted::~Lifted() {
    outermost_guard = guard_;
    if (guard_ != nullptr) {
        guard_->enter();
    }
}

} // namespace transom::base
