#include "interop/access.hpp"
#include "interop/camera.hpp"
#include "interop/transaction.hpp"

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
        transaction_->abandon();
    }
}

void* Frame::write_bytes(const AnyArray& array) {
    if (Access::state(array)->is_texture) {
        throw Access::state(array)->error("it has levels; write each with write_level()");
    }
    return open(transaction_).write(Access::state(array));
}

Texels<char> Frame::write_level(const AnyArray& texture, unsigned level) {
    return open(transaction_).write_level(Access::state(texture), level);
}

const void* Frame::previous_bytes(const AnyArray& array) {
    return open(transaction_).previous(Access::state(array));
}

void* Frame::update_bytes(const AnyArray& array) {
    return open(transaction_).update(Access::state(array));
}

void Frame::copy_bytes(const AnyArray& array, const void* source, std::size_t count) {
    open(transaction_).copy(Access::state(array), source, count);
}

void Frame::copy_strided(const AnyArray& array, const void* first, const Strides& strides) {
    open(transaction_).copy_strided(Access::state(array), first, strides);
}

std::shared_ptr<const void> Frame::keep(const void* pointer) const {
    return open(transaction_).keep(pointer);
}

void Frame::set_count(const AnyArray& array, std::size_t count) {
    open(transaction_).set_count(Access::state(array), count);
}

void Frame::resize(const AnyArray& array, const Shape& shape) {
    open(transaction_).resize(Access::state(array), shape);
}

void Frame::set_camera(const Camera& camera) {
    interop::check_camera(camera);
    open(transaction_).set_camera(camera);
}

std::uint64_t Frame::publish() {
    open(transaction_).prepare();
    return std::exchange(transaction_, nullptr)->publish();
}

} // namespace transom
