#include "present/render/inquiry.hpp"

#include "interop/api/subscription.hpp"
#include "present/render/barriers.hpp"

namespace transom::present {

Commands& Inquiry::commands() {
    return commands_ ? *commands_ : commands_.emplace(gpu_, is_timed_);
}

Commands& Inquiry::open(const vulkan::Lease& lease) {
    if (!is_open_) {
        commands().begin();
        commands().label("inquiry");
        lease.record_acquire(commands());
        is_open_ = true;
    }
    return commands();
}

bool Inquiry::run(const vulkan::Lease& lease) {
    if (!std::exchange(is_open_, false)) {
        return false;
    }
    barrier(commands(), accesses::copying | accesses::computing,
            accesses::host | accesses::copying | accesses::shading);
    // The arrays go back each time, since the picture may yet be abandoned.
    lease.record_release(commands());
    commands().submit(lease.waits());
    time_ += commands().wait();
    interop::Subscription::note_early_acquire(lease);
    return true;
}

} // namespace transom::present
