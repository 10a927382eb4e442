#pragma once

#include "present/save/save_job.hpp"

#include <optional>

namespace transom::present {

/// The control panel's Save button. It saves the frame on the screen to a new subfolder of the
/// working folder. Only the destructor blocks, until a save in progress ends.
class SaveButton {
public:
    /// `changed` is called, on any thread, when a save starts or ends. Call `poll` after it.
    SaveButton(interop::Subscription& subscription, std::function<void()> changed)
        : subscription_(subscription), changed_(std::move(changed)) {}
    SaveButton(const SaveButton&) = delete;
    SaveButton& operator=(const SaveButton&) = delete;
    ~SaveButton();

    void press();
    /// In place of a press that cannot be carried out.
    void refuse(std::string why) {
        status_ = std::move(why);
        changed_();
    }
    void poll();
    [[nodiscard]] bool is_saving() const noexcept { return job_.has_value(); }
    /// A line for the control panel: the save in progress, or how the last one ended.
    [[nodiscard]] const std::string& status() const noexcept { return status_; }

private:
    void conclude() noexcept;

    interop::Subscription& subscription_;
    const std::function<void()> changed_;
    std::string folder_;
    std::string status_;
    std::optional<SaveJob> job_;
};

} // namespace transom::present
