#include "native.hpp"

NB_MODULE(_core,
          module) { // NOLINT(performance-unnecessary-value-param,readability-identifier-naming)
    using namespace transom::python;
    // A framework's tensor may hold shared memory until the process ends, which is no leak.
    nb::set_leak_warnings(false);
    const nb::exception<transom::Error> error(module, "Error", PyExc_RuntimeError);
    error.attr("__module__") = "transom";
    error.attr("__doc__") = "What failed, the value at fault, and what to do.";
    // The newest translator is tried first. nanobind's own fails on a message that is not UTF-8.
    nb::register_exception_translator(
        [](const std::exception_ptr& thrown, void* type) {
            try {
                std::rethrow_exception(thrown);
            } catch (const transom::Error& failure) {
                if (const nb::object text = text_from(failure.what()); text.is_valid()) {
                    PyErr_SetObject(static_cast<PyObject*>(type), text.ptr());
                }
            }
        },
        error.ptr());
    bind_bridge(module);
    bind_dlpack(module);
    bind_layers(module);
    bind_log(module);
    bind_viewer(module);
    bind_channel(module);
}
