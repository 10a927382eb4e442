#include "present/save/save_button.hpp"

#include "base/log.hpp"
#include "base/unused_name.hpp"

namespace transom::present {

// The wait is limited, so that a save which cannot finish does not keep the program from exiting.
SaveButton::~SaveButton() {
    if (job_ && job_->is_done(std::chrono::minutes(1))) {
        conclude();
    } else if (job_) {
        base::log(LogLevel::error, "the viewer ended before " + folder_ + " was saved");
    }
}

void SaveButton::press() {
    if (job_) {
        return;
    }
    try {
        using interop::HeldFrame;
        folder_ = base::unused_name("");
        job_.emplace(std::make_unique<HeldFrame>(subscription_, HeldFrame::Which::shown), folder_,
                     changed_);
        status_ = "Saving " + folder_;
    } catch (const Error& error) {
        status_ = error.what();
    }
    changed_();
}

void SaveButton::poll() {
    if (job_ && job_->is_done()) {
        conclude();
    }
}

void SaveButton::conclude() noexcept {
    try {
        job_->finish();
        status_ = "Saved " + folder_;
        base::log(LogLevel::info, status_);
    } catch (const std::exception& error) {
        status_ = error.what();
        base::log(LogLevel::error, status_);
    }
    job_.reset();
}

} // namespace transom::present
