// What every public header needs.
#pragma once

#define TRANSOM_API __attribute__((visibility("default")))

namespace transom::detail {

/// The library's way into the public handles. Nothing in this namespace is for users.
struct Access;

} // namespace transom::detail
