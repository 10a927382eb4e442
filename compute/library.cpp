#include "compute/library.hpp"

#include <dlfcn.h>

#include <string_view>

namespace transom::compute {

std::optional<Library> Library::open(std::initializer_list<const char*> names,
                                     std::string& failure) {
    // A user's stream belongs to the runtime that is already here, whatever else is installed.
    for (const char* name : names) {
        if (void* handle = dlopen(name, RTLD_LAZY | RTLD_LOCAL | RTLD_NOLOAD)) {
            return Library(handle);
        }
    }
    failure.clear();
    for (const char* name : names) {
        if (void* handle = dlopen(name, RTLD_LAZY | RTLD_LOCAL)) {
            return Library(handle);
        }
        // That a library is there but broken says more than that another is absent.
        const char* reason = dlerror();
        const std::string absent = std::string(name) + ": cannot open shared object file";
        if (reason != nullptr && !std::string_view(reason).starts_with(absent)) {
            failure = reason;
        }
    }
    if (failure.empty()) {
        failure = std::string(*(names.end() - 1)) + " was not found";
    }
    return std::nullopt;
}

void* Library::symbol(const char* name) const {
    return dlsym(handle_, name);
}

} // namespace transom::compute
