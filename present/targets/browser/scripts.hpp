// The code that runs in a browser, which is built into the library.
#pragma once

#include <string>

namespace transom::present {

std::string page_html(bool has_close_button);
/// The module of an anywidget.
std::string cell_module();

} // namespace transom::present
