// What the files of the native module, `transom._core`, share. The module is the thin half of the
// Python package: it takes plain values, which the package's Python code has prepared and checked.
#pragma once

#include "handle.hpp"
#include "option_reader.hpp"

#include <transom/transom.hpp>

#include <nanobind/stl/tuple.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace transom::python {

/// The file system's bytes for a str, bytes or os.PathLike, as os.fsencode gives them. A NUL is
/// left for the library to refuse. It needs the GIL.
inline std::string path_from(nb::handle path) {
    const nb::object bytes = nb::module_::import_("os").attr("fsencode")(path);
    const auto encoded = nb::borrow<nb::bytes>(bytes);
    return {encoded.c_str(), encoded.size()};
}

/// A message of the library's, which may quote a path that is not UTF-8. Such bytes become "\xe9",
/// so that it can be printed. It needs the GIL.
inline nb::object text_from(std::string_view message) {
    return nb::steal(PyUnicode_DecodeUTF8(message.data(), static_cast<Py_ssize_t>(message.size()),
                                          "backslashreplace"));
}

/// A Backend's number, and the stream's handle.
using StreamTuple = std::pair<int, std::uintptr_t>;
inline Stream stream_from(StreamTuple stream) {
    return {static_cast<Backend>(stream.first), reinterpret_cast<void*>(stream.second)};
}

/// What the keywords of `Viewer(...)` set. One dictionary holds them all.
struct OpenOptions {
    BridgeOptions bridge;
    ViewerOptions viewer;
};

// The option tables that several files use. See option_reader.hpp.
OpenOptions open_options_from(OptionReader& read);
RecordOptions record_options_from(OptionReader& read);
CameraOptions camera_options_from(OptionReader& read);
PanelOptions panel_options_from(OptionReader& read);
Camera camera_from(OptionReader& read);
Layout layout_from(OptionReader& read);
ShaderSource source_from(OptionReader& read);
Parameter parameter_from(OptionReader& read);
Shader shader_from(OptionReader& read);

/// From what `opener_of` in _ranks.py gives, which must live until the viewer has been made.
Communicator communicator_of(nb::handle opener);

/// A shader parameter's value, from a bool or a list of numbers.
Value value_from(nb::handle value);

void bind_bridge(nb::module_& module);
void bind_dlpack(nb::module_& module);
void bind_layers(nb::module_& module);
void bind_log(nb::module_& module);
void bind_viewer(nb::module_& module);
void bind_channel(nb::module_& module);

} // namespace transom::python
