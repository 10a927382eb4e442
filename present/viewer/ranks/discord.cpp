#include "present/viewer/ranks/discord.hpp"

#include <fmt/format.h>

namespace transom::present {
namespace {

/// By `RankCall`.
constexpr const char* call_names[] = {"wants_frame or begin_frame",
                                      "a pause",
                                      "wait",
                                      "a picture under lockstep",
                                      "capture, screenshot or add_frame",
                                      "record",
                                      "screenshot or add_frame",
                                      "close"};

/// Those that a rank is likely to take from its own data.
std::string describe_options(const Style& style) {
    const Range ends = style.ends.value_or(Range());
    return (ends.min ? fmt::format(" from {}", *ends.min) : "") +
           (ends.max ? fmt::format(" up to {}", *ends.max) : "") +
           (style.level ? fmt::format(" at the level {}", *style.level) : "");
}

std::string describe_layers(const Layers& layers) {
    constexpr std::size_t most_named = 8;
    std::string text = layers.empty() ? "none" : "";
    for (std::size_t index = 0; index < std::min(layers.size(), most_named); ++index) {
        const LayerSpec& spec = *layers[index].instance->spec();
        const std::string types = spec.types();
        text += fmt::format("{}{} \"{}\"{}{}{}", index > 0 ? ", " : "", spec.kind, spec.name,
                            types.empty() ? "" : " of ", types, describe_options(spec.style()));
    }
    return layers.size() > most_named
               ? fmt::format("{} and {} more", text, layers.size() - most_named)
               : text;
}

} // namespace

std::optional<Discord> discord_in(const StepMessage& verdict, int rank, const Layers& layers) {
    if (const std::optional<int> odd = rank_of_word(verdict.failed_rank)) {
        return Discord{
            Error(fmt::format("the viewer of rank {} has failed; its log says why", *odd)), *odd};
    }
    if (verdict.ends != 0) {
        return std::nullopt;
    }
    if (const std::optional<int> odd = verdict.call.odd_rank()) {
        const auto [roots, theirs] = verdict.call.values();
        return Discord{
            Error(fmt::format("rank {} was in {} while rank 0 was in {}; make the "
                              "viewer's collective calls on every rank, in the same order",
                              *odd, call_names[theirs], call_names[roots])),
            *odd};
    }
    if (const std::optional<int> odd = verdict.layers.odd_rank()) {
        return Discord{
            Error(fmt::format(
                "rank {} has other layers than rank 0; add the same ones on every "
                "rank, with the same names, types and options, even where a rank "
                "has no data. A range that is left out is fitted to all ranks. Rank {} has: {}",
                *odd, rank, describe_layers(layers))),
            *odd};
    }
    const int odd = verdict.frames.odd_rank().value_or(0);
    const auto [roots, theirs] = verdict.frames.values();
    return Discord{Error(fmt::format("rank {} had published {} frames when rank 0 had {}; publish "
                                     "each frame on every rank, even one that has no data",
                                     odd, theirs, roots)),
                   odd};
}

} // namespace transom::present
