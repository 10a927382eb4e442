// What is drawn over the layers and takes no input, also in screenshots and recordings.
#pragma once

#include "present/layers/placed.hpp"
#include "present/ui/controls.hpp"

namespace transom::present {

/// The colour bars, counts of NaNs, panels' titles, plots and errors, as they were when it was
/// made.
class Legends {
public:
    /// `reports` has one for each layer.
    Legends(const Layers& layers, std::vector<Report> reports, std::size_t panels,
            std::vector<Curve> curves);

    [[nodiscard]] bool is_empty() const noexcept;
    /// Inside an ImGui frame.
    void show() const;

private:
    struct Entry {
        std::string name;
        std::size_t panel;
        Report report;
    };

    void show_panel(std::size_t panel) const;
    void show_errors() const;

    std::vector<Entry> entries_;
    std::size_t panels_;
    std::vector<Curve> curves_;
    std::vector<std::string> errors_;
};

/// Inside an ImGui frame: the plots, from the bottom left corner on.
void show_curves(const std::vector<Curve>& curves);

/// About five round values in a range, each with its label and its place from 0 to 1.
std::vector<std::pair<double, std::string>> ticks_of(double low, double high, bool is_logarithmic);

} // namespace transom::present
