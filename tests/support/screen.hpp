// A display for tests: it leases frames as a Viewer does, and reads their bytes back.
#pragma once

#include "interop/api/subscription.hpp"
#include "probe/device.hpp"

#include <atomic>
#include <functional>
#include <string>
#include <thread>
#include <vector>

namespace support {

using Words = std::vector<std::uint32_t>;

struct Shot {
    struct Item {
        transom::vulkan::Leased leased;
        /// The live elements; a texture's levels, packed one after another. Zeros if unwritten.
        Words words;
    };

    std::uint64_t frame = 0;
    std::vector<Item> items;

    [[nodiscard]] bool is_busy() const;
    /// The value of every word of that array, or -1 if they differ.
    [[nodiscard]] std::int64_t uniform(std::size_t index = 0) const;
};

/// Copies what a lease gives into host memory, in one submission.
class Reader {
public:
    explicit Reader(const probe::Context& context) : context_(context), commands_(context) {}

    void submit(transom::vulkan::Lease lease, const std::vector<transom::AnyArray>& arrays);
    Shot finish();

private:
    probe::Context context_;
    probe::Buffer room_;
    Shot shot_;
    probe::Commands commands_;
};

class Screen {
public:
    Screen(const transom::Bridge& bridge, std::vector<transom::AnyArray> arrays);
    Screen(const Screen&) = delete;
    Screen& operator=(const Screen&) = delete;
    ~Screen();

    transom::interop::Subscription& subscription() { return subscription_; }

    /// Whatever there is now.
    Shot read() { return read(subscription_.acquire()); }
    Shot read(transom::vulkan::Lease lease);
    /// That frame or a later one, with no array busy. Throws if none comes.
    Shot show(std::uint64_t frame);

    /// Reads each new frame on a thread, and passes it on unless it is busy, until `stop`.
    void start(std::function<void(const Shot&)> look);
    /// Returns the error that ended the thread, if one did.
    std::string stop();
    [[nodiscard]] std::uint64_t last_seen() const { return last_seen_; }
    [[nodiscard]] bool has_failed() const { return failed_; }

private:
    transom::interop::Subscription subscription_;
    std::vector<transom::AnyArray> arrays_;
    Reader reader_;
    std::atomic<bool> stopping_ = false;
    std::atomic<bool> failed_ = false;
    std::atomic<std::uint64_t> last_seen_ = 0;
    std::string error_;
    std::thread thread_;
};

} // namespace support
