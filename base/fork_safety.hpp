// The last handle of a bridge's object can be dropped anywhere: on a thread that has floating-point
// traps on, or in a child of fork() that is on its way out.
#pragma once

#include "base/float_guard.hpp"

#include <cstdint>
#include <memory>
#include <utility>

namespace transom::base {

/// A number that changes in the child of each fork() after the first call. An object that notes it
/// when it is made can later tell that it is in a child.
TRANSOM_API std::uint64_t fork_count() noexcept;

/// As std::make_shared, but the object is made and destroyed under a FloatGuard. A forked child
/// never destroys it, since that needs the parent's threads, and locks that they may have held.
template <class T, class... Arguments>
std::shared_ptr<T> make_owned(Arguments&&... arguments) {
    const FloatGuard making;
    return {new T(std::forward<Arguments>(arguments)...), [forks = fork_count()](T* object) {
                if (forks == fork_count()) {
                    const FloatGuard destroying;
                    delete object;
                }
            }};
}

} // namespace transom::base
