// What the CUDA and HIP queues share.
#pragma once

#include "base/library.hpp"
#include "probe/queue.hpp"

#include <transom/error.hpp>

#include <fmt/format.h>

namespace probe {

/// Calls a vendor's functions by name. They all return an error code, and take integers and
/// pointers.
class VendorApi {
public:
    VendorApi(transom::base::Library::Names names) : library_(open(names)) {}

    /// Returns the function's error code, or -1 if the library lacks the function.
    template <class... Arguments>
    int attempt(const char* name, Arguments... arguments) const noexcept {
        int (*function)(Arguments...) = nullptr;
        return library_.find(name, function) ? function(arguments...) : -1;
    }

    template <class... Arguments>
    void operator()(const char* name, Arguments... arguments) const {
        if (const int result = attempt(name, arguments...); result != 0) {
            throw transom::Error(fmt::format("{} failed with error {}", name, result));
        }
    }

private:
    static transom::base::Library open(transom::base::Library::Names names) {
        std::string failure;
        if (const auto library = transom::base::Library::open_first(names, failure)) {
            return *library;
        }
        throw transom::Error(fmt::format("{} cannot be loaded", *names.begin()));
    }

    transom::base::Library library_;
};

std::unique_ptr<Queue> open_cuda_queue(int ordinal);
std::unique_ptr<Queue> open_hip_queue(int ordinal);

} // namespace probe
