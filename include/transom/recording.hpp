#pragma once

#include <transom/api.hpp>

#include <memory>

namespace transom {

struct RecordOptions {
    /// Zero: the viewer's. With one side given, the other keeps the viewer's aspect.
    int width = 0;
    int height = 0;
    /// A GIF plays at 50 at most.
    double fps = 60;
    /// Of an MP4, from 0 to 100.
    int quality = 80;
};

/// A video, or numbered PNGs, in the making. Use it from one thread at a time.
class TRANSOM_API Recording {
public:
    Recording(Recording&& other) noexcept;
    Recording& operator=(Recording&& other) noexcept;
    /// Finishes, and logs an error that nobody has been told of.
    ~Recording();

    /// Appends the last published frame, and never drops one. It waits until that is drawn, and for
    /// the encoder only once three frames are queued. Throws if an earlier one was not written.
    void add_frame();

    /// Writes what is queued and closes the file. Throws on failure.
    void finish();

private:
    friend class Viewer;
    struct State;
    explicit Recording(std::unique_ptr<State> state) noexcept;

    std::unique_ptr<State> state_;
};

} // namespace transom
