// Transom for C99, and for any language that can call C. docs/c.md teaches it.
//
// Errors. A function returns a status, and `transom_last_error` says what went wrong. On failure
// a handle that was asked for is null, and other results are left as they were.
//
// Handles. Each belongs to the caller, who passes it to its `_destroy` function once no other
// thread is using it. Those take null, and may be called in any order. All else that a call is
// given is borrowed only until it returns, unless its comment says otherwise. Text is UTF-8.
//
// Structs. Set `struct_size` to the struct's `sizeof`, also where the library fills it in, and
// leave zero whatever should have its default. Where zero is a value in its own right, the member
// is a pointer, and null means the default. Such structs only ever grow at the end: a shorter one
// from an older header keeps working, and so does a longer one whose unknown members are zero.
// One refers to another by pointer, and in a list all have the same `struct_size`, which is also
// the stride. The few structs without that member never change.
//
// Threads. Cancelling a thread that is inside a call aborts the process. End its wait with the
// bridge's `while_waiting` instead.
#pragma once

#include <transom/c/bridge.h>
#include <transom/c/layers.h>
#include <transom/c/shader.h>
#include <transom/c/steering.h>
#include <transom/c/viewer.h>
