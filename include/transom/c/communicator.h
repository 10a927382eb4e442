// How a viewer reaches the other ranks of a job. The library links no MPI: <transom/mpi.h> fills in
// a communicator with the program's own. Only a binding to another transport needs the rest.
#pragma once

#include <stdint.h> // NOLINT(modernize-deprecated-headers): this is C

// NOLINTBEGIN(modernize-*,readability-identifier-naming): this is C
#ifdef __cplusplus
extern "C" {
#endif

typedef int32_t transom_collective_kind;
enum {
    /// Every rank gets the greatest, or the sum, of each word.
    TRANSOM_COLLECTIVE_ALL_MAX = 0,
    TRANSOM_COLLECTIVE_ALL_SUM = 1,
    /// Only rank 0 does. The other ranks' words may be left in any state.
    TRANSOM_COLLECTIVE_MAX = 2,
    TRANSOM_COLLECTIVE_SUM = 3,
    /// Every rank gets rank 0's words.
    TRANSOM_COLLECTIVE_BROADCAST = 4,
    /// Each rank sends each a stretch of its words, which may be empty.
    TRANSOM_COLLECTIVE_ALL_TO_ALL = 5
};

/// One collective operation on signed 64-bit words. It stays where it is until it is done.
typedef struct transom_collective {
    transom_collective_kind kind;
    /// 0 or 1. All ranks start a channel's operations in the same order, but the two channels are
    /// independent.
    int32_t channel;
    /// What is sent. The result replaces it, except in an all-to-all.
    int64_t* words;
    int64_t count;
    /// For an all-to-all. The four lists have a number of words for each rank, and the stretches
    /// follow each other with no gaps.
    int64_t* received;
    const int32_t* send_counts;
    const int32_t* send_starts;
    const int32_t* receive_counts;
    const int32_t* receive_starts;
    /// For the callbacks' own use.
    int64_t request;
} transom_collective;

typedef void (*transom_ending_callback)(void* viewer);

// The library calls these only on the thread that made the viewer, from inside its own functions.
// Each but the last returns null, or else why it failed.

/// Collective. Makes a viewer's two channels, which no other messages share. If the transport is
/// about to end before `close`, call `ending(viewer)`, which finishes all operations and closes.
typedef const char* (*transom_open_callback)(int64_t handle, transom_ending_callback ending,
                                             void* viewer, void** group, int32_t* rank,
                                             int32_t* size);
/// Neither of these may block.
typedef const char* (*transom_start_callback)(void* group, transom_collective* collective);
typedef const char* (*transom_test_callback)(void* group, transom_collective* collective,
                                             int32_t* is_done);
typedef void (*transom_close_callback)(void* group);

/// A plain value, which owns nothing.
typedef struct transom_communicator {
    /// Passed to `open`.
    int64_t handle;
    transom_open_callback open;
    transom_start_callback start;
    transom_test_callback test;
    transom_close_callback close;
} transom_communicator;

#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-*,readability-identifier-naming)
