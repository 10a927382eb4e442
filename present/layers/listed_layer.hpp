#pragma once

#include "present/layers/layer_instance.hpp"

namespace transom::present {

/// What the user has set in the control panel. It outlasts the program's changes to the layer.
struct Choices {
    Style style = {};
    std::optional<bool> is_visible = std::nullopt;

    bool operator==(const Choices&) const = default;
};

/// A layer as its viewer's list had it at one moment.
struct ListedLayer {
    std::uint64_t id;
    std::shared_ptr<const LayerInstance> instance;
    /// What is drawn: the instance's spec in the style `applied`, or as it is if that was refused.
    std::shared_ptr<const LayerSpec> spec = nullptr;
    Style applied = {};
    std::string refusal = {};
    /// Whether an earlier layer of its group decides its colours.
    bool follows_group = false;
    /// What the program has set.
    bool is_wanted = true;
    Choices choices = {};

    [[nodiscard]] bool is_visible() const noexcept {
        return choices.is_visible.value_or(is_wanted);
    }
};

/// From back to front.
using Layers = std::vector<ListedLayer>;

/// Brings each `spec` up to date with the user's choices and the layer's group. A null one is made.
void apply_styles(Layers& layers);

ViewUsage view_usage_of(const Layers& layers);

/// One colour bar, and the visible layers that it explains.
struct BarPlace {
    std::vector<std::size_t> layers;
    /// Unset if they are in several.
    std::optional<int> panel;
    /// As `LayerSpec::Bar` has it.
    std::optional<Legend> fixed;
};

std::vector<BarPlace> bars_of(const Layers& layers);
/// Widens the ends in each report to those of its layer's whole group, as the device has done.
void merge_groups(const Layers& layers, std::vector<Report>& reports);

} // namespace transom::present
