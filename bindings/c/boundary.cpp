#include "boundary.hpp"

#include <pthread.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <new>
#include <optional>

namespace transom::c {
namespace {

/// Far more than any version will have, so that an uninitialised size is refused.
constexpr std::uint64_t max_struct_size = 4096;
constexpr std::uint64_t max_list_length = std::uint64_t{1} << 28U;

/// Holds each thread's message. A thread_local string would be destroyed before the handlers of
/// `atexit` and of the program's own keys run, and those may still call the library.
std::optional<pthread_key_t> message_key() noexcept {
    static const auto key = []() -> std::optional<pthread_key_t> {
        pthread_key_t made = {};
        return pthread_key_create(&made, std::free) == 0 ? std::optional(made) : std::nullopt;
    }();
    return key;
}

thread_local bool message_was_lost = false;

const char* last_error() noexcept {
    if (message_was_lost) {
        return "the host has no memory left, even for this error's message";
    }
    const auto key = message_key();
    const void* message = key ? pthread_getspecific(*key) : nullptr;
    return message != nullptr ? static_cast<const char*>(message) : "";
}

transom_status set_last_error(transom_status status, const char* function,
                              const char* what) noexcept {
    message_was_lost = true;
    const auto key = message_key();
    char* message = nullptr;
    if (key && asprintf(&message, "%s: %s", function, what) >= 0) {
        void* old = pthread_getspecific(*key);
        message_was_lost = pthread_setspecific(*key, message) != 0;
        std::free(message_was_lost ? message : old);
    }
    return status;
}

std::uint64_t struct_size_of(const void* given) noexcept {
    std::uint64_t size = 0;
    std::memcpy(&size, given, sizeof(size));
    return size;
}

} // namespace

void throw_invalid(const char* what, const std::string& why) {
    throw InvalidArgument(what + (" " + why));
}

void throw_null(const char* what) {
    throw_invalid(what, "is null, and is required");
}

void throw_bad_constant(const char* what, std::int64_t value, std::size_t count) {
    throw_invalid(what, "is " + std::to_string(value) +
                            "; give one of its constants, which run from 0 to " +
                            std::to_string(count - 1));
}

transom_status translate_exception(const char* function) noexcept {
    try {
        throw;
    } catch (const InvalidArgument& error) {
        return set_last_error(TRANSOM_INVALID_ARGUMENT, function, error.what());
    } catch (const Interrupted& error) {
        return set_last_error(TRANSOM_INTERRUPTED, function, error.what());
    } catch (const std::bad_alloc&) {
        return set_last_error(TRANSOM_OUT_OF_HOST_MEMORY, function, "the host has no memory left");
    } catch (const std::exception& error) {
        return set_last_error(TRANSOM_FAILED, function, error.what());
    } catch (...) {
        return set_last_error(TRANSOM_FAILED, function,
                              "an exception of an unknown type was thrown");
    }
}

std::string required_text(const char* given, const char* what) {
    return &non_null(given, what);
}

std::vector<std::string> required_texts(const char* const* first, std::uint64_t count,
                                        const char* what) {
    check_list(first, count, what);
    std::vector<std::string> all(count);
    for (std::size_t index = 0; index < count; ++index) {
        all[index] = required_text(first[index], what);
    }
    return all;
}

std::string text_or_empty(const char* given) {
    return given != nullptr ? given : "";
}

std::array<float, 3> vec3_from(const float* given, const char* what) {
    non_null(given, what);
    return {given[0], given[1], given[2]};
}

void copy_text(const std::string& text, char* buffer, std::uint64_t capacity,
               std::uint64_t* length) {
    if (capacity > 0) {
        std::size_t kept = std::min<std::uint64_t>(text.size(), capacity - 1);
        // Half of a character is no UTF-8, and other languages would refuse the whole text.
        while (kept > 0 && (static_cast<unsigned char>(text[kept]) & 0xC0U) == 0x80U) {
            --kept;
        }
        buffer[text.copy(&non_null(buffer, "text"), kept)] = '\0';
    }
    if (length != nullptr) {
        *length = text.size();
    }
}

void check_list(const void* first, std::uint64_t count, const char* what) {
    if (count > max_list_length) {
        throw_invalid(what,
                      "has a count of " + std::to_string(count) + "; give its number of items");
    }
    if (first == nullptr && count > 0) {
        throw_invalid(what, "is null, and has a count of " + std::to_string(count) +
                                "; give both or neither");
    }
}

std::size_t checked_size(const void* given, const char* what) {
    if (given == nullptr) {
        throw_null(what);
    }
    // Every version's size is a multiple of eight. Any other size could cut a pointer in half.
    const std::uint64_t size = struct_size_of(given);
    if (size == 0 || size % sizeof(size) != 0 || size > max_struct_size) {
        throw_invalid(what, "has a struct_size of " + std::to_string(size) +
                                "; set it to the struct's sizeof");
    }
    return size;
}

void read_sized(const void* given, void* local, std::size_t size, const char* what) {
    const std::size_t caller_size = checked_size(given, what);
    for (std::size_t offset = size; offset < caller_size; ++offset) {
        if (static_cast<const char*>(given)[offset] != 0) {
            throw_invalid(what, "sets a member at byte " + std::to_string(offset) +
                                    ", and Transom " TRANSOM_VERSION " knows only " +
                                    std::to_string(size) +
                                    " bytes of it; leave that zero, or use a newer library");
        }
    }
    std::memcpy(local, given, std::min(size, caller_size));
}

void write_sized(void* given, const void* local, std::size_t size) noexcept {
    const std::uint64_t caller_size = struct_size_of(given);
    std::memset(given, 0, caller_size);
    std::memcpy(given, local, std::min<std::size_t>(size, caller_size));
    std::memcpy(given, &caller_size, sizeof(caller_size));
}

const void* sized_item(const void* first, std::size_t index, const char* what) {
    const std::size_t stride = checked_size(first, what);
    const void* item = static_cast<const char*>(first) + index * stride;
    if (const std::uint64_t size = struct_size_of(item); size != stride) {
        throw_invalid(what, "has a struct_size of " + std::to_string(size) + " in item " +
                                std::to_string(index) + ", and of " + std::to_string(stride) +
                                " in the first; set each to the struct's sizeof");
    }
    return item;
}

} // namespace transom::c

const char* transom_last_error() {
    return transom::c::last_error();
}

const char* transom_version() {
    return TRANSOM_VERSION;
}
