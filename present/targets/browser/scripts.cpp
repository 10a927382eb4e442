#include "present/targets/browser/scripts.hpp"

#include "present/camera/input.hpp"

#include <text/cell_js.hpp>
#include <text/client_js.hpp>
#include <text/page_html.hpp>

namespace transom::present {
namespace {

constexpr std::string_view close_button =
    R"(<button id="end" title="Closes the viewer, as closing its window would">Close viewer</button>)";

std::string filled(std::string text, std::string_view mark, std::string_view with) {
    return text.replace(text.find(mark), mark.size(), with);
}

std::string client_script() {
    std::string keys;
    for (const std::string_view key : key_names) {
        keys.append(key).append(" ");
    }
    return filled(std::string(text::client_js), "@KEYS@", keys);
}

} // namespace

std::string page_html(bool has_close_button) {
    return filled(filled(std::string(text::page_html), "@CLIENT@", client_script()), "@END@",
                  has_close_button ? close_button : "");
}

std::string cell_module() {
    return client_script().append(text::cell_js);
}

} // namespace transom::present
