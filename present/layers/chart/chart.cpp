// The Curve and Histogram layers. They draw nothing themselves. When their array has changed, one
// dispatch reduces it to at most 64 KiB, which go into the layer's report for ui/array_charts.hpp
// to draw. The usual measuring gives the range, the tags and the stats.
#include "base/wording.hpp"
#include "present/layers/chart/parameters.h"
#include "present/layers/common/builtin_renderer.hpp"
#include "present/layers/common/numbers.hpp"
#include "present/shader/spirv/layouts.hpp"

#include <spirv/curve_columns_comp.hpp>
#include <spirv/histogram_bins_comp.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace transom::present {
namespace {

using glsl::chart::Column;
static_assert(sizeof(Column) == 64, "curve_columns.comp has this stride");
static_assert(sizeof(glsl::chart::WholeBins) == std::size_t{4} * glsl::chart::first_count_word);

/// What BuiltinSpec takes of any layer.
struct ChartOptions {
    std::string name;
    int panel;
    Range range;
    Colors colormap = {};
    std::string label = {};
    std::string range_group = {};
    Transform transform = {};
};

class ChartLayerSpec final : public BuiltinSpec {
public:
    explicit ChartLayerSpec(const Curve& curve)
        : ChartLayerSpec(base::worded("Curve", "curve"), curve.values,
                         {curve.name, curve.panel, curve.range}) {
        attributes[color_attribute].require([](const std::vector<std::size_t>& items) {
            return std::string(items.size() == 1 ? "" : "it must have one axis; pass one row");
        });
        counts_on = true;
    }
    explicit ChartLayerSpec(const transom::Histogram& histogram)
        : ChartLayerSpec(base::worded("Histogram", "histogram"), histogram.values,
                         {histogram.name, histogram.panel, histogram.range}) {
        bins = static_cast<std::uint32_t>(histogram.bins);
        if (bins < 1 || bins > glsl::chart::most_bins) {
            throw error(fmt::format("it has {} bins; give from 1 to {}", histogram.bins,
                                    glsl::chart::most_bins));
        }
    }

    [[nodiscard]] std::optional<Legend> legend(Ends) const override { return std::nullopt; }
    [[nodiscard]] Style style() const override { return {}; }
    [[nodiscard]] std::unique_ptr<LayerRenderer> make_renderer(const VulkanDevice& gpu,
                                                               Program* program) const override;

    /// Zero for a curve.
    std::uint32_t bins = 0;

private:
    ChartLayerSpec(const char* layer_kind, const View& values, const ChartOptions& options)
        : BuiltinSpec(layer_kind, options, values) {
        const Attribute& attribute =
            add(color_attribute, "values", values,
                values && values.is_magnitude() ? axis_of_vectors(values) : Attribute::Axis::none);
        if (attribute.channels() != 1) {
            throw attribute.mismatch(
                base::worded("it must be scalars; pick one with member(), or take the magnitude()",
                             "it must be scalars; pick one, or pass transom.magnitude(array)"));
        }
        writes_ids = false;
        is_chart = true;
    }
};

/// The column's indices count from `before`.
CurveBucket bucket_of(const Column& column, Scalar scalar, double from, double to, double before) {
    CurveBucket bucket = {from, to};
    if (column.places[0] != 0) {
        bucket.add(before + ~column.places[0],
                   static_cast<double>(value_of(scalar, ~key_from(column.extremes[0]))));
        bucket.add(before + ~column.places[1],
                   static_cast<double>(value_of(scalar, key_from(column.extremes[1]))));
    }
    static_assert(CurveBucket::nan == glsl::nan_tally &&
                  CurveBucket::positive_infinity == glsl::positive_tally &&
                  CurveBucket::negative_infinity == glsl::negative_tally);
    for (std::size_t kind = 0; kind < bucket.non_finite.size(); ++kind) {
        if (column.counts[kind] > 0) {
            bucket.non_finite[kind] = {column.counts[kind], before + ~column.firsts[kind],
                                       before + column.lasts[kind]};
        }
    }
    return bucket;
}

/// `low` is the low end of the range. An integer lies in the middle of its grain.
ArrayChart::WholeBins place_of_bins(const glsl::chart::WholeBins& whole, bool has_integers,
                                    long double low) {
    const long double grain = std::ldexp(1.0L, whole.exponent);
    const long double first = has_integers ? std::ceil(low) - 0.5L : whole.first * grain;
    return {first, first + (whole.grains + 1) * grain, whole.width * grain, has_integers};
}

class ChartLayerRenderer final : public BuiltinRenderer {
public:
    ChartLayerRenderer(const VulkanDevice& device, const ChartLayerSpec& spec)
        : BuiltinRenderer(device, spec), spec_(spec),
          bytes_(spec.bins > 0 ? 4 * std::size_t{glsl::chart::first_count_word +
                                                 glsl::chart::extra_counts + spec.bins}
                               : sizeof(Column) * glsl::chart::most_columns),
          results_(interop::make_buffer(gpu, bytes_,
                                        layer_buffer_usage | VK_BUFFER_USAGE_TRANSFER_SRC_BIT,
                                        interop::Placement::device)),
          copy_(interop::make_buffer(gpu, bytes_, layer_buffer_usage, interop::Placement::host)) {
        gpu.labels().name(results_.handle.get(), "layer: chart");
        marks_variant.reset();
        has_place = false;
    }

    bool finish() override {
        const bool has_changed = BuiltinRenderer::finish();
        if (std::exchange(is_reducing_, false)) {
            ArrayChart chart = spec_.bins > 0 ? read_bins() : read_columns();
            chart.is_logarithmic = spec_.range.scale == Scale::logarithmic;
            chart_ = std::make_shared<const ArrayChart>(std::move(chart));
        }
        return has_changed;
    }

    [[nodiscard]] Report report() const override {
        Report report = BuiltinRenderer::report();
        report.chart = chart_;
        if (const auto whole = chart_ ? chart_->whole : std::nullopt) {
            report.ends = Ends(whole->low, whole->high);
        }
        return report;
    }
    [[nodiscard]] std::optional<Pick> pick() const override { return std::nullopt; }

    void measure_again() override {
        BuiltinRenderer::measure_again();
        reduced_frame_.reset();
    }

private:
    bool configure(const DrawContext&) override {
        elements_ = bindings[color_attribute].count;
        const WholeLayer* whole = known_whole();
        all_ = whole != nullptr ? whole->elements : elements_;
        before_ = whole != nullptr ? whole->elements_before : 0;
        per_column_ = static_cast<std::uint32_t>(
            (std::max<std::uint64_t>(all_, 1) - 1) / glsl::chart::most_columns + 1);
        set_parameters(
            glsl::chart::Parameters{.results_address = glsl::split_address(results_.address),
                                    .elements_per_column = per_column_,
                                    .bins = spec_.bins,
                                    .skipped = skipped()});
        return false;
    }

    bool compute_once(const DrawContext& context) override {
        if (std::exchange(reduced_frame_, last_change(bindings)) == last_change(bindings)) {
            return false;
        }
        vkCmdFillBuffer(context.commands, results_.handle.get(), 0, VK_WHOLE_SIZE, 0);
        barrier(context.commands, accesses::copying, accesses::computing | accesses::copying);
        if (spec_.bins > 0) {
            // Each thread reads some hundreds, so that the atomics for the bins hardly count.
            const std::uint32_t groups = std::min(elements_ / 32768 + 1, 2048U);
            inputs().dispatch(context, spirv::histogram_bins_comp, accesses::copying, {groups, 1});
        } else if (elements_ > 0) {
            inputs().dispatch(context, spirv::curve_columns_comp, accesses::copying,
                              {columns(), 1});
        }
        const VkBufferCopy all = {0, 0, bytes_};
        vkCmdCopyBuffer(context.commands, results_.handle.get(), copy_.handle.get(), 1, &all);
        barrier(context.commands, accesses::copying, accesses::host);
        return is_reducing_ = true;
    }

    void draw_elements(const DrawContext&) override {}

    [[nodiscard]] std::uint32_t skipped() const noexcept {
        return static_cast<std::uint32_t>(before_ % per_column_);
    }
    [[nodiscard]] std::uint32_t columns() const noexcept {
        return elements_ == 0 ? 0 : (skipped() + elements_ - 1) / per_column_ + 1;
    }

    /// Memory that the device writes can be slow to read, so it is read once.
    template <class T>
    [[nodiscard]] std::vector<T> copied(std::size_t count) const {
        const auto* first = static_cast<const T*>(copy_.mapped);
        return {first, first + count};
    }

    [[nodiscard]] ArrayChart read_columns() const {
        ArrayChart chart;
        chart.buckets.reserve(columns());
        auto from = static_cast<double>(before_ - skipped());
        for (const Column& column : copied<Column>(columns())) {
            const double next = std::min(from + per_column_, static_cast<double>(all_));
            chart.buckets.push_back(bucket_of(column, spec_.value_scalar(), from, next - 1,
                                              static_cast<double>(before_)));
            from = next;
        }
        return chart;
    }

    [[nodiscard]] ArrayChart read_bins() const {
        const std::vector<std::uint32_t> words = copied<std::uint32_t>(bytes_ / 4);
        const auto counts = words.begin() + glsl::chart::first_count_word;
        ArrayChart chart = {.bins = {counts + 1, words.end()}, .past_percentiles = *counts};
        const std::optional<Ends>& ends = measurer().ends();
        const glsl::chart::WholeBins whole = copied<glsl::chart::WholeBins>(1).front();
        if (!ends || whole.width == 0) {
            // A range of one value has one bin.
            chart.bins.resize(ends && ends->x < ends->y ? spec_.bins : 1);
            return chart;
        }
        chart.bins.resize(whole.grains / whole.width + 1);
        chart.whole = place_of_bins(whole, !is_floating(spec_.value_scalar()), ends->x);
        return chart;
    }

    const ChartLayerSpec& spec_;
    const std::size_t bytes_;
    interop::Buffer results_;
    interop::Buffer copy_;
    std::uint32_t elements_ = 0;
    /// Those of all ranks, and of the lower ones.
    std::uint64_t all_ = 0;
    std::uint64_t before_ = 0;
    std::uint32_t per_column_ = 1;
    std::optional<std::uint64_t> reduced_frame_;
    bool is_reducing_ = false;
    std::shared_ptr<const ArrayChart> chart_;
};

std::unique_ptr<LayerRenderer> ChartLayerSpec::make_renderer(const VulkanDevice& gpu,
                                                             Program*) const {
    return std::make_unique<ChartLayerRenderer>(gpu, *this);
}

} // namespace
} // namespace transom::present

std::shared_ptr<const transom::present::LayerSpec> transom::detail::make_spec(const Curve& curve) {
    return base::make_owned<present::ChartLayerSpec>(curve);
}

std::shared_ptr<const transom::present::LayerSpec>
transom::detail::make_spec(const Histogram& histogram) {
    return base::make_owned<present::ChartLayerSpec>(histogram);
}
