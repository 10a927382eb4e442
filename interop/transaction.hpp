#pragma once

#include "interop/array_state.hpp"
#include "interop/core.hpp"

#include <transom/texels.hpp>

#include <memory>
#include <vector>

namespace transom::interop {

/// An open frame; <transom/frame.hpp> describes it. Ended ones are kept for the next frames, so
/// that a frame allocates nothing. Call it without the bridge's mutex.
class Transaction {
public:
    using ArrayPtr = std::shared_ptr<ArrayState>;

    Transaction();
    static Transaction& begin(const std::shared_ptr<Core>& core, Stream stream, bool trusted,
                              const FrameOptions& options);

    void* write(const ArrayPtr& array);
    Texels<char> write_level(const ArrayPtr& texture, unsigned level);
    const void* previous(const ArrayPtr& array);
    void* update(const ArrayPtr& array);
    void copy(const ArrayPtr& array, const void* source, std::size_t count);
    void copy_strided(const ArrayPtr& array, const void* first, const Strides& strides);
    [[nodiscard]] std::shared_ptr<const void> keep(const void* pointer) const;
    void set_count(const ArrayPtr& array, std::size_t count);
    void resize(const ArrayPtr& array, const Shape& shape);
    void set_camera(const Camera& camera) noexcept { camera_ = camera; }

    /// Throws if the frame cannot be published as it is, and leaves it open.
    void prepare();
    /// These end the frame, whether or not `publish` throws.
    std::uint64_t publish();
    void abandon() noexcept;

    /// With the mutex.
    [[nodiscard]] bool is_on_this_thread() const noexcept { return thread_ == thread_serial(); }

private:
    /// What this frame does with one array.
    struct Touch {
        ArrayPtr array;
        /// As last published. `source` is null for zeros.
        std::shared_ptr<Storage> source;
        std::size_t source_bytes = 0;
        Shape source_shape;
        bool source_is_strided = false;
        /// As this frame will publish it.
        Shape shape;
        std::size_t count = 0;
        bool changes = false;

        std::shared_ptr<Storage> target = nullptr;
        std::size_t target_bytes = 0;
        std::optional<Span> span = std::nullopt;
        bool updates = false;
        bool copied = false;
        std::uint32_t levels_written = 0;
        bool reads_source = false;
        /// What `previous` gives where it cannot give the source: zeros, or a copy.
        std::shared_ptr<Storage> scratch = nullptr;
        const void* previous = nullptr;
    };

    enum class Use { read, change };
    Touch& touch(const ArrayPtr& array, Use use);
    Touch& touch_array(const ArrayPtr& array, Use use, const char* call);
    void* write(Touch& touched);
    static void refuse_strided(const Touch& touch, const char* call);
    void claim_target(Touch& touch, bool in_place);
    void fill_from_source(Touch& touch);
    void check_usable() const;

    // In ordering.cpp.
    void claim(Touch& touch, std::shared_ptr<Storage>& slot, std::size_t bytes, bool in_place);
    void order_read(Touch& touch);
    void order_write(Storage& storage);
    void await_displays(Core::Lock& lock, const Storage& storage);
    void enqueue_event_waits();
    void zero(Storage& storage, std::size_t from, std::size_t to);
    void enqueue_copy(Storage& to, const void* from, std::size_t bytes);
    std::uint64_t end(bool publishes, std::optional<Error>& failure) noexcept;
    void hand_in(Ledger& ledger, Touch& touch, bool publishes, std::uint64_t step);
    void note_use(Resource& resource, std::uint64_t step) const;

    /// Runs what must not be left half done. If it throws, the frame can only be abandoned.
    template <class Calls>
    void all_or_nothing(Calls calls) {
        try {
            core_->guard(calls);
        } catch (const Error& error) {
            spoiled_.emplace(error.what());
            throw;
        }
    }

    /// A display's submission for which the frame waits.
    struct Awaited {
        std::shared_ptr<Progress> progress;
        std::uint64_t read;
    };

    std::shared_ptr<Core> core_;
    Lane* lane_ = nullptr;
    compute::StreamHandle stream_ = nullptr;
    /// The last thread that used the frame.
    std::uint64_t thread_ = 0;
    std::optional<Error> spoiled_;
    std::optional<Camera> camera_;
    std::vector<Touch> touches_;
    std::vector<compute::Event*> events_;
    std::vector<Awaited> awaited_;
};

} // namespace transom::interop
