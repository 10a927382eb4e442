#include <transom/bridge.hpp>

#include <array>

namespace transom {
namespace {

template <class Enum, class... Names>
const char* name_of(Enum value, Names... names) {
    const std::array<const char*, sizeof...(Names)> all = {names...};
    const auto index = static_cast<std::size_t>(value);
    return index < all.size() ? all[index] : "unknown";
}

} // namespace

const char* to_string(Backend backend) noexcept {
    return name_of(backend, "host", "cuda", "hip");
}

const char* to_string(Pacing pacing) noexcept {
    return name_of(pacing, "latest", "lockstep");
}

const char* to_string(Transport transport) noexcept {
    return name_of(transport, "shared", "relayed", "staged", "none");
}

const char* to_string(Scalar scalar) noexcept {
    return name_of(scalar, "struct", "u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64", "f16",
                   "f32", "f64", "bf16");
}

} // namespace transom
