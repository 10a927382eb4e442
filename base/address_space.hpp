#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <memory>

namespace transom::base {

/// Whether the process could map so many more bytes just now, within `ulimit -v`.
inline bool has_address_space(std::size_t bytes) noexcept {
    void* trial =
        mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return trial != MAP_FAILED && munmap(trial, bytes) == 0;
}

constexpr std::size_t huge_page_bytes = std::size_t{2} << 20U;

/// Asks for huge pages where whole ones fit, as NumPy does for its arrays. It is only a hint.
inline void prefer_huge_pages(void* start, std::size_t bytes) noexcept {
    if (std::align(huge_page_bytes, huge_page_bytes, start, bytes) != nullptr) {
        madvise(start, bytes / huge_page_bytes * huge_page_bytes, MADV_HUGEPAGE);
    }
}

} // namespace transom::base
