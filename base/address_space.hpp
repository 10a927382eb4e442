#pragma once

#include <sys/mman.h>

#include <cstddef>

namespace transom::base {

/// Whether the process could map so many more bytes just now, within `ulimit -v`.
inline bool has_address_space(std::size_t bytes) noexcept {
    void* trial =
        mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return trial != MAP_FAILED && munmap(trial, bytes) == 0;
}

} // namespace transom::base
