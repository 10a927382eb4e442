// Shared libraries that are loaded at run time, so that a machine can do without those that its
// programs do not use: the vendors' runtimes, the Vulkan loader, GLFW, Xlib, libjpeg and libpng.
//
// All of it is inline, because dlopen searches the RUNPATH and expands the $ORIGIN of whichever
// binary calls it. That is how libtransom finds the copies that a wheel carries beside it.
#pragma once

#include <transom/error.hpp>

#include <fmt/format.h>

#include <dlfcn.h>

#include <initializer_list>
#include <optional>
#include <string>

// For a list of functions' names. The first declares a pointer to each, as a struct's member. The
// second sets that member of `loaded` from `library`. The third lists the functions' own addresses,
// to fill the struct where the library is linked in.
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define TRANSOM_DECLARE_FUNCTION(name) decltype(&::name) name = nullptr;
#define TRANSOM_LOAD_FUNCTION(name) library.require(#name, loaded.name);
#define TRANSOM_LINK_FUNCTION(name) &::name,

namespace transom::base {

/// A loaded library. It stays loaded when this handle goes, since drivers leave threads behind.
/// Its symbols are not made visible to other libraries. Thread-safe.
class Library {
public:
    /// When a library's own imports are resolved. With `now`, a broken library fails to load, where
    /// it would end the process at some later call. Vendors' runtimes and tools are loaded `lazy`,
    /// as programs that link them are, since they can import functions that are never called.
    enum class Binding { now = RTLD_NOW, lazy = RTLD_LAZY };

    using Names = std::initializer_list<const char*>;

    /// The first of `names` that the process has loaded already. It never loads one, but a miss
    /// searches the file system, so do not call it for every frame.
    static std::optional<Library> find_loaded(Names names) noexcept {
        for (const char* name : names) {
            if (void* handle = dlopen(name, RTLD_LAZY | RTLD_LOCAL | RTLD_NOLOAD)) {
                return Library(handle);
            }
        }
        return std::nullopt;
    }

    /// Loads a library that may be absent. If it cannot, `failure` gets the dynamic linker's
    /// reason.
    static std::optional<Library> open(const char* name, std::string& failure,
                                       Binding binding = Binding::now) {
        if (void* handle = dlopen(name, static_cast<int>(binding) | RTLD_LOCAL)) {
            return Library(handle);
        }
        failure = dlerror();
        return std::nullopt;
    }

    /// For a vendor's runtime: the first of `names` that the process has already, since the user's
    /// streams belong to that one, and else the first that loads.
    static std::optional<Library> open_first(Names names, std::string& failure) {
        if (const auto loaded = find_loaded(names)) {
            return loaded;
        }
        failure = fmt::format("{} was not found", *(names.end() - 1));
        for (const char* name : names) {
            std::string reason;
            if (const auto library = open(name, reason, Binding::lazy)) {
                return library;
            }
            // That a library is there but broken says more than that another is absent.
            if (!reason.starts_with(fmt::format("{}: cannot open shared object file", name))) {
                failure = reason;
            }
        }
        return std::nullopt;
    }

    /// Loads a library that is needed, or throws. This error and those of `require` end with
    /// "install " and `package`, which must outlive the result.
    static Library load(const char* name, const char* package) {
        const Library library(dlopen(name, RTLD_NOW | RTLD_LOCAL), package);
        if (library.handle_ == nullptr) {
            throw library.last_error();
        }
        return library;
    }

    /// Sets `function`, to null if the library lacks it.
    template <class Function>
    bool find(const char* name, Function*& function) const noexcept {
        function = reinterpret_cast<Function*>(dlsym(handle_, name));
        return function != nullptr;
    }

    /// Sets `function`, or throws.
    template <class Function>
    void require(const char* name, Function*& function) const {
        if (!find(name, function)) {
            throw last_error();
        }
    }

    /// For a library that has turned out unfit before any call to it. This handle is then invalid.
    void unload() const noexcept { dlclose(handle_); }

private:
    explicit Library(void* handle, const char* package = "a newer version of it") noexcept
        : handle_(handle), package_(package) {}

    [[nodiscard]] Error last_error() const {
        return Error{
            fmt::format("a library cannot be loaded ({}); install {}", dlerror(), package_)};
    }

    void* handle_;
    const char* package_;
};

} // namespace transom::base
