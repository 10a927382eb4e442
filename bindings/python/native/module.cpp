#include "native.hpp"

NB_MODULE(_core,
          module) { // NOLINT(performance-unnecessary-value-param,readability-identifier-naming)
    using namespace transom::python;
    // A tensor may hold shared memory until the process ends.
    nb::set_leak_warnings(false);
    const nb::exception<transom::Error> error(module, "Error", PyExc_RuntimeError);
    error.attr("__module__") = "transom";
    error.attr("__doc__") = "What failed, the value at fault, and what to do.";
    bind_bridge(module);
    bind_dlpack(module);
    bind_viewer(module);
}
