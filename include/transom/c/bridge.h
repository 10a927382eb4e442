// Bridges, arrays and frames in C. All but a frame are safe to use from any thread.
#pragma once

#include <transom/c/base.h>
#include <transom/c/shader.h>

// NOLINTBEGIN(modernize-*,readability-identifier-naming): this is C
#ifdef __cplusplus
extern "C" {
#endif

typedef int32_t transom_pacing;
enum {
    /// The simulation runs free, and a viewer shows the newest finished frame.
    TRANSOM_PACING_LATEST = 0,
    /// Every frame is drawn, and an array stays at one address.
    TRANSOM_PACING_LOCKSTEP = 1
};

typedef int32_t transom_transport;
enum {
    /// The one that the variable TRANSOM_TRANSPORT names, or else the first that works.
    TRANSOM_TRANSPORT_AUTOMATIC = 0,
    /// Shared memory and shared semaphores.
    TRANSOM_TRANSPORT_SHARED = 1,
    /// Shared memory; the host passes on that a frame has finished.
    TRANSOM_TRANSPORT_RELAYED = 2,
    /// Frames that are shown are copied through host memory.
    TRANSOM_TRANSPORT_STAGED = 3,
    /// Viewing is off: Vulkan is not loaded, arrays are plain device memory, and viewers draw
    /// nothing. With TRANSOM_VIEW=off every bridge has this, whatever is asked for.
    TRANSOM_TRANSPORT_NONE = 4
};

/// Returns true to end the call that is waiting. It may run on several threads at once. It must not
/// unwind, jump out, or call what waits; `transom_bridge_close` fails there.
typedef transom_bool (*transom_wait_callback)(void* context);

typedef struct transom_bridge_options {
    uint64_t struct_size;
    /// It gives the device, and must exist whenever a call falls back on the bridge's stream.
    transom_stream stream;
    transom_pacing pacing;
    transom_transport transport;
    /// An index from `transom info`. Null: the compute device's twin, or else the best there is.
    const int32_t* vulkan_device;
    /// The compute device that default streams mean to this bridge. Null: the current one.
    const int32_t* device;
    /// Called 20 times a second on a thread that waits for a frame, a capture, a plot or a window.
    /// A recording's waits, closing and destroying do not call it.
    /// It and `context` must stay valid until the bridge and all made from it are destroyed.
    transom_wait_callback while_waiting;
    void* context;
    /// If not zero, a bridge that cannot have Vulkan logs one line and goes on with
    /// `TRANSOM_TRANSPORT_NONE`. It is wider than a `transom_bool` so that no padding follows.
    int64_t optional;
} transom_bridge_options;

/// Its strings are valid until the bridge is destroyed.
typedef struct transom_bridge_info {
    uint64_t struct_size;
    transom_backend backend;
    /// The compute device's ordinal.
    int32_t device;
    transom_pacing pacing;
    transom_transport transport;
    /// Why this transport is in use, and why each better one is not.
    const char* transport_reason;
    const char* compute_device_name;
    const char* vulkan_device_name;
} transom_bridge_info;

/// Totals since the bridge was made, except `bytes_allocated` and `watching_share`.
typedef struct transom_stats {
    uint64_t struct_size;
    uint64_t frames_published;
    /// Published frames that at least one viewer drew, and the number of the newest.
    uint64_t frames_shown;
    uint64_t last_frame_shown;
    /// The streams have done every frame up to this one, so what those copied from may be freed.
    uint64_t last_frame_finished;
    uint64_t bytes_copied;
    /// All that the bridge and its viewers have allocated and still hold.
    uint64_t bytes_allocated;
    /// How many numbers `transom_viewer_plot_device` has read. It reads them in order.
    uint64_t values_fetched;
    /// Time that producers waited for their own streams, and for a viewer.
    double stream_wait_seconds;
    double display_wait_seconds;
    /// How much of the compute device's time watching has taken, and the same as a share of about
    /// the last five seconds.
    double watching_seconds;
    double watching_share;
} transom_stats;

/// Pairs one compute device with one Vulkan device. Null options give a bridge for CPU code.
/// After a kernel fault or the loss of the device, every call that needs the device fails.
TRANSOM_C_API transom_status transom_bridge_create(const transom_bridge_options* options,
                                                   transom_bridge** bridge);
/// What was made from the bridge goes on working, and the device is let go of with the last of it.
TRANSOM_C_API void transom_bridge_destroy(transom_bridge* bridge);

TRANSOM_C_API transom_status transom_bridge_get_info(const transom_bridge* bridge,
                                                     transom_bridge_info* info);
TRANSOM_C_API transom_status transom_bridge_get_stats(const transom_bridge* bridge,
                                                      transom_stats* stats);

/// A hint for skipping visualisation work: true when a viewer has use for a new frame, to show it
/// or to keep its captures recent, and always under lockstep. It waits for `stream` (null: the
/// bridge's) and for a pause as `transom_frame_begin` does. Publish the final state regardless.
TRANSOM_C_API transom_status transom_bridge_wants_frame(transom_bridge* bridge,
                                                        const transom_stream* stream,
                                                        transom_bool* wanted);

/// Waits for enqueued work and for other threads' open frames, frees every array's memory, and ends
/// every viewer. Handles must still be destroyed. It fails while this thread has a frame open.
TRANSOM_C_API transom_status transom_bridge_close(transom_bridge* bridge);

typedef struct transom_array_options {
    uint64_t struct_size;
    /// For errors and labels, and what a shader finds the array by.
    const char* name;
    transom_shape shape;
    transom_element element;
    /// One element's, from which `transom_viewer_save` names a struct's fields. It may be null.
    const transom_layout* layout;
} transom_array_options;

enum { TRANSOM_ALL_LEVELS = -1 };

typedef struct transom_texture_options {
    uint64_t struct_size;
    const char* name;
    /// `{2, {height, width}}`.
    transom_shape shape;
    /// Mip levels, or `TRANSOM_ALL_LEVELS`. Zero: one.
    int32_t levels;
    /// 1, 2 or 4 components of u8 or u16 (sampled as 0 to 1), f16 or f32.
    transom_element element;
} transom_texture_options;

/// Of a view, `element` is what it reads, before any magnitude, and `shape` is after any slices and
/// reordering. The rest is its first array's.
typedef struct transom_array_info {
    uint64_t struct_size;
    /// Valid until the handle is destroyed.
    const char* name;
    /// As last published.
    transom_shape shape;
    transom_element element;
    /// A texture's mip levels; zero for an array.
    int32_t levels;
    /// How many leading elements are live, as last published.
    uint64_t count;
} transom_array_info;

/// Zeroed shared memory, row-major with no padding.
TRANSOM_C_API transom_status transom_array_create(transom_bridge* bridge,
                                                  const transom_array_options* options,
                                                  transom_array** array);
/// A zeroed 2D image, which kernels write and Vulkan samples.
TRANSOM_C_API transom_status transom_texture_create(transom_bridge* bridge,
                                                    const transom_texture_options* options,
                                                    transom_array** texture);
/// The memory lives on while a view, a layer or enqueued work uses it.
TRANSOM_C_API void transom_array_destroy(transom_array* array);

TRANSOM_C_API transom_status transom_array_get_info(const transom_array* array,
                                                    transom_array_info* info);

/// Views, which layers take and frames do not. This one is of the `element` that starts `offset`
/// bytes into each of the array's. `array` cannot be a view itself.
TRANSOM_C_API transom_status transom_array_member(const transom_array* array, uint64_t offset,
                                                  const transom_element* element,
                                                  transom_array** view);
/// Each vector's Euclidean length.
TRANSOM_C_API transom_status transom_array_magnitude(const transom_array* vectors,
                                                     transom_array** view);
/// Vectors from two to four arrays or views of scalars, alike in type, shape and element size.
TRANSOM_C_API transom_status transom_array_components(const transom_array* const* components,
                                                      uint64_t count, transom_array** view);
/// Vectors whose two to four components lie along one axis of an array of scalars: 0 for the first,
/// as in `{3, n}`, or -1 for the last.
TRANSOM_C_API transom_status transom_array_components_along(const transom_array* array,
                                                            int32_t axis, transom_array** view);

/// What a view keeps of one axis, by Python's rules: a negative index counts from the end, and a
/// null one is that end. All zeros is the whole axis.
typedef struct transom_slice {
    const int64_t* start;
    const int64_t* stop;
    /// Zero: 1.
    int64_t step;
    /// In place of the rest: one index, which takes the axis away.
    const int64_t* index;
} transom_slice;

/// A part of each axis, slowest first. Axes past `count` stay whole. This and the next two copy
/// nothing, fail for a texture, and pass over an axis that was named as that of the components.
TRANSOM_C_API transom_status transom_array_slice(const transom_array* array,
                                                 const transom_slice* slices, uint64_t count,
                                                 transom_array** view);
/// Leaves out so many ghost layers at both ends of each axis. A last axis of up to four scalars is
/// taken for components, and stays whole.
TRANSOM_C_API transom_status transom_array_interior(const transom_array* array, uint64_t ghosts,
                                                    transom_array** view);
/// The view's axis k is the array's axis `order[k]`. With a `count` of zero they are all in
/// reverse, for column-major data.
TRANSOM_C_API transom_status transom_array_transposed(const transom_array* array,
                                                      const int32_t* order, uint64_t count,
                                                      transom_array** view);

typedef struct transom_frame_options {
    uint64_t struct_size;
    /// For a step that publishes several frames, in all but the first: the frame then waits
    /// neither for its stream nor for a pause.
    transom_bool continues_step;
    /// Another stream of the same device. Null: the bridge's.
    const transom_stream* stream;
} transom_frame_options;

/// One mip level: a surface object or a pitched buffer, as the runtime allows.
typedef struct transom_texels {
    uint64_t struct_size;
    int32_t width;
    int32_t height;
    /// A cudaSurfaceObject_t, or zero when `data` is set.
    uint64_t surface;
    void* data;
    /// Bytes from one row of `data` to the next.
    uint64_t pitch;
} transom_texels;

/// Opens one transaction on one stream; `options` may be null. It waits while that stream has about
/// 8 ms of work queued, while a viewer is paused, and under lockstep for the last frame's drawing.
///
/// Use a frame from one thread at a time, and one on a per-thread default stream only where it
/// began. Its pointers are the compute device's, and are valid for work enqueued on its stream
/// before it is published. Two open frames may share an array only if both just read it, and under
/// lockstep one frame is open at a time.
TRANSOM_C_API transom_status transom_frame_begin(transom_bridge* bridge,
                                                 const transom_frame_options* options,
                                                 transom_frame** frame);
/// Needed whether or not it was published. A frame that was not is never shown.
TRANSOM_C_API void transom_frame_destroy(transom_frame* frame);

/// Memory for the array's next contents. What it holds now is unspecified.
TRANSOM_C_API transom_status transom_frame_write(transom_frame* frame, const transom_array* array,
                                                 void** data);
/// A frame that writes a texture must fill every level.
TRANSOM_C_API transom_status transom_frame_write_level(transom_frame* frame,
                                                       const transom_array* texture, uint32_t level,
                                                       transom_texels* texels);
/// What was last published, apart from what the frame writes. Ask before enqueueing that writing.
TRANSOM_C_API transom_status transom_frame_previous(transom_frame* frame,
                                                    const transom_array* array, const void** data);
/// Memory for the next contents that holds what was last published.
TRANSOM_C_API transom_status transom_frame_update(transom_frame* frame, const transom_array* array,
                                                  void** data);

/// Enqueues one copy of `count` elements from device or host memory, and sets the count.
/// `source` must stay valid until the stream has made the copy.
TRANSOM_C_API transom_status transom_frame_copy(transom_frame* frame, const transom_array* array,
                                                const void* source, uint64_t count);
/// The same for a whole array that is transposed, pitched, sliced, reversed or broadcast. `first`
/// is its element at index zero, and `strides` is four numbers: the bytes between elements along
/// each axis, slowest first, and then zeros. So the array has four axes at most. All from the
/// lowest byte to the highest is copied, and must be valid until then. Until the array is next
/// written, only the built-in layers can read it.
TRANSOM_C_API transom_status transom_frame_copy_strided(transom_frame* frame,
                                                        const transom_array* array,
                                                        const void* first, const int64_t* strides);

/// How many leading elements are live, once the frame is published.
TRANSOM_C_API transom_status transom_frame_set_count(transom_frame* frame,
                                                     const transom_array* array, uint64_t count);
/// A new shape, with every element live. Grow an array before writing it.
TRANSOM_C_API transom_status transom_frame_resize(transom_frame* frame, const transom_array* array,
                                                  const transom_shape* shape);
/// Says which camera the frame's images were rendered with, so that 3D layers are drawn to match.
TRANSOM_C_API transom_status transom_frame_set_camera(transom_frame* frame,
                                                      const transom_camera* camera);

/// Makes all of the frame's writes visible together, once its stream has done them, and never waits
/// for the viewer. `number`, which may be null, gets the frame's, counted from 1.
TRANSOM_C_API transom_status transom_frame_publish(transom_frame* frame, uint64_t* number);

#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-*,readability-identifier-naming)
