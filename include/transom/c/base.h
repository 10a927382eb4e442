// What all of the C interface shares. <transom/transom.h> gives its conventions.
#pragma once

#include <stdint.h>

// NOLINTBEGIN(modernize-*,readability-identifier-naming): this is C
#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__)
#define TRANSOM_C_API __attribute__((visibility("default")))
#else
#define TRANSOM_C_API
#endif

typedef struct transom_bridge transom_bridge;
/// An array, a texture, or a view of what is in an array's elements.
typedef struct transom_array transom_array;
typedef struct transom_frame transom_frame;
typedef struct transom_viewer transom_viewer;
typedef struct transom_layer transom_layer;
typedef struct transom_widget transom_widget;
typedef struct transom_picture transom_picture;
typedef struct transom_recording transom_recording;

/// Anything but zero is true. The library gives 0 or 1.
typedef int32_t transom_bool;

/// Later versions may add codes. Anything but `TRANSOM_OK` is a failure.
typedef int32_t transom_status;
enum {
    TRANSOM_OK = 0,
    /// The call is malformed: a null, an unknown constant, a wrong `struct_size`, a handle of the
    /// wrong kind, or members that contradict each other.
    TRANSOM_INVALID_ARGUMENT = 1,
    /// The call was understood and could not be done: a wrong shape, a shader that does not
    /// compile, a missing driver, a full or lost device.
    TRANSOM_FAILED = 2,
    TRANSOM_OUT_OF_HOST_MEMORY = 3,
    /// The bridge's `while_waiting` ended the call, which changed nothing.
    TRANSOM_INTERRUPTED = 4
};

/// For a choice whose default depends on the circumstances.
typedef int32_t transom_choice;
enum { TRANSOM_CHOICE_DEFAULT = 0, TRANSOM_CHOICE_YES = 1, TRANSOM_CHOICE_NO = 2 };

typedef int32_t transom_scalar;
enum {
    /// A struct, which layers read through `transom_array_member`.
    TRANSOM_SCALAR_NONE = 0,
    TRANSOM_SCALAR_U8 = 1,
    TRANSOM_SCALAR_I8 = 2,
    TRANSOM_SCALAR_U16 = 3,
    TRANSOM_SCALAR_I16 = 4,
    TRANSOM_SCALAR_U32 = 5,
    TRANSOM_SCALAR_I32 = 6,
    TRANSOM_SCALAR_U64 = 7,
    TRANSOM_SCALAR_I64 = 8,
    TRANSOM_SCALAR_F16 = 9,
    TRANSOM_SCALAR_F32 = 10,
    TRANSOM_SCALAR_F64 = 11,
    TRANSOM_SCALAR_BF16 = 12
};

typedef struct transom_element {
    transom_scalar scalar;
    /// How many scalars lie side by side: 3 for a float3. Zero: one. A struct leaves it zero.
    uint32_t components;
    /// In bytes, padding included. Zero: no padding. A struct must give it.
    uint64_t size;
} transom_element;

/// The extents of a row-major array, slowest first: `{2, {height, width}}`.
typedef struct transom_shape {
    uint64_t rank;
    uint64_t extents[6];
} transom_shape;

typedef int32_t transom_backend;
enum { TRANSOM_BACKEND_HOST = 0, TRANSOM_BACKEND_CUDA = 1, TRANSOM_BACKEND_HIP = 2 };

/// All zeros stands for CPU code, where the calling thread is the stream.
typedef struct transom_stream {
    transom_backend backend;
    /// A borrowed cudaStream_t or hipStream_t. Null is the legacy default stream, whatever the
    /// compiler's flags; for the other, give cudaStreamPerThread or hipStreamPerThread.
    void* handle;
} transom_stream;

typedef int32_t transom_convention;
enum {
    /// The camera looks along -z with y up. Clip space has y up and z from -1 to 1. A pixel's
    /// centre is at a half.
    TRANSOM_CONVENTION_OPENGL = 0,
    /// The camera looks along +z with y down. Clip space has y down and z from 0 to 1. A pixel's
    /// centre is at a whole number.
    TRANSOM_CONVENTION_OPENCV = 1
};

/// A camera at one moment. It holds no pointer, so a kernel can take it as an argument.
///
/// The members that end in 64 are the same numbers in double precision. Fill in or change either
/// kind: the library takes the one that you changed, and the float if you made them disagree.
typedef struct transom_camera {
    uint64_t struct_size;
    /// From the world to the camera, and from there to clip space. Column by column.
    float view[16];
    float projection[16];
    /// In pixels, from the top left. If `orthographic`, fx and fy are pixels per unit.
    float fx;
    float fy;
    float cx;
    float cy;
    int32_t width;
    int32_t height;
    /// The eye, in the world. It follows from the view, so changing it alone does nothing.
    float position[3];
    transom_convention convention;
    transom_bool orthographic;
    /// Rises whenever any of the rest changes.
    uint64_t version;
    double view64[16];
    double projection64[16];
    double fx64;
    double fy64;
    double cx64;
    double cy64;
    double position64[3];
    /// Leave it alone. It has the floats as the viewer gave them, which tells what was changed.
    float reported[36];
} transom_camera;

/// What the calling thread's last failure was, the value at fault, and what to do. Never null, and
/// valid until that thread's next failure or its end. A call that succeeds leaves it alone.
TRANSOM_C_API const char* transom_last_error(void);

typedef int32_t transom_log_level;
enum { TRANSOM_LOG_INFO = 0, TRANSOM_LOG_WARNING = 1, TRANSOM_LOG_ERROR = 2 };

/// Called on any thread, for one message at a time. It should return soon, and must not unwind,
/// jump out, or call the library.
typedef void (*transom_log_callback)(void* context, transom_log_level level, const char* message);

/// Sends all of the library's messages there. Null: to standard error, as at the start. The last
/// callback is not called again once this has returned.
TRANSOM_C_API transom_status transom_set_log_callback(transom_log_callback callback, void* context);

/// The loaded library's, as "major.minor.patch". It stays valid.
TRANSOM_C_API const char* transom_version(void);

#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-*,readability-identifier-naming)
