#pragma once

// For a function of plain loops. It is compiled for AVX2 as well, and one of the two is picked when
// the library loads. AVX-512 would slow the program's own work down on some processors.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define TRANSOM_VECTORISED __attribute__((flatten, target_clones("avx2", "default")))
#else
#define TRANSOM_VECTORISED __attribute__((flatten))
#endif
