#pragma once

#include "interop/api/held_frame.hpp"
#include "present/save/file_sink.hpp"

namespace transom::present {

/// Writes each array of a frame as a ".npy" file. The frame must have been awaited. It works in
/// chunks of a few megabytes, and calls `check_cancelled` between them, which throws to stop it.
/// Call it on one of the library's threads, as `HeldFrame::read` requires.
void write_frame(interop::HeldFrame& frame, FileSink& sink,
                 const interop::HeldFrame::KeepWaiting& check_cancelled);

} // namespace transom::present
