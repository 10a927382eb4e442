#include "probe/vendor.hpp"

#include <algorithm>
#include <cstring>
#include <thread>

namespace probe {
namespace {

class HostQueue final : public Queue {
public:
    [[nodiscard]] transom::Stream stream() const override { return transom::host; }
    Memory allocate(std::size_t bytes) override { return std::shared_ptr<char[]>(new char[bytes]); }
    Memory allocate_pinned(std::size_t bytes) override { return allocate(bytes); }
    Memory pin(void* data, std::size_t /*bytes*/) override {
        return {data, [](void*) {}};
    }
    void fill(void* to, std::uint32_t word, std::size_t words) override {
        std::fill_n(static_cast<std::uint32_t*>(to), words, word);
    }
    void copy(void* to, const void* from, std::size_t bytes) override {
        std::memcpy(to, from, bytes);
    }
    void call(Work work) override { work(); }
    void synchronize() override {}
};

} // namespace

std::unique_ptr<Queue> Queue::open(transom::Backend backend, int ordinal) {
    switch (backend) {
    case transom::Backend::cuda:
        return open_cuda_queue(ordinal);
    case transom::Backend::hip:
        return open_hip_queue(ordinal);
    default:
        return std::make_unique<HostQueue>();
    }
}

void Queue::pause(std::chrono::microseconds duration) {
    call([duration] { std::this_thread::sleep_for(duration); });
}

void Queue::copy_rows(const Rows& to, const void* from) {
    for (std::size_t row = 0; row < static_cast<std::size_t>(to.count); ++row) {
        copy(static_cast<char*>(to.data) + row * to.pitch,
             static_cast<const char*>(from) + row * to.row_bytes, to.row_bytes);
    }
}

} // namespace probe
