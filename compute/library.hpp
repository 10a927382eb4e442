#pragma once

#include <initializer_list>
#include <optional>
#include <string>

namespace transom::compute {

/// A vendor's shared library. It is never unloaded, since drivers leave threads behind.
class Library {
public:
    /// The first of `names` that the process has already, else the first that loads.
    /// If none does, `failure` gets the loader's reason.
    static std::optional<Library> open(std::initializer_list<const char*> names,
                                       std::string& failure);

    /// Sets `function`, to null if the library lacks it.
    template <class Function>
    bool find(const char* name, Function*& function) const {
        function = reinterpret_cast<Function*>(symbol(name));
        return function != nullptr;
    }

private:
    explicit Library(void* handle) : handle_(handle) {}
    [[nodiscard]] void* symbol(const char* name) const;

    void* handle_;
};

} // namespace transom::compute
