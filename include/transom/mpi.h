// Viewers that span MPI ranks, in C. It is compiled with the program's own MPI, which needs version
// 3 of the standard and MPI_THREAD_FUNNELED. docs/ranks.md teaches it.
//
//     const transom_communicator comm = transom_mpi(MPI_COMM_WORLD);
//     transom_viewer_options options = {sizeof options, .comm = &comm};
#pragma once

#include <transom/c/communicator.h>

#include <mpi.h>

// NOLINTBEGIN(modernize-*,readability-identifier-naming): this is C
#include <stdlib.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

// ---- Private ----

typedef struct transom_mpi_group {
    MPI_Comm channels[2];
    int rank;
    /// Of an attribute of MPI_COMM_SELF, which MPI_Finalize deletes before it does anything else.
    int key;
    /// Null once the group is closing.
    transom_ending_callback ending;
    void* viewer;
    char error[MPI_MAX_ERROR_STRING];
} transom_mpi_group;

static inline const char* transom_mpi_error(transom_mpi_group* group, int status) {
    int length = 0;
    if (status == MPI_SUCCESS) {
        return NULL;
    }
    MPI_Error_string(status, group->error, &length);
    return group->error;
}

static inline int transom_mpi_finalizing(MPI_Comm self, int key, void* attribute, void* unused) {
    transom_mpi_group* group = (transom_mpi_group*)attribute;
    const transom_ending_callback ending = group->ending;
    (void)self, (void)key, (void)unused;
    if (ending) {
        group->ending = NULL;
        ending(group->viewer);
    }
    return MPI_SUCCESS;
}

static inline const char* transom_mpi_open(int64_t handle, transom_ending_callback ending,
                                           void* viewer, void** opened, int32_t* rank,
                                           int32_t* size) {
    int has_begun = 0;
    int has_ended = 0;
    int is_inter = 0;
    int ranks = 0;
    int channel = 0;
    MPI_Comm given;
    transom_mpi_group* group = NULL;
    MPI_Initialized(&has_begun);
    MPI_Finalized(&has_ended);
    if (!has_begun || has_ended) {
        return "MPI is not running; make the viewer between MPI_Init and MPI_Finalize";
    }
    given = MPI_Comm_f2c((MPI_Fint)handle);
    if (given == MPI_COMM_NULL) {
        return "it is MPI_COMM_NULL; make the viewer only on the communicator's own ranks";
    }
    MPI_Comm_test_inter(given, &is_inter);
    if (is_inter) {
        return "it is an intercommunicator; merge it first";
    }
    group = (transom_mpi_group*)calloc(1, sizeof *group);
    if (!group) {
        return "there is no memory for it";
    }
    for (channel = 0; channel < 2; ++channel) {
        if (MPI_Comm_dup(given, &group->channels[channel]) != MPI_SUCCESS) {
            free(group);
            return "MPI_Comm_dup has failed; free some communicators";
        }
        MPI_Comm_set_errhandler(group->channels[channel], MPI_ERRORS_RETURN);
    }
    MPI_Comm_rank(given, &group->rank);
    MPI_Comm_size(given, &ranks);
    group->ending = ending;
    group->viewer = viewer;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, transom_mpi_finalizing, &group->key, NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, group->key, group);
    *opened = group;
    *rank = group->rank;
    *size = ranks;
    return NULL;
}

static inline const char* transom_mpi_start(void* opened, transom_collective* call) {
    transom_mpi_group* group = (transom_mpi_group*)opened;
    MPI_Comm channel = group->channels[call->channel];
    const int count = (int)call->count;
    const int is_root = group->rank == 0;
    MPI_Op op = call->kind == TRANSOM_COLLECTIVE_ALL_MAX || call->kind == TRANSOM_COLLECTIVE_MAX
                    ? MPI_MAX
                    : MPI_SUM;
    MPI_Request request = MPI_REQUEST_NULL;
    int status = MPI_SUCCESS;
    switch (call->kind) {
    case TRANSOM_COLLECTIVE_ALL_MAX:
    case TRANSOM_COLLECTIVE_ALL_SUM:
        status =
            MPI_Iallreduce(MPI_IN_PLACE, call->words, count, MPI_INT64_T, op, channel, &request);
        break;
    case TRANSOM_COLLECTIVE_MAX:
    case TRANSOM_COLLECTIVE_SUM:
        status = MPI_Ireduce(is_root ? MPI_IN_PLACE : call->words, is_root ? call->words : NULL,
                             count, MPI_INT64_T, op, 0, channel, &request);
        break;
    case TRANSOM_COLLECTIVE_BROADCAST:
        status = MPI_Ibcast(call->words, count, MPI_INT64_T, 0, channel, &request);
        break;
    default:
        status = MPI_Ialltoallv(call->words, call->send_counts, call->send_starts, MPI_INT64_T,
                                call->received, call->receive_counts, call->receive_starts,
                                MPI_INT64_T, channel, &request);
    }
    // It is an int or a pointer.
    memcpy(&call->request, &request, sizeof(MPI_Request));
    return transom_mpi_error(group, status);
}

static inline const char* transom_mpi_test(void* opened, transom_collective* call,
                                           int32_t* is_done) {
    MPI_Request request = MPI_REQUEST_NULL;
    int flag = 0;
    int status = MPI_SUCCESS;
    memcpy(&request, &call->request, sizeof(MPI_Request));
    status = MPI_Test(&request, &flag, MPI_STATUS_IGNORE);
    *is_done = flag;
    return transom_mpi_error((transom_mpi_group*)opened, status);
}

static inline void transom_mpi_close(void* opened) {
    transom_mpi_group* group = (transom_mpi_group*)opened;
    if (group->ending) {
        group->ending = NULL;
        MPI_Comm_delete_attr(MPI_COMM_SELF, group->key);
    }
    MPI_Comm_free_keyval(&group->key);
    MPI_Comm_free(&group->channels[0]);
    MPI_Comm_free(&group->channels[1]);
    free(group);
}

// ---- Public ----

/// For a viewer's `comm`. The viewer duplicates the communicator, so it need only exist until the
/// viewer has been made. MPI_Finalize closes a viewer that is still open.
static inline transom_communicator transom_mpi(MPI_Comm comm) {
    const transom_communicator result = {MPI_Comm_c2f(comm), transom_mpi_open, transom_mpi_start,
                                         transom_mpi_test, transom_mpi_close};
    return result;
}

#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-*,readability-identifier-naming)
