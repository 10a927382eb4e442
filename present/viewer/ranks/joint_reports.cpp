#include "present/viewer/ranks/joint_reports.hpp"

#include "present/layers/chart/parameters.h"
#include "present/layers/common/constants.h"

#include <fmt/format.h>

namespace transom::present {

/// What only some ranks have, and rank 0 gathers. The numbers are the layers'.
struct PartNotes {
    std::vector<std::pair<std::size_t, std::string>> errors;
    std::vector<std::pair<std::size_t, std::vector<CurveBucket>>> curves;
    std::vector<PartPick> picks;
};

inline auto fields(Archived, PartNotes& notes) {
    return std::tie(notes.errors, notes.curves, notes.picks);
}

namespace {

/// The bins, of which there can be one more than was asked for, and then those past a percentile.
constexpr std::size_t chart_words = glsl::chart::most_bins + 2;

bool is_histogram(const DrawnLayer& layer) {
    return layer.is_visible && layer.spec->is_chart && !layer.spec->counts_on;
}

void append_counts(WordList& words, std::span<const std::uint64_t> counts, std::size_t room) {
    words.insert(words.end(), counts.begin(), counts.end());
    words.resize(words.size() + room - counts.size());
}

void take_counts(std::span<const Word>& words, std::span<std::uint64_t> counts, std::size_t room) {
    std::copy_n(words.begin(), counts.size(), counts.begin());
    words = words.subspan(room);
}

void append_sums(WordList& words, const DrawnLayer& layer, const Report& report,
                 const LayerSetting& setting) {
    words.push_back(layer.has_just_met_alpha ? 1 : 0);
    words.push_back(layer.fault.has_failed() ? 1 : 0);
    if (setting.wants_histogram) {
        append_counts(words, report.histogram.value_or(Histogram()).counts, glsl::histogram_bins);
    }
    if (is_histogram(layer)) {
        const ArrayChart chart = report.chart ? *report.chart : ArrayChart();
        append_counts(words, chart.bins, chart_words - 1);
        words.push_back(static_cast<Word>(chart.past_percentiles));
    }
}

/// Returns how many ranks have left the layer out.
Word take_sums(std::span<const Word>& words, DrawnLayer& layer, Report& report,
               const LayerSetting& setting, Conclusion& conclusion) {
    conclusion.has_met_alpha = conclusion.has_met_alpha || words[0] > 0;
    layer.has_met_alpha = layer.has_met_alpha || words[0] > 0;
    layer.has_just_met_alpha = false;
    const Word failures = words[1];
    conclusion.has_errors = conclusion.has_errors || failures > 0;
    words = words.subspan(2);
    if (setting.wants_histogram) {
        take_counts(words,
                    report.histogram ? std::span(report.histogram->counts)
                                     : std::span<std::uint64_t>(),
                    glsl::histogram_bins);
    }
    if (is_histogram(layer)) {
        ArrayChart chart = report.chart ? *report.chart : ArrayChart();
        chart.past_percentiles = static_cast<std::uint64_t>(words[chart_words - 1]);
        take_counts(words, chart.bins, chart_words);
        report.chart =
            report.chart ? std::make_shared<const ArrayChart>(std::move(chart)) : nullptr;
    }
    return failures;
}

WordList own_notes(PartRenderer& part, std::vector<PartPick> picks) {
    PartNotes notes = {.picks = std::move(picks)};
    const std::span<const DrawnLayer> layers = part.layers().drawn();
    for (std::size_t index = 0; index < layers.size(); ++index) {
        const Report& report = part.reports()[index];
        if (layers[index].fault.has_failed()) {
            notes.errors.emplace_back(index, layers[index].fault.error());
        } else if (report.chart && !report.chart->buckets.empty()) {
            notes.curves.emplace_back(index, report.chart->buckets);
        }
    }
    const bool has_any = !notes.errors.empty() || !notes.curves.empty() || !notes.picks.empty();
    return has_any ? words_of_bytes(to_bytes(std::move(notes))) : WordList();
}

/// Neighbouring ranks can share a column.
void append_buckets(std::vector<CurveBucket>& curve, std::span<const CurveBucket> more) {
    if (!curve.empty() && curve.back().from == more.front().from) {
        curve.back().merge(more.front());
        more = more.subspan(1);
    }
    curve.insert(curve.end(), more.begin(), more.end());
}

void take_notes(std::span<const Word> words, std::span<const Word> sizes,
                const std::vector<Word>& failures, std::vector<Report>& reports,
                Conclusion& conclusion) {
    std::map<std::size_t, std::vector<CurveBucket>> curves;
    for (std::size_t rank = 0; rank < sizes.size(); ++rank) {
        if (sizes[rank] == 0) {
            continue;
        }
        auto notes = from_bytes<PartNotes>(take_bytes(words));
        for (const auto& [layer, error] : notes.errors) {
            const Word others = failures[layer] - 1;
            if (std::string& said = reports[layer].error; said.empty()) {
                said = failures[layer] == std::ssize(sizes) ? error
                       : others > 0 ? fmt::format("rank {} and {} more: {}", rank, others, error)
                                    : fmt::format("rank {}: {}", rank, error);
            }
        }
        for (const auto& [layer, buckets] : notes.curves) {
            append_buckets(curves[layer], buckets);
        }
        std::ranges::move(notes.picks, std::back_inserter(conclusion.picks));
    }
    for (auto& [layer, buckets] : curves) {
        if (const std::shared_ptr<const ArrayChart>& own = reports[layer].chart) {
            ArrayChart chart = *own;
            chart.buckets = std::move(buckets);
            reports[layer].chart = std::make_shared<const ArrayChart>(std::move(chart));
        }
    }
}

void share_errors(PictureChannel& channel, std::vector<Report>& reports) {
    std::vector<std::string> errors(reports.size());
    std::ranges::transform(reports, errors.begin(), &Report::error);
    errors = from_bytes<std::vector<std::string>>(channel.broadcast(to_bytes(std::move(errors))));
    for (std::size_t index = 0; index < reports.size(); ++index) {
        reports[index].error = std::move(errors[index]);
    }
}

} // namespace

Conclusion conclude(PictureChannel& channel, PartRenderer& part, JointSurvey& survey,
                    const Order& order, const Troubles& own, std::vector<PartPick> picks) {
    const std::span<DrawnLayer> layers = part.layers().drawn();
    std::vector<Report>& reports = part.reports();
    const auto ranks = static_cast<std::size_t>(channel.size());
    WordList notes = own_notes(part, std::move(picks));
    WordList sums(ranks);
    sums.begin()[channel.rank()] = std::ssize(notes);
    for (std::size_t index = 0; index < layers.size(); ++index) {
        append_sums(sums, layers[index], reports[index], order.layers[index]);
    }
    WordList maxima;
    append_words(maxima, own);
    survey.append_firsts(maxima);

    const auto summed = channel.start({TRANSOM_COLLECTIVE_ALL_SUM, std::move(sums)});
    maxima = channel.run(TRANSOM_COLLECTIVE_ALL_MAX, std::move(maxima));
    std::span<const Word> greatest = maxima;
    Conclusion conclusion = {take_words<Troubles>(greatest)};
    survey.take_firsts(greatest);
    std::span<const Word> totals = channel.wait(summed).words;
    const std::span<const Word> sizes = totals.first(ranks);
    totals = totals.subspan(ranks);
    std::vector<Word> failures(layers.size());
    for (std::size_t index = 0; index < layers.size(); ++index) {
        failures[index] =
            take_sums(totals, layers[index], reports[index], order.layers[index], conclusion);
    }
    if (std::ranges::max(sizes) > 0) {
        const auto gathered = channel.start_gather(std::move(notes), sizes);
        const WordList& received = channel.wait(gathered).received;
        if (channel.rank() == 0) {
            take_notes(received, sizes, failures, reports, conclusion);
        }
    }
    if (conclusion.has_errors) {
        share_errors(channel, reports);
    }
    return conclusion;
}

} // namespace transom::present
