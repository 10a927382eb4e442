// Asynchronous copies and fills.
#include "drivers/engine/state.hpp"

#include <algorithm>
#include <cstring>

namespace rig::engine {
namespace {

/// How many bytes the rows reach over; the largest size if that overflows.
std::size_t span(std::size_t pitch, std::size_t row_bytes, std::size_t rows) {
    std::size_t bytes = 0;
    const bool overflows = __builtin_mul_overflow(pitch, rows - 1, &bytes) ||
                           __builtin_add_overflow(bytes, row_bytes, &bytes);
    return overflows ? SIZE_MAX : bytes;
}

void copy_now(const Copy& request) {
    for (std::size_t row = 0; row < request.rows; ++row) {
        std::memmove(static_cast<std::byte*>(request.to) + row * request.to_pitch,
                     static_cast<const std::byte*>(request.from) + row * request.from_pitch,
                     request.row_bytes);
    }
}

} // namespace

void copy(Call& call, Handle stream, const Copy& request) {
    const auto target = use_stream(call, stream);
    const auto [row_bytes, rows] = std::pair(request.row_bytes, request.rows);
    if (row_bytes == 0 || rows == 0) {
        return;
    }
    require(call, request.to != nullptr && request.from != nullptr, "a null pointer");
    require(call, rows == 1 || std::min(request.to_pitch, request.from_pitch) >= row_bytes,
            "a pitch is less than the width");
    const auto to = check_range(call, request.to, span(request.to_pitch, row_bytes, rows));
    const auto from = check_range(call, request.from, span(request.from_pitch, row_bytes, rows));
    require(call, (to || !request.to_device) && (from || !request.from_device),
            "the pointer is not device memory");
    core::count(&Counters::bytes_copied, row_bytes * rows);

    // As with the real drivers, pageable memory is no longer in use once the call returns, and an
    // upload from it first drains the stream, as HIP's does and CUDA's may.
    Work work;
    Copy later = request;
    std::shared_ptr<std::vector<std::byte>> staged;
    if (from) {
        work.uses.push_back(from);
    } else if (to) {
        if (target->capture == CaptureStatus::none) {
            call.wait(work_before(target));
        }
        staged = std::make_shared<std::vector<std::byte>>(row_bytes * rows);
        copy_now({staged->data(), row_bytes, request.from, request.from_pitch, row_bytes, rows});
        later.from = staged->data();
        later.from_pitch = row_bytes;
    }
    if (to) {
        work.uses.push_back(to);
    }
    work.run = [later, staged] { copy_now(later); };
    const Point done = submit(call, target, std::move(work));
    if (!to) {
        call.wait({done});
        call.meet_fault(*target->device);
    }
}

void fill(Call& call, Handle stream, void* data, std::uint32_t value, std::size_t width,
          std::size_t count) {
    const auto target = use_stream(call, stream);
    if (count == 0) {
        return;
    }
    const auto block = check_range(call, data, span(width, width, count));
    require(call, block != nullptr, "the pointer is not device memory");
    require(call, reinterpret_cast<std::uintptr_t>(data) % width == 0, "the pointer is misaligned");
    const bool on_host =
        block->type == Block::Type::pinned || block->type == Block::Type::registered;
    require(call, on_host || block->device == target->device,
            "the memory and the stream are on two devices");
    const auto run = [=] {
        if (width == 1) {
            std::memset(data, static_cast<int>(value), count);
        } else {
            std::fill_n(static_cast<std::uint32_t*>(data), count, value);
        }
    };
    submit(call, target, {.run = run, .uses = {block}});
}

} // namespace rig::engine
