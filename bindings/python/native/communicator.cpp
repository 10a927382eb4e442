// A communicator whose collectives are those of a Python object: `Channels` in _ranks.py.
#include "native.hpp"

#include <span>

namespace transom::python {
namespace {

struct PythonGroup {
    nb::object channels;
    std::int32_t size = 0;
};

/// The library calls without the GIL. Returns null, or else what Python has raised.
template <class Call>
const char* call_python(const Call& call) noexcept {
    thread_local std::string error;
    const PyGILState_STATE state = acquire_gil(PyGILState_Ensure);
    const char* said = nullptr;
    try {
        call();
    } catch (const nb::python_error& raised) {
        // Its `what` has the whole traceback.
        const nb::object text = nb::steal(PyObject_Str(raised.value().ptr()));
        const char* chars = text ? PyUnicode_AsUTF8AndSize(text.ptr(), nullptr) : nullptr;
        PyErr_Clear();
        error = chars != nullptr ? chars : raised.what();
        said = error.c_str();
    } catch (const std::exception& thrown) {
        error = thrown.what();
        said = error.c_str();
    }
    PyGILState_Release(state);
    return said;
}

template <class T>
nb::object view_of(const T* first, std::int64_t count) {
    // PyBUF_WRITE, which the limited API names only from Python 3.11 on.
    constexpr int writable = 0x200;
    static char nothing = 0;
    char* bytes = count > 0 ? reinterpret_cast<char*>(const_cast<T*>(first)) : &nothing;
    return nb::steal(PyMemoryView_FromMemory(bytes, count * Py_ssize_t{sizeof(T)}, writable));
}

const char* open_channels(std::int64_t handle, transom_ending_callback ending, void* viewer,
                          void** opened, std::int32_t* rank, std::int32_t* size) {
    return call_python([&] {
        const nb::object end = nb::cpp_function([ending, viewer] {
            const GilRelease released;
            ending(viewer);
        });
        const nb::object channels = nb::handle(reinterpret_cast<PyObject*>(handle))(end);
        *rank = nb::cast<std::int32_t>(channels.attr("rank"));
        *size = nb::cast<std::int32_t>(channels.attr("size"));
        *opened = new PythonGroup{channels, *size};
    });
}

const char* start_collective(void* opened, transom_collective* call) {
    return call_python([&] {
        const PythonGroup& group = *static_cast<PythonGroup*>(opened);
        const nb::object words = view_of(call->words, call->count);
        nb::object request;
        if (call->kind == TRANSOM_COLLECTIVE_ALL_TO_ALL) {
            const std::int32_t last = group.size - 1;
            request = group.channels.attr("start_exchange")(
                call->channel, words, view_of(call->send_counts, group.size),
                view_of(call->received, call->receive_starts[last] + call->receive_counts[last]),
                view_of(call->receive_counts, group.size));
        } else {
            request = group.channels.attr("start")(call->channel, call->kind, words);
        }
        call->request = reinterpret_cast<std::int64_t>(request.release().ptr());
    });
}

const char* test_collective(void* opened, transom_collective* call, std::int32_t* is_done) {
    return call_python([&] {
        const nb::handle request(reinterpret_cast<PyObject*>(call->request));
        *is_done =
            nb::cast<bool>(static_cast<PythonGroup*>(opened)->channels.attr("test")(request));
        if (*is_done != 0) {
            request.dec_ref();
        }
    });
}

void close_channels(void* opened) {
    call_python([&] {
        const std::unique_ptr<PythonGroup> group(static_cast<PythonGroup*>(opened));
        group->channels.attr("close")();
    });
}

} // namespace

Communicator communicator_of(nb::handle opener) {
    return {reinterpret_cast<std::int64_t>(opener.ptr()), open_channels, start_collective,
            test_collective, close_channels};
}

} // namespace transom::python
