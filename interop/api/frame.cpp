#include "base/camera_check.hpp"
#include "interop/api/access.hpp"
#include "interop/producer/transaction.hpp"

namespace transom {
namespace {

using detail::Access;

interop::Transaction& open(interop::Transaction* transaction) {
    if (transaction == nullptr) {
        throw Error("this Frame has been published or moved from; call begin_frame() for another");
    }
    return *transaction;
}

} // namespace

Frame::Frame(Frame&& other) noexcept : transaction_(std::exchange(other.transaction_, nullptr)) {}

Frame& Frame::operator=(Frame&& other) noexcept {
    Frame old(std::move(other));
    std::swap(transaction_, old.transaction_);
    return *this;
}

Frame::~Frame() {
    if (transaction_ != nullptr) {
        const base::FloatGuard floats;
        transaction_->abandon();
    }
}

void* Frame::write_bytes(const AnyArray& array) {
    const base::FloatGuard floats;
    if (Access::state(array)->is_texture()) {
        throw Access::state(array)->error("it has levels; write each with write_level()");
    }
    return open(transaction_).write(Access::state(array));
}

Texels<char> Frame::write_level(const AnyArray& texture, unsigned level) {
    const base::FloatGuard floats;
    return open(transaction_).write_level(Access::state(texture), level);
}

const void* Frame::previous_bytes(const AnyArray& array) {
    const base::FloatGuard floats;
    return open(transaction_).previous(Access::state(array));
}

void* Frame::update_bytes(const AnyArray& array) {
    const base::FloatGuard floats;
    return open(transaction_).update(Access::state(array));
}

void Frame::copy_bytes(const AnyArray& array, const void* source, std::size_t count) {
    const base::FloatGuard floats;
    open(transaction_).copy(Access::state(array), source, count);
}

void Frame::copy_strided(const AnyArray& array, const void* first, const Strides& strides) {
    const base::FloatGuard floats;
    open(transaction_).copy_strided(Access::state(array), first, strides);
}

std::shared_ptr<const void> Frame::keep(const void* pointer) const {
    return open(transaction_).keep(pointer);
}

void Frame::set_count(const AnyArray& array, std::size_t count) {
    open(transaction_).set_count(Access::state(array), count);
}

void Frame::resize(const AnyArray& array, const Shape& shape) {
    const base::FloatGuard floats;
    open(transaction_).resize(Access::state(array), shape);
}

void Frame::set_camera(const Camera& camera) {
    const base::FloatGuard floats;
    base::check_camera(camera);
    open(transaction_).set_camera(camera);
}

std::uint64_t Frame::publish() {
    const base::FloatGuard floats;
    open(transaction_).prepare();
    return std::exchange(transaction_, nullptr)->publish();
}

} // namespace transom
