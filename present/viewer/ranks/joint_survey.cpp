#include "present/viewer/ranks/joint_survey.hpp"

#include "present/viewer/ranks/joint_seams.hpp"

#include <fmt/format.h>
#include <glm/common.hpp>

#include <numeric>

namespace transom::present {
namespace {

constexpr std::array all_tallies = {&Findings::nans,
                                    &Findings::positive_infinities,
                                    &Findings::negative_infinities,
                                    &Findings::below,
                                    &Findings::above,
                                    &Findings::outside,
                                    &Findings::left_out};

constexpr double up_step = 0x1p-32;

/// Its low corner is negated, so that the maxima are the box round all.
struct BoxWords {
    BoxWords() = default;
    explicit BoxWords(const std::optional<Bounds>& box) {
        for (int axis = 0; box && axis < 3; ++axis) {
            const auto [low, high] = std::minmax({box->low[axis], box->high[axis]});
            words.begin()[axis] = word_of_number(-low);
            words.begin()[3 + axis] = word_of_number(high);
        }
    }

    [[nodiscard]] std::optional<Bounds> box() const {
        const auto corner = [&](std::size_t first) {
            return glm::dvec3(number_of_word(words[first]), number_of_word(words[first + 1]),
                              number_of_word(words[first + 2]));
        };
        return words[0] != no_word ? std::optional(Bounds{-corner(0), corner(3)}) : std::nullopt;
    }

    std::array<Word, 6> words = {no_word, no_word, no_word, no_word, no_word, no_word};
};

struct FindingsMaxima {
    Word negated_min = no_word;
    Word max = no_word;
    std::array<Word, all_tallies.size()> first_ranks = {};
};

struct FindingsSums {
    Word elements = 0;
    std::array<Word, all_tallies.size()> counts = {};
};

/// The second findings are those of any thumbnails.
struct LayerMaxima {
    Agreement signature = {};
    Word has_met_alpha = 0;
    Word can_crack = 0;
    BoxWords box = {};
    BoxWords shifts = {};
    BoxWords shifted_box = {};
    std::array<Word, 5> extremes = {no_word, no_word, no_word, no_word, no_word};
    std::array<Word, 4> own = {no_word, no_word, no_word, no_word};
    std::array<FindingsMaxima, 2> findings = {};
};

struct LayerSums {
    Word parts = 0;
    Word elements = 0;
    Rarity rarity = {};
    /// In units of `up_step`.
    glm::i64vec3 up = {};
    std::array<FindingsSums, 2> findings = {};
};

struct FirstWords {
    Word axes = no_word;
    std::array<Word, 8> index = {no_word, no_word, no_word, no_word,
                                 no_word, no_word, no_word, no_word};
    BoxWords place = {};
};

void put_findings(const Findings& own, int rank, FindingsMaxima& maxima, FindingsSums& sums) {
    if (!std::isnan(own.min)) {
        maxima.negated_min = word_of_number(-own.min);
        maxima.max = word_of_number(own.max);
    }
    sums.elements = static_cast<Word>(own.elements);
    for (std::size_t kind = 0; kind < all_tallies.size(); ++kind) {
        sums.counts[kind] = static_cast<Word>((own.*all_tallies[kind]).count);
        maxima.first_ranks[kind] = word_of_rank(rank, sums.counts[kind] > 0);
    }
}

void take_findings(Findings& whole, const FindingsMaxima& maxima, const FindingsSums& sums) {
    whole.min = maxima.max != no_word ? -number_of_word(maxima.negated_min) : NAN;
    whole.max = maxima.max != no_word ? number_of_word(maxima.max) : NAN;
    whole.elements = static_cast<std::uint64_t>(sums.elements);
    for (std::size_t kind = 0; kind < all_tallies.size(); ++kind) {
        Tally& tally = whole.*all_tallies[kind];
        tally.count = static_cast<std::uint64_t>(sums.counts[kind]);
        tally.rank = rank_of_word(maxima.first_ranks[kind]);
    }
}

/// A part may be placed by its transform's shift. Boxes are joined with that added, in the layer's
/// own axes.
glm::dvec3 shift_of(const DrawnLayer& layer) {
    if (!layer.is_drawn() || !layer.renderer->placement().transform) {
        return {};
    }
    const glm::dmat4& transform = *layer.renderer->placement().transform;
    const glm::dvec3 shift = inverse_of(glm::dmat3(transform)) * glm::dvec3(transform[3]);
    return std::isfinite(length_of(shift)) ? shift : glm::dvec3();
}

std::optional<Bounds> shifted(const std::optional<Bounds>& box, glm::dvec3 shift) {
    return box ? std::optional(Bounds{box->low + shift, box->high + shift}) : std::nullopt;
}

void put_part(const LayerPart& part, glm::dvec3 shift, LayerMaxima& maxima, LayerSums& sums) {
    sums.parts = 1;
    sums.elements = static_cast<Word>(part.elements);
    sums.rarity = part.rarity;
    sums.up = glm::round(part.up / up_step);
    maxima.can_crack = part.cell_sides != glm::dvec3() ? 1 : 0;
    maxima.box = BoxWords(part.box);
    maxima.shifts = BoxWords(Bounds{shift, shift});
    maxima.shifted_box = BoxWords(shifted(part.box, shift));
    std::ranges::transform(part.maxima.extremes, maxima.extremes.begin(), word_of_key);
    std::ranges::transform(part.maxima.own, maxima.own.begin(), word_of_number);
}

void take_whole_layer(WholeLayer& whole, glm::dvec3 shift, const LayerMaxima& maxima,
                      const LayerSums& sums) {
    whole.stage = WholeLayer::Stage::drawing;
    whole.elements = static_cast<std::uint64_t>(sums.elements);
    whole.rarity = sums.rarity;
    // One shift for all would only cost precision.
    const Bounds shifts = maxima.shifts.box().value_or(Bounds{});
    whole.box =
        shifts.low == shifts.high ? maxima.box.box() : shifted(maxima.shifted_box.box(), -shift);
    std::ranges::transform(maxima.extremes, whole.maxima.extremes.begin(), key_of_word);
    if (sums.up != glm::i64vec3()) {
        whole.up = glm::dvec3(sums.up) / length_of(sums.up);
    }
    if (sums.parts > 0) {
        std::ranges::transform(maxima.own, whole.maxima.own.begin(), number_of_word);
    }
}

/// Calls `visit` with each tally that has any element, those of thumbnails too.
template <class Visit>
void for_each_tally(Findings& findings, const Visit& visit) {
    const auto visit_all = [&](Findings& own) {
        for (const auto tally : all_tallies) {
            if ((own.*tally).count > 0) {
                visit(own.*tally);
            }
        }
    };
    visit_all(findings);
    if (findings.thumbnails) {
        Findings thumbnails = *findings.thumbnails;
        visit_all(thumbnails);
        findings.thumbnails = std::make_shared<const Findings>(std::move(thumbnails));
    }
}

} // namespace

Error Troubles::error() const {
    if (const std::optional<int> rank = rank_of_word(failed)) {
        return Error(fmt::format("there is no picture, as the viewer of rank {} has failed; its "
                                 "log says why",
                                 *rank));
    }
    if (const std::optional<int> rank = rank_of_word(unlike)) {
        return Error(fmt::format("there is no picture, as rank {} has other layers or frames than "
                                 "rank 0; make the same calls on every rank",
                                 *rank));
    }
    if (const std::optional<int> rank = rank_of_word(short_of_memory)) {
        return Error(fmt::format("rank {} has no memory for the picture; free some, or ask for a "
                                 "smaller one",
                                 *rank));
    }
    return Error(fmt::format("there is no picture of the last frame, as rank {} has written over "
                             "it; publish the open frame first, or free some memory",
                             rank_of_word(lost).value_or(0)));
}

Troubles JointSurvey::agree(PartRenderer& part, const Troubles& own) {
    const int rank = channel_.rank();
    const std::span<DrawnLayer> layers =
        own.any() ? std::span<DrawnLayer>() : part.layers().drawn();
    WordList all_maxima;
    WordList all_sums;
    append_words(all_maxima, own);
    // Neither may be empty.
    all_sums.push_back(0);
    std::vector<LayerPart> measured(findings_.size());
    for (std::size_t index = 0; index < findings_.size(); ++index) {
        LayerMaxima maxima;
        LayerSums sums;
        if (index < layers.size()) {
            DrawnLayer& layer = layers[index];
            maxima.signature = Agreement(signature_of(*layer.spec), rank);
            maxima.has_met_alpha = layer.has_met_alpha ? 1 : 0;
            findings_[index] = part.reports()[index].findings;
            if (const auto found = layer.is_drawn() ? layer.renderer->part() : std::nullopt) {
                has_data_[index] = true;
                measured[index] = *found;
                put_part(*found, shift_of(layer), maxima, sums);
                put_findings(findings_[index], rank, maxima.findings[0], sums.findings[0]);
                if (const auto& thumbnails = findings_[index].thumbnails) {
                    put_findings(*thumbnails, rank, maxima.findings[1], sums.findings[1]);
                }
            }
        }
        append_words(all_maxima, maxima);
        append_words(all_sums, sums);
    }

    const auto summed = channel_.start({TRANSOM_COLLECTIVE_ALL_SUM, std::move(all_sums)});
    all_maxima = channel_.run(TRANSOM_COLLECTIVE_ALL_MAX, std::move(all_maxima));
    std::span<const Word> greatest = all_maxima;
    std::span<const Word> totals = std::span(channel_.wait(summed).words).subspan(1);
    auto troubles = take_words<Troubles>(greatest);
    std::vector<std::size_t> crackable;
    for (std::size_t index = 0; index < layers.size() && !troubles.any(); ++index) {
        const auto maxima = take_words<LayerMaxima>(greatest);
        const auto sums = take_words<LayerSums>(totals);
        const std::optional<int> odd = maxima.signature.odd_rank();
        troubles.unlike = word_of_rank(odd.value_or(0), odd.has_value());
        layers[index].has_met_alpha = maxima.has_met_alpha != 0;
        take_whole_layer(*layers[index].whole, shift_of(layers[index]), maxima, sums);
        parts_[index] = sums.parts;
        if (maxima.can_crack != 0 && sums.parts > 1) {
            crackable.push_back(index);
        }
        Findings& findings = findings_[index];
        take_findings(findings, maxima.findings[0], sums.findings[0]);
        Findings thumbnails = findings.thumbnails ? *findings.thumbnails : Findings();
        take_findings(thumbnails, maxima.findings[1], sums.findings[1]);
        findings.thumbnails = thumbnails.elements > 0
                                  ? std::make_shared<const Findings>(std::move(thumbnails))
                                  : nullptr;
    }
    if (!troubles.any()) {
        count_on(layers, measured);
        for (const std::size_t index : crackable) {
            refuse_cracks(channel_, layers[index],
                          shifted(measured[index].box, shift_of(layers[index])),
                          measured[index].cell_sides);
        }
    }
    return troubles;
}

void JointSurvey::count_on(std::span<DrawnLayer> layers, std::span<const LayerPart> measured) {
    const auto rank = static_cast<std::size_t>(channel_.rank());
    const auto ranks = static_cast<std::size_t>(channel_.size());
    WordList counts;
    for (std::size_t index = 0; index < layers.size(); ++index) {
        if (layers[index].is_visible && layers[index].spec->counts_on) {
            counts.resize(counts.size() + ranks);
            counts[counts.size() - ranks + rank] = static_cast<Word>(measured[index].elements);
        }
    }
    if (counts.empty()) {
        return;
    }
    counts = channel_.run(TRANSOM_COLLECTIVE_ALL_SUM, std::move(counts));
    std::span<const Word> rest = counts;
    for (DrawnLayer& layer : layers) {
        if (layer.is_visible && layer.spec->counts_on) {
            const std::span<const Word> lower = rest.first(rank);
            layer.whole->elements_before =
                static_cast<std::uint64_t>(std::reduce(lower.begin(), lower.end()));
            rest = rest.subspan(ranks);
        }
    }
}

void JointSurvey::agree_on_bounds(std::span<DrawnLayer> layers,
                                  const std::vector<PartRenderer::OwnBounds>& own) {
    struct BoundsWords {
        BoxWords all;
        BoxWords rest;
        Word has_strays = 0;
    };
    WordList words = {0};
    for (std::size_t index = 0; index < layers.size(); ++index) {
        // The box of a rank with no data counts only if all are so.
        const bool counts = index < own.size() && (has_data_[index] || parts_[index] == 0);
        const auto [all, rest] = counts ? own[index] : PartRenderer::OwnBounds();
        append_words(words, BoundsWords{BoxWords(all), BoxWords(rest ? rest : all), rest ? 1 : 0});
    }
    words = channel_.run(TRANSOM_COLLECTIVE_ALL_MAX, std::move(words));
    std::span<const Word> greatest = std::span(words).subspan(1);
    for (DrawnLayer& layer : layers) {
        const auto bounds = take_words<BoundsWords>(greatest);
        layer.whole->bounds = bounds.all.box();
        layer.whole->rest = bounds.has_strays != 0 ? bounds.rest.box() : std::nullopt;
    }
}

void JointSurvey::append_firsts(WordList& words) const {
    for (Findings findings : findings_) {
        for_each_tally(findings, [&](const Tally& tally) {
            FirstWords first;
            if (tally.rank == channel_.rank()) {
                const std::size_t axes = std::min(tally.first.size(), first.index.size());
                first.axes = static_cast<Word>(axes);
                std::copy_n(tally.first.begin(), axes, first.index.begin());
                first.place = BoxWords(tally.place);
            }
            append_words(words, first);
        });
    }
}

void JointSurvey::take_firsts(std::span<const Word>& words) {
    for (Findings& findings : findings_) {
        for_each_tally(findings, [&](Tally& tally) {
            const auto first = take_words<FirstWords>(words);
            tally.first.assign(first.index.begin(), first.index.begin() + first.axes);
            tally.place = first.place.box();
            // With one rank there is no need to name it.
            tally.rank = channel_.size() > 1 ? tally.rank : std::nullopt;
        });
    }
}

} // namespace transom::present
