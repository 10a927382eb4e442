#include "interop/api/access.hpp"

namespace transom::vulkan {
namespace {

interop::Consumer& open(const std::shared_ptr<interop::Consumer>& consumer) {
    if (!consumer) {
        throw Error("this Lease has been submitted or moved from; call acquire() for another");
    }
    return *consumer;
}

} // namespace

Lease::Lease(std::shared_ptr<interop::Consumer> consumer, std::uint64_t frame) noexcept
    : consumer_(std::move(consumer)), frame_(frame) {}

Lease::Lease(Lease&& other) noexcept = default;

Lease& Lease::operator=(Lease&& other) noexcept {
    Lease old(std::move(other));
    std::swap(consumer_, old.consumer_);
    std::swap(frame_, old.frame_);
    return *this;
}

Lease::~Lease() {
    if (consumer_ && !consumer_->bridge()->is_inherited()) {
        consumer_->end_lease(false);
        consumer_->bridge()->close_if_asked();
    }
}

Leased Lease::get(const AnyArray& array) const {
    return open(consumer_).get(*detail::Access::state(array));
}

void Lease::record_acquire(VkCommandBuffer commands) const {
    const base::FloatGuard floats;
    open(consumer_).lease().record_acquire(commands);
}

void Lease::record_release(VkCommandBuffer commands) const {
    const base::FloatGuard floats;
    open(consumer_).lease().record_release(commands);
}

const std::vector<VkSemaphoreSubmitInfo>& Lease::waits() const {
    return open(consumer_).lease().waits();
}

const std::vector<VkSemaphoreSubmitInfo>& Lease::signals() const {
    return open(consumer_).lease().signals();
}

void Lease::submitted() {
    open(consumer_).end_lease(true);
    std::exchange(consumer_, nullptr)->bridge()->close_if_asked();
}

} // namespace transom::vulkan
