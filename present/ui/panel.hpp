#pragma once

#include "present/layers/placed.hpp"

namespace transom::present {

/// The widgets of the layers' parameters, and their shaders' errors, as they were when it was made.
class Panel {
public:
    explicit Panel(const Layers& layers);

    [[nodiscard]] bool is_empty() const noexcept { return sections_.empty() && errors_.empty(); }

    /// Inside an ImGui frame. A widget that is turned sets its parameter.
    void show();
    /// Whether a constant was turned, for which the reloader has to build a pipeline.
    [[nodiscard]] bool needs_building() const noexcept { return needs_building_; }

private:
    struct Section {
        Program* program;
        std::vector<Program::Widget> widgets;
    };

    void show_section(Section& section);
    void show_errors() const;

    std::vector<Section> sections_;
    std::vector<std::string> errors_;
    bool needs_building_ = false;
};

} // namespace transom::present
