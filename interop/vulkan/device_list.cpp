#include "interop/vulkan/device_list.hpp"

#include <chrono>
#include <condition_variable>
#include <mutex>

namespace transom::interop {
namespace {

struct ActiveScopes {
    std::mutex mutex;
    std::condition_variable left;
    int changing = 0;
    int walking = 0;
};

/// Never destroyed, since a render thread that was stuck can get here while the process exits.
ActiveScopes& active_scopes() {
    static auto* const all = new ActiveScopes;
    return *all;
}

void leave(int ActiveScopes::*count) {
    ActiveScopes& all = active_scopes();
    const std::scoped_lock lock(all.mutex);
    --(all.*count);
    all.left.notify_all();
}

} // namespace

DeviceListChange::DeviceListChange() {
    ActiveScopes& all = active_scopes();
    std::unique_lock lock(all.mutex);
    ++all.changing;
    all.left.wait_for(lock, std::chrono::seconds(1), [&] { return all.walking == 0; });
}

DeviceListChange::~DeviceListChange() {
    leave(&ActiveScopes::changing);
}

DeviceListWalk::DeviceListWalk() {
    ActiveScopes& all = active_scopes();
    std::unique_lock lock(all.mutex);
    all.left.wait(lock, [&] { return all.changing == 0; });
    ++all.walking;
}

DeviceListWalk::DeviceListWalk(std::try_to_lock_t) {
    ActiveScopes& all = active_scopes();
    const std::scoped_lock lock(all.mutex);
    has_entered_ = all.changing == 0;
    all.walking += has_entered_ ? 1 : 0;
}

DeviceListWalk::~DeviceListWalk() {
    if (has_entered_) {
        leave(&ActiveScopes::walking);
    }
}

} // namespace transom::interop
