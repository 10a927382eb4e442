#include "base/wording.hpp"
#include "interop/api/interpreter.hpp"
#include "interop/api/packed_texture.hpp"
#include "interop/api/pinned_pool.hpp"
#include "interop/api/stream_order.hpp"
#include "native.hpp"

#include <atomic>
#include <cstdio>
#include <cstdlib>

namespace transom::python {
namespace {

/// The process that opened a bridge, or zero before the first.
std::atomic<pid_t> bridge_pid = 0;

using Address = std::uintptr_t;
/// An Element's size, the number of its Scalar, and its components.
using ElementTuple = std::tuple<std::size_t, int, std::size_t>;

Element element_from(const ElementTuple& element) {
    return {std::get<0>(element), static_cast<Scalar>(std::get<1>(element)), std::get<2>(element)};
}

Shape shape_from(const std::vector<long long>& extents) {
    Shape shape;
    for (const long long extent : extents) {
        shape.append(extent);
    }
    return shape;
}

/// Each is an index, or a tuple of a start, a stop and a step.
std::vector<Slice> slices_from(const nb::list& given) {
    using End = std::optional<std::ptrdiff_t>;
    std::vector<Slice> slices;
    for (const nb::handle each : given) {
        slices.push_back(
            nb::isinstance<nb::tuple>(each)
                ? std::make_from_tuple<Slice>(nb::cast<std::tuple<End, End, std::ptrdiff_t>>(each))
                : Slice(nb::cast<std::ptrdiff_t>(each)));
    }
    return slices;
}

/// Runs Python's signal handlers from a call that is waiting, so that Ctrl-C ends the wait.
void check_signals() {
    const PyGILState_STATE state = acquire_gil(PyGILState_Ensure);
    const auto error =
        PyErr_CheckSignals() != 0 ? std::make_exception_ptr(nb::python_error()) : nullptr;
    PyGILState_Release(state);
    if (error) {
        std::rethrow_exception(error);
    }
}

/// Ends the process before the drivers' exit handlers run, in two cases: they would free what a
/// daemon thread is still using, or in a forked child join threads that do not exist.
void guard_exit() {
    on_exit(
        [](int status, void*) {
            if (DriverUse::any() || is_forked()) {
                std::fflush(nullptr);
                _exit(status);
            }
        },
        nullptr);
}

Handle<Bridge> open_bridge(StreamTuple stream, const nb::dict& given) {
    throw_if_forked();
    bridge_pid = getpid();
    BridgeOptions options = parse<open_options_from>(given).bridge;
    options.while_waiting = check_signals;
    const GilRelease released;
    return Handle(Bridge(stream_from(stream), options));
}

void bind_arrays(nb::module_& module) {
    nb::class_<Handle<View>>(module, "View")
        .def("shape",
             [](Handle<View>& view) {
                 const Shape shape = view->shape();
                 return std::vector(shape.begin(), shape.end());
             })
        .def("count", [](Handle<View>& view) { return view->array().count(); })
        .def("set_generation",
             [](Handle<View>& view, std::uint64_t generation) {
                 interop::set_generation(view->array(), generation);
             })
        .def("member",
             [](Handle<View>& view, std::size_t offset, const ElementTuple& element) {
                 return Handle(View(view->array(), offset, element_from(element)));
             })
        .def("along", [](Handle<View>& view, int axis) { return Handle(components(*view, axis)); })
        .def("slice",
             [](Handle<View>& view, const nb::list& slices) {
                 return Handle(view->slice(slices_from(slices)));
             })
        .def("transposed",
             [](Handle<View>& view, const std::vector<int>& order) {
                 return Handle(view->transposed(order));
             })
        .def("magnitude", [](Handle<View>& view) { return Handle(view->magnitude()); });
    module.def("components", [](const nb::list& parts) {
        std::vector<View> views;
        for (const nb::handle part : parts) {
            views.push_back(*nb::cast<Handle<View>&>(part));
        }
        return Handle(View(std::move(views)));
    });
}

void bind_frame(nb::module_& module) {
    using KeepAlive = Handle<std::shared_ptr<const void>>;
    const auto pointer = [](auto call) {
        return [call](Handle<Frame>& frame, Handle<View>& array) {
            return reinterpret_cast<Address>(((*frame).*call)(array->array()));
        };
    };
    const nb::class_<KeepAlive> keep_alive(module, "KeepAlive");
    nb::class_<Handle<Frame>>(module, "Frame")
        .def("write", pointer(&Frame::write_bytes), WithoutGil())
        .def("previous", pointer(&Frame::previous_bytes), WithoutGil())
        .def("update", pointer(&Frame::update_bytes), WithoutGil())
        .def("keep", [](Handle<Frame>& frame,
                        Address at) { return KeepAlive(frame->keep(reinterpret_cast<void*>(at))); })
        .def(
            "copy",
            [](Handle<Frame>& frame, Handle<View>& array, Address from, std::size_t count) {
                frame->copy_bytes(array->array(), reinterpret_cast<void*>(from), count);
            },
            WithoutGil())
        .def(
            "copy_strided",
            [](Handle<Frame>& frame, Handle<View>& array, Address first, const Strides& strides) {
                frame->copy_strided(array->array(), reinterpret_cast<void*>(first), strides);
            },
            WithoutGil())
        .def("write_level",
             [](Handle<Frame>& frame, Handle<View>& texture, unsigned level) {
                 std::shared_ptr<const void> texels;
                 {
                     const GilRelease released;
                     texels = interop::write_packed_level(*frame, texture->array(), level);
                 }
                 const auto address = reinterpret_cast<Address>(texels.get());
                 return std::pair(address, KeepAlive(std::move(texels)));
             })
        .def(
            "copy_level",
            [](Handle<Frame>& frame, StreamTuple stream, Handle<View>& texture, unsigned level,
               Address from) {
                interop::copy_packed_level(*frame, stream_from(stream), texture->array(), level,
                                           reinterpret_cast<void*>(from));
            },
            WithoutGil())
        .def("set_count", [](Handle<Frame>& frame, Handle<View>& array,
                             std::size_t count) { frame->set_count(array->array(), count); })
        .def("resize",
             [](Handle<Frame>& frame, Handle<View>& array, const std::vector<long long>& shape) {
                 frame->resize(array->array(), shape_from(shape));
             })
        .def("set_camera",
             [](Handle<Frame>& frame, const nb::dict& camera) {
                 frame->set_camera(parse<camera_from>(camera));
             })
        .def("publish", method(&Frame::publish), WithoutGil())
        .def(
            "abandon", [](Handle<Frame>& frame) { const Frame ended = std::move(*frame); },
            WithoutGil());
}

void bind_stream_helpers(nb::module_& module) {
    using interop::PinnedPool;
    using interop::StreamOrder;
    module.def("pinned_pool", [](Handle<Bridge>& bridge, std::size_t limit) {
        return Handle(PinnedPool(*bridge, limit));
    });
    nb::class_<Handle<PinnedPool>>(module, "PinnedPool")
        .def("take", [](Handle<PinnedPool>& pool, std::size_t bytes) {
            std::shared_ptr<const void> block;
            {
                const GilRelease released;
                block = pool->take(bytes);
            }
            const auto address = reinterpret_cast<Address>(block.get());
            return std::pair(address, Handle(std::move(block)));
        });
    module.def("stream_order", [](Handle<Bridge>& bridge) { return Handle(StreamOrder(*bridge)); });
    nb::class_<Handle<StreamOrder>>(module, "StreamOrder")
        .def(
            "order",
            [](Handle<StreamOrder>& streams, StreamTuple first, StreamTuple second) {
                streams->order(stream_from(first), stream_from(second));
            },
            WithoutGil());
}

} // namespace

bool is_forked() noexcept {
    return bridge_pid != 0 && bridge_pid != getpid();
}

void throw_if_forked() {
    if (is_forked()) {
        throw Error("this process was forked from one that had a viewer; show things from the "
                    "parent, or start processes with the \"spawn\" method");
    }
}

void bind_bridge(nb::module_& module) {
    base::set_language(base::Language::python);
    bind_arrays(module);
    bind_frame(module);
    bind_stream_helpers(module);
    module.def("open_bridge", open_bridge);
    // Exit handlers run in reverse order. Adding ours as the interpreter ends puts it before those
    // of every driver that has been loaded.
    nb::module_::import_("atexit").attr("register")(nb::cpp_function(guard_exit));
    nb::class_<Handle<Bridge>>(module, "Bridge")
        .def("array",
             [](Handle<Bridge>& bridge, const std::string& name,
                const std::vector<long long>& shape, const ElementTuple& element,
                const nb::dict& contents) {
                 const Layout layout = parse<layout_from>(contents);
                 const GilRelease released;
                 return Handle(View(
                     bridge->make_array(name, shape_from(shape), element_from(element), layout)));
             })
        .def("texture",
             [](Handle<Bridge>& bridge, const std::string& name,
                const std::vector<long long>& shape, const ElementTuple& element, unsigned levels,
                const nb::dict& contents) {
                 const Layout layout = parse<layout_from>(contents);
                 const GilRelease released;
                 return Handle(View(interop::make_packed_texture(
                     *bridge, name, shape_from(shape), element_from(element), levels, layout)));
             })
        .def(
            "await_streams", [](Handle<Bridge>& bridge) { interop::await_streams(*bridge); },
            WithoutGil())
        .def(
            "begin_frame",
            [](Handle<Bridge>& bridge, StreamTuple stream, bool continues_step) {
                return Handle(bridge->begin_frame(stream_from(stream), {continues_step}));
            },
            WithoutGil())
        .def(
            "wants_frame",
            [](Handle<Bridge>& bridge, StreamTuple stream) {
                return bridge->wants_frame(stream_from(stream));
            },
            WithoutGil())
        .def("device", method(&Bridge::device))
        .def("transport",
             [](Handle<Bridge>& bridge) {
                 return std::pair(to_string(bridge->transport()), bridge->transport_reason());
             })
        .def("stats", [](Handle<Bridge>& bridge) {
            const Stats stats = bridge->stats();
            return std::tuple(stats.frames_published, stats.frames_shown, stats.last_frame_shown,
                              stats.bytes_copied, stats.bytes_allocated, stats.stream_wait_seconds,
                              stats.display_wait_seconds, stats.last_frame_finished,
                              stats.values_fetched, stats.watching_seconds, stats.watching_share);
        });
}

} // namespace transom::python
