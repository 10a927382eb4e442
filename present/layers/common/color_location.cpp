#include "present/layers/common/color_location.hpp"

#include "base/wording.hpp"
#include "interop/api/view_wording.hpp"
#include "present/layers/common/attribute.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <numeric>

namespace transom::present {
namespace {

/// 2 if the colours have the site's own shape or are a plain list for it, 1 if only their number of
/// scalars fits, and otherwise 0.
int fit_of(const View& colors, const ColorSite& site) {
    const Shape whole = colors.shape();
    std::vector<std::size_t> shape(whole.begin(), whole.end());
    const bool is_scalar_fit = !colors.component_axis() && whole.size() == site.count();
    if (is_scalar_fit && (shape == site.shape || shape.size() == 1)) {
        return 2;
    }
    if (colors.component_axis() || Attribute::ends_in_vectors(colors)) {
        const std::size_t channels = colors.component_axis() == 0 ? shape.front() : shape.back();
        if (whole.size() == channels * site.count()) {
            return 2;
        }
    }
    return is_scalar_fit ? 1 : 0;
}

} // namespace

std::size_t ColorSite::count() const noexcept {
    return std::reduce(shape.begin(), shape.end(), std::size_t{1}, std::multiplies());
}

const ColorSite& locate_colors(const LayerSpec& layer, const View& colors, Location named,
                               const std::vector<ColorSite>& sites, const char* option,
                               const char* choice) {
    const auto list = [](const std::vector<const ColorSite*>& some, const auto& word) {
        std::vector<std::string> words(some.size());
        std::ranges::transform(some, words.begin(), word);
        return fmt::format("{}", fmt::join(words, " or "));
    };
    const auto as_choice = [](const ColorSite* site) {
        return fmt::format(fmt::runtime(base::worded("Location::{}", "\"{}\"")), site->name);
    };
    const auto as_count = [](const ColorSite* site) {
        return fmt::format("the {} {}", site->count(), site->name);
    };
    std::vector<const ColorSite*> all;
    for (const ColorSite& site : sites) {
        if (site.location == named) {
            return colors ? site : sites[0];
        }
        all.push_back(&site);
    }
    if (named != Location::automatic) {
        throw layer.error(fmt::format("its {} names what it does not have; give {}", choice,
                                      list(all, as_choice)));
    }
    if (!colors || colors.element().scalar == Scalar::none) {
        return sites[0];
    }
    std::vector<const ColorSite*> fitting;
    for (int fit = 2; fit > 0 && fitting.empty(); --fit) {
        std::ranges::copy_if(all, std::back_inserter(fitting),
                             [&](const ColorSite* site) { return fit_of(colors, *site) == fit; });
    }
    const std::string found = interop::worded(colors, colors.array().shape());
    if (fitting.empty()) {
        throw layer.error(fmt::format(
            "`{}` is {}; it must have a scalar, or an RGB or RGBA colour, for each of {}", option,
            found, list(all, as_count)));
    }
    if (fitting.size() > 1) {
        throw layer.error(fmt::format("`{}` is {}, which could be for {}; set {} to {}", option,
                                      found, list(fitting, as_count), choice,
                                      list(fitting, as_choice)));
    }
    return *fitting[0];
}

} // namespace transom::present
