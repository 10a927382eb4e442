#include "examples/common/progress.hpp"

#include <unistd.h>

#include <cstdio>
#include <utility>

namespace example {

Progress::Progress(std::optional<int> total)
    : total_(isatty(STDERR_FILENO) != 0 ? total : std::nullopt) {}

void Progress::show(long long done) {
    if (!total_ || done == 0) {
        return;
    }
    const auto now = Clock::now();
    if (now < due_) {
        return;
    }
    due_ = now + std::chrono::milliseconds(200);
    const double passed = std::chrono::duration<double>(now - start_).count();
    const double left = passed * static_cast<double>(*total_ - done) / static_cast<double>(done);
    std::fprintf(stderr, "\rframe %lld of %d, %.0f s left\x1b[K", done, *total_, left);
    shown_ = true;
}

void Progress::clear() noexcept {
    if (std::exchange(shown_, false)) {
        std::fputs("\r\x1b[K", stderr);
    }
}

} // namespace example
