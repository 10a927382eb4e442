// The names that Enzyme's plug-in looks for. Nothing defines them: the plug-in replaces each call,
// so a program that was built without it fails to link. See cmake/Enzyme.cmake.
#pragma once

#include "kernels/backend.hpp"

#ifdef KERNELS_ON_DEVICE
#define KERNELS_MARKER extern __device__
#else
#define KERNELS_MARKER extern
#endif

/// Goes before an argument that is not differentiated.
KERNELS_MARKER int enzyme_const;
/// Goes before a pointer and its shadow, which holds the derivatives of what it points to.
KERNELS_MARKER int enzyme_dup;

#undef KERNELS_MARKER

// NOLINTBEGIN(readability-identifier-naming)

/// Reverse mode. Runs `function`, reads and clears the shadows of its outputs, and adds to the
/// shadows of its inputs.
template <class... Arguments>
KERNEL_FUNCTION void __enzyme_autodiff(void* function, Arguments... arguments);

/// Forward mode. Runs `function`, reads the shadows of its inputs, and sets those of its outputs.
template <class... Arguments>
KERNEL_FUNCTION void __enzyme_fwddiff(void* function, Arguments... arguments);

// NOLINTEND(readability-identifier-naming)
