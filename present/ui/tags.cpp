#include "present/ui/tags.hpp"

#include "present/ui/axis_labels.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace transom::present {
namespace {

/// To two digits, but never rounded up to all.
std::string percent_of(double share) {
    return share >= 1 ? "100%" : share >= 0.995 ? "over 99%" : fmt::format("{:.2g}%", 100 * share);
}

/// A count, or a share of the elements once it is too large to take in.
std::string amount_of(std::uint64_t count, std::uint64_t elements) {
    return count >= 100 && elements >= count && count >= elements / 100
               ? percent_of(static_cast<double>(count) / static_cast<double>(elements))
               : std::to_string(count);
}

/// `what` is the count and the kind, as in "3 NaN". `hint` is kept for as long as the index is.
Tag tag_of(Tag::Kind kind, const Tally& tally, const std::string& what, const std::string& layer,
           const std::string& hint = "") {
    const std::string index = fmt::format("[{}]", fmt::join(tally.first, ", ")) +
                              (tally.rank ? fmt::format(" of rank {}", *tally.rank) : "");
    const std::string first =
        tally.first.empty() ? "" : (tally.count > 1 ? ", first at " : " at ") + index;
    const std::string brief = tally.first.empty() ? what : what + " " + index;
    const std::string named = layer.empty() ? what : what + " in " + layer;
    return {
        kind, {named + first + hint, what + first + hint, brief + hint, brief, what}, tally.place};
}

} // namespace

std::vector<Tag> tags_of(const std::string& layer, const Findings& findings, bool is_logarithmic) {
    std::vector<Tag> tags;
    const auto add_counted = [&](Tag::Kind kind, const Tally& tally, const char* what,
                                 const char* hint) {
        if (tally.count > 0) {
            tags.push_back(
                tag_of(kind, tally, fmt::format("{} {}", tally.count, what), layer, hint));
        }
    };
    const auto add_clipped = [&](const Tally& tally, const std::string& what) {
        if (tally.count > 0) {
            tags.push_back(tag_of(Tag::Kind::scale, tally,
                                  amount_of(tally.count, findings.elements) + " " + what, layer));
        }
    };
    add_counted(Tag::Kind::nan, findings.nans, "NaN", "");
    add_counted(Tag::Kind::infinity, findings.positive_infinities, "+inf", "");
    add_counted(Tag::Kind::infinity, findings.negative_infinities, "-inf", "");
    add_counted(Tag::Kind::outside, findings.outside, "outside", "; F shows all");
    add_counted(Tag::Kind::outside, findings.left_out, "left out", "");
    add_clipped(findings.above, "above " + exact_label(findings.ceiling));
    add_clipped(findings.below, is_logarithmic && findings.floor == 0
                                    ? "not positive"
                                    : "below " + exact_label(findings.floor));
    if (findings.share_of_scale) {
        const std::string share = percent_of(*findings.share_of_scale);
        const std::string uses = "uses " + share + " of its scale";
        tags.push_back({Tag::Kind::scale,
                        {layer.empty() ? uses : layer + " " + uses, uses, share + " of scale"}});
    }
    if (findings.thumbnails) {
        const std::vector<Tag> more = tags_of(layer.empty() ? "thumbnails" : layer + " thumbnails",
                                              *findings.thumbnails, false);
        tags.insert(tags.end(), more.begin(), more.end());
    }
    return tags;
}

} // namespace transom::present
