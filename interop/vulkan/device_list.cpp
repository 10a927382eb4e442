#include "interop/device_list.hpp"

#include <chrono>
#include <condition_variable>
#include <mutex>

namespace transom::interop {
namespace {

struct Visitors {
    std::mutex mutex;
    std::condition_variable left;
    int changing = 0;
    int walking = 0;
};

/// Never destroyed, since a display that was stuck can come here while the process exits.
Visitors& visitors() {
    static auto* const all = new Visitors;
    return *all;
}

void leave(int Visitors::*count) {
    Visitors& all = visitors();
    const std::scoped_lock lock(all.mutex);
    --(all.*count);
    all.left.notify_all();
}

} // namespace

DeviceListChange::DeviceListChange() {
    Visitors& all = visitors();
    std::unique_lock lock(all.mutex);
    ++all.changing;
    all.left.wait_for(lock, std::chrono::seconds(1), [&] { return all.walking == 0; });
}

DeviceListChange::~DeviceListChange() {
    leave(&Visitors::changing);
}

DeviceListWalk::DeviceListWalk() {
    Visitors& all = visitors();
    std::unique_lock lock(all.mutex);
    all.left.wait(lock, [&] { return all.changing == 0; });
    ++all.walking;
}

DeviceListWalk::~DeviceListWalk() {
    leave(&Visitors::walking);
}

} // namespace transom::interop
