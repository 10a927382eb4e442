// Libraries that are loaded when they are first needed, so that a server can do without them.
#pragma once

#include <transom/error.hpp>

#include <fmt/format.h>

#include <dlfcn.h>

#include <string>

// For a list of functions' names: a member of each one's type, and then setting it in `loaded` from
// `library`.
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define TRANSOM_DECLARE_FUNCTION(name) decltype(&::name) name = nullptr;
#define TRANSOM_LOAD_FUNCTION(name) library.require(#name, loaded.name);

namespace transom::present {

/// It is never unloaded. Its errors end with "install " and the package.
class LoadedLibrary {
public:
    LoadedLibrary(const std::string& file, const char* package)
        : handle_(dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL)), package_(package) {
        if (handle_ == nullptr) {
            throw failure();
        }
    }

    /// Sets `function`, to null if the library lacks it.
    template <class Function>
    bool find(const char* name, Function*& function) const noexcept {
        function = reinterpret_cast<Function*>(dlsym(handle_, name));
        return function != nullptr;
    }

    template <class Function>
    void require(const char* name, Function*& function) const {
        if (!find(name, function)) {
            throw failure();
        }
    }

private:
    [[nodiscard]] Error failure() const {
        return Error{
            fmt::format("a library cannot be loaded ({}); install {}", dlerror(), package_)};
    }

    void* handle_;
    const char* package_;
};

} // namespace transom::present
