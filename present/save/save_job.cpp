#include "present/save/save_job.hpp"

#include "base/log.hpp"
#include "base/thread.hpp"
#include "present/save/frame_writer.hpp"
#include "present/save/npy_folder.hpp"

namespace transom::present {

SaveJob::SaveJob(std::unique_ptr<interop::HeldFrame> frame, const std::string& folder,
                 std::function<void()> done) {
    const auto save = [this, folder](std::unique_ptr<interop::HeldFrame> held) {
        const auto check_cancelled = [this] {
            if (is_cancelled_) {
                throw Error("the viewer ended before the frame was saved");
            }
        };
        NpyFolder files(folder);
        held->await(check_cancelled);
        write_frame(*held, files, check_cancelled);
        if (held->number() == 0) {
            base::log(LogLevel::warning,
                      "no frame has been published, so \"" + folder + "\" gets no arrays");
        }
        held.reset();
        if (const std::string warning = files.commit(); !warning.empty()) {
            base::log(LogLevel::warning, warning);
        }
    };
    // std::function needs a copyable body, and neither the task nor the frame is copyable.
    const auto task = std::make_shared<std::packaged_task<void()>>(
        [save, frame = std::move(frame)]() mutable { save(std::move(frame)); });
    outcome_ = task->get_future();
    thread_ = base::start_thread("transom-save", [task, done = std::move(done)] {
        (*task)();
        if (done) {
            done();
        }
    });
}

SaveJob::~SaveJob() {
    is_cancelled_ = true;
    thread_.join();
}

bool SaveJob::is_done(std::chrono::milliseconds timeout) const {
    return outcome_.wait_for(timeout) == std::future_status::ready;
}

void SaveJob::finish() {
    try {
        outcome_.get();
    } catch (const std::bad_alloc&) {
        throw Error("the host has no memory to put a strided array in order; publish a contiguous "
                    "one");
    }
}

} // namespace transom::present
