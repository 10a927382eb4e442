#include "compute/os_handle.hpp"

#include <unistd.h>

namespace transom::compute {

OsHandle::~OsHandle() {
    if (native_ != none) {
        ::close(native_);
    }
}

} // namespace transom::compute
