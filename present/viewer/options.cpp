#include "present/viewer/options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>

namespace transom::present {
namespace {

constexpr std::size_t longest_title = 4096;
constexpr std::size_t longest_label = 256;
constexpr std::uint32_t longest_side = 16384;
constexpr double default_budget = 0.1;
constexpr const char* budget_remedy =
    "give the share of the device that watching may take, from 0.001 to 1, such as 0.1 for a tenth";

bool is_budget(double share) {
    return share >= 0.001 && share <= 1;
}

double budget_from_environment() {
    const char* variable = std::getenv("TRANSOM_BUDGET");
    const std::string_view text = variable != nullptr ? variable : "";
    double budget = default_budget;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), budget);
    if (!text.empty() && (error != std::errc{} || end != text.end() || !is_budget(budget))) {
        throw Error(fmt::format("TRANSOM_BUDGET is \"{}\"; {}", text, budget_remedy));
    }
    return budget;
}

} // namespace

ViewerOptions checked_options(ViewerOptions options) {
    if (options.max_fps != 0 && !(options.max_fps >= 0.001)) {
        throw Error(fmt::format("max_fps is {}; give a rate of at least 0.001, or 0 for no limit",
                                options.max_fps));
    }
    if (options.title.size() > longest_title) {
        throw Error(fmt::format("the title has {} bytes; shorten it to {}", options.title.size(),
                                longest_title));
    }
    if (const auto [red, green, blue] = options.background; !std::ranges::all_of(
            options.background, [](float level) { return level >= 0 && level <= 1; })) {
        throw Error(
            fmt::format("the background is ({}, {}, {}); give red, green and blue from 0 to 1", red,
                        green, blue));
    }
    if (options.axes && !options.ui) {
        throw Error("axes are drawn only with ui, which is off; turn that on, or the axes off");
    }
    for (const std::string& label : options.axis_labels) {
        if (label.size() > longest_label) {
            throw Error(fmt::format("an axis label has {} bytes; shorten it to {}", label.size(),
                                    longest_label));
        }
    }
    if (!options.budget) {
        options.budget = budget_from_environment();
    } else if (!is_budget(*options.budget)) {
        throw Error(fmt::format("budget is {}; {}", *options.budget, budget_remedy));
    }
    return options;
}

bool is_dark(const std::array<float, 3>& background) noexcept {
    return std::ranges::max(background) <= 0.15F;
}

VkExtent2D checked_size(const char* whose, double width, double height,
                        const interop::Subscription& subscription) {
    const std::uint32_t limit =
        subscription.is_off()
            ? longest_side
            : std::min(subscription.gpu().limits().maxImageDimension2D, longest_side);
    if (std::min(width, height) < 1 || std::max(width, height) > limit) {
        throw Error(fmt::format("the {}'s size is {:.0f} x {:.0f}; each side must be from 1 to {}",
                                whose, width, height, limit));
    }
    return {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
}

} // namespace transom::present
