#include "interop/pinned_pool.hpp"
#include "interop/stream_order.hpp"
#include "native.hpp"

#include <atomic>
#include <cstdio>
#include <cstdlib>

namespace transom::python {
namespace {

std::atomic<pid_t> owner = 0;

using Address = std::uintptr_t;
/// The size, the scalar and the components.
using PlainElement = std::tuple<std::size_t, int, std::size_t>;

Element element_from(const PlainElement& element) {
    return {std::get<0>(element), static_cast<Scalar>(std::get<1>(element)), std::get<2>(element)};
}

Shape shape_from(const std::vector<long long>& extents) {
    Shape shape;
    for (const long long extent : extents) {
        shape.append(extent);
    }
    return shape;
}

void check_signals() {
    const PyGILState_STATE state = take_gil(PyGILState_Ensure);
    const auto error =
        PyErr_CheckSignals() != 0 ? std::make_exception_ptr(nb::python_error()) : nullptr;
    PyGILState_Release(state);
    if (error) {
        std::rethrow_exception(error);
    }
}

/// Drivers' exit handlers pull the ground from under a daemon thread that is still using them, and
/// join threads which a forked child has not got. Then this ends the process before they run.
void guard_exit() {
    on_exit(
        [](int status, void*) {
            if (Busy::count > 0 || is_forked()) {
                std::fflush(nullptr);
                _exit(status);
            }
        },
        nullptr);
}

Own<Bridge> open_bridge(PlainStream stream, const nb::dict& given) {
    refuse_forked();
    owner = getpid();
    BridgeOptions options = {.while_waiting = check_signals};
    take(given, "pacing", options.pacing);
    take(given, "transport", options.transport);
    take(given, "vulkan_device", options.vulkan_device);
    take(given, "device", options.device);
    const NoGil no_gil;
    return Own(Bridge(stream_from(stream), options));
}

void bind_arrays(nb::module_& module) {
    nb::class_<Own<View>>(module, "View")
        .def("shape",
             [](Own<View>& view) {
                 const Shape shape = view->array().shape();
                 return std::vector(shape.begin(), shape.end());
             })
        .def("count", [](Own<View>& view) { return view->array().count(); })
        .def("member",
             [](Own<View>& view, std::size_t offset, const PlainElement& element) {
                 return Own(View(view->array(), offset, element_from(element)));
             })
        .def("magnitude", [](Own<View>& view) { return Own(view->magnitude()); });
    module.def("components", [](const nb::list& parts) {
        std::vector<View> views;
        for (const nb::handle part : parts) {
            views.push_back(*nb::cast<Own<View>&>(part));
        }
        return Own(View(std::move(views)));
    });
}

void bind_frame(nb::module_& module) {
    using Kept = Own<std::shared_ptr<const void>>;
    const auto pointer = [](auto call) {
        return [call](Own<Frame>& frame, Own<View>& array) {
            return reinterpret_cast<Address>(((*frame).*call)(array->array()));
        };
    };
    const nb::class_<Kept> kept(module, "Kept");
    nb::class_<Own<Frame>>(module, "Frame")
        .def("write", pointer(&Frame::write_bytes), WithoutGil())
        .def("previous", pointer(&Frame::previous_bytes), WithoutGil())
        .def("update", pointer(&Frame::update_bytes), WithoutGil())
        .def("keep", [](Own<Frame>& frame,
                        Address at) { return Kept(frame->keep(reinterpret_cast<void*>(at))); })
        .def(
            "copy",
            [](Own<Frame>& frame, Own<View>& array, Address from, std::size_t count) {
                frame->copy_bytes(array->array(), reinterpret_cast<void*>(from), count);
            },
            WithoutGil())
        .def(
            "copy_strided",
            [](Own<Frame>& frame, Own<View>& array, Address first, const Strides& strides) {
                frame->copy_strided(array->array(), reinterpret_cast<void*>(first), strides);
            },
            WithoutGil())
        .def("set_count", [](Own<Frame>& frame, Own<View>& array,
                             std::size_t count) { frame->set_count(array->array(), count); })
        .def("resize",
             [](Own<Frame>& frame, Own<View>& array, const std::vector<long long>& shape) {
                 frame->resize(array->array(), shape_from(shape));
             })
        .def("set_camera", [](Own<Frame>& frame,
                              const nb::dict& camera) { frame->set_camera(camera_from(camera)); })
        .def("publish", method(&Frame::publish), WithoutGil())
        .def(
            "abandon", [](Own<Frame>& frame) { const Frame ended = std::move(*frame); },
            WithoutGil());
}

void bind_helpers(nb::module_& module) {
    using interop::PinnedPool;
    using interop::StreamOrder;
    module.def("pinned_pool", [](Own<Bridge>& bridge, std::size_t limit) {
        return Own(PinnedPool(*bridge, limit));
    });
    nb::class_<Own<PinnedPool>>(module, "PinnedPool")
        .def("take", [](Own<PinnedPool>& pool, std::size_t bytes) {
            std::shared_ptr<const void> block;
            {
                const NoGil no_gil;
                block = pool->take(bytes);
            }
            const auto address = reinterpret_cast<Address>(block.get());
            return std::pair(address, Own(std::move(block)));
        });
    module.def("stream_order", [](Own<Bridge>& bridge) { return Own(StreamOrder(*bridge)); });
    nb::class_<Own<StreamOrder>>(module, "StreamOrder")
        .def(
            "order",
            [](Own<StreamOrder>& streams, PlainStream first, PlainStream second) {
                streams->order(stream_from(first), stream_from(second));
            },
            WithoutGil());
}

} // namespace

bool is_forked() noexcept {
    return owner != 0 && owner != getpid();
}

void refuse_forked() {
    if (is_forked()) {
        throw Error("this process was forked from one that had a viewer; show things from the "
                    "parent, or start processes with the \"spawn\" method");
    }
}

void bind_bridge(nb::module_& module) {
    bind_arrays(module);
    bind_frame(module);
    bind_helpers(module);
    module.def("open_bridge", open_bridge);
    // The handler that is added last runs first, so it is added as the interpreter ends.
    nb::module_::import_("atexit").attr("register")(nb::cpp_function(guard_exit));
    nb::class_<Own<Bridge>>(module, "Bridge")
        .def(
            "array",
            [](Own<Bridge>& bridge, const std::string& name, const std::vector<long long>& shape,
               const PlainElement& element) {
                return Own(
                    View(bridge->make_array(name, shape_from(shape), element_from(element))));
            },
            WithoutGil())
        .def(
            "begin_frame",
            [](Own<Bridge>& bridge, PlainStream stream, bool continues_step) {
                return Own(bridge->begin_frame(stream_from(stream), {continues_step}));
            },
            WithoutGil())
        .def(
            "wants_frame",
            [](Own<Bridge>& bridge, PlainStream stream) {
                return bridge->wants_frame(stream_from(stream));
            },
            WithoutGil())
        .def("device", method(&Bridge::device))
        .def("transport",
             [](Own<Bridge>& bridge) {
                 return std::pair(to_string(bridge->transport()), bridge->transport_reason());
             })
        .def("stats", [](Own<Bridge>& bridge) {
            const Stats stats = bridge->stats();
            return std::tuple(stats.frames_published, stats.frames_shown, stats.last_frame_shown,
                              stats.bytes_copied, stats.bytes_allocated, stats.stream_wait_seconds,
                              stats.display_wait_seconds, stats.last_frame_finished,
                              stats.values_fetched, stats.watching_seconds, stats.watching_share);
        });
}

} // namespace transom::python
