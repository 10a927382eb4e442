#include "present/viewer/ranks/joint_drawer.hpp"

#include "base/profiler.hpp"
#include "present/ranks/percentiles.hpp"
#include "present/render/out_of_memory.hpp"
#include "present/ui/tags.hpp"
#include "present/viewer/ranks/joint_seams.hpp"
#include "present/viewer/report_room.hpp"

#include <fmt/format.h>

namespace transom::present {
namespace {

using Merging = LayerSpec::Merging;

constexpr std::uint64_t most_gathered_splats = 20'000'000;
constexpr int most_tries_of_a_picture = 3;

struct Opening {
    Agreement frame;
    Agreement layers;
};

template <class Test>
PartRenderer::Indices visible_where(std::span<const DrawnLayer> layers, const Test& test) {
    PartRenderer::Indices found;
    for (std::size_t index = 0; index < layers.size(); ++index) {
        if (layers[index].is_visible && test(index)) {
            found.push_back(index);
        }
    }
    return found;
}

bool has_edges(std::span<const DrawnLayer> layers) {
    return std::ranges::any_of(layers, [](const DrawnLayer& layer) {
        return layer.is_visible && layer.spec->sampling == LayerSpec::Sampling::edges;
    });
}

std::vector<bool> find_marked(std::span<const DrawnLayer> layers,
                              const std::vector<Findings>& findings) {
    std::vector<bool> has_marks(layers.size());
    for (std::size_t index = 0; index < layers.size(); ++index) {
        const Findings& found = findings[index];
        has_marks[index] = layers[index].has_strays_outside || found.nans.count > 0 ||
                           found.positive_infinities.count + found.negative_infinities.count > 0;
    }
    return has_marks;
}

} // namespace

void JointDrawer::attempt(const std::function<void()>& work) {
    if (troubles_.any()) {
        return;
    }
    const Word own = word_of_rank(channel_.rank(), true);
    try {
        work();
    } catch (const PartRenderer::Lost&) {
        troubles_.lost = own;
    } catch (const std::exception& error) {
        if (is_out_of_memory(error)) {
            troubles_.short_of_memory = own;
        } else {
            troubles_.failed = own;
            outcome_.failure.emplace(error.what());
        }
    }
}

JointDrawer::Outcome JointDrawer::draw(const Task& task) {
    const base::ProfilerRange range("transom: picture");
    troubles_ = {};
    outcome_ = {};
    const int rank = channel_.rank();
    WordList words;
    append_words(words, Opening{{task.frame, rank}, {signature_of(task.layers), rank}});
    const auto opened = channel_.start({TRANSOM_COLLECTIVE_ALL_MAX, std::move(words)});
    const auto order = from_bytes<Order>(channel_.broadcast(to_bytes(task.commission.order)));
    std::span<const Word> greatest = channel_.wait(opened).words;
    const auto opening = take_words<Opening>(greatest);
    const std::optional<int> odd =
        opening.frame.odd_rank() ? opening.frame.odd_rank() : opening.layers.odd_rank();
    if (odd) {
        return {Troubles{.unlike = word_of_rank(*odd, true)}.error()};
    }

    std::optional<JointAnswer> answer;
    for (int tries = 1; !order.is_withdrawn && !answer; ++tries) {
        answer = draw_once(task, order, tries == most_tries_of_a_picture);
    }
    outcome_.answer = answer.value_or(nullptr);
    outcome_.cost = part_.end();
    return std::move(outcome_);
}

void JointDrawer::refuse_unfit(const JointSurvey& survey) {
    const std::span<DrawnLayer> layers = part_.layers().drawn();
    std::array<std::uint64_t, most_panels> splats = {};
    for (const DrawnLayer& layer : layers) {
        splats.begin()[layer.spec->panel] +=
            layer.spec->merging == Merging::splats ? layer.whole->elements : 0;
    }
    for (std::size_t index = 0; index < layers.size(); ++index) {
        DrawnLayer& layer = layers[index];
        const LayerSpec& spec = *layer.spec;
        if (spec.is_unplaced && survey.parts(index) > 1 && survey.has_data(index)) {
            layer.fault.refuse(spec.error(fmt::format(
                "{} ranks have data for it, and their parts would hide each other; give each part "
                "a `box`, or give data on one rank only",
                survey.parts(index))));
        } else if (const std::uint64_t all = splats.begin()[spec.panel];
                   spec.merging == Merging::splats && all > most_gathered_splats) {
            layer.fault.refuse(spec.error(
                fmt::format("its panel has {} splats on all ranks, and {} can be gathered; show "
                            "fewer, or show them as ellipsoids",
                            all, most_gathered_splats)));
        }
    }
}

void JointDrawer::find_percentiles() {
    const std::span<DrawnLayer> layers = part_.layers().drawn();
    std::vector<PercentileSearch> searches;
    searches.reserve(layers.size());
    for (const DrawnLayer& layer : layers) {
        searches.emplace_back(layer.spec->percentiles());
    }
    for (std::uint32_t byte = 0;; ++byte) {
        const auto wanted =
            visible_where(layers, [&](std::size_t index) { return searches[index].needs(byte); });
        if (wanted.empty()) {
            break;
        }
        WordList counts(wanted.size() * PercentileSearch::words);
        attempt([&] {
            for (const std::size_t index : wanted) {
                layers[index].whole->byte = byte;
            }
            part_.measure(wanted, WholeLayer::Stage::digits);
            for (std::size_t at = 0; at < wanted.size(); ++at) {
                if (const DrawnLayer& layer = layers[wanted[at]]; layer.is_drawn()) {
                    std::ranges::copy(layer.renderer->contribution(),
                                      &counts[at * PercentileSearch::words]);
                }
            }
        });
        counts = channel_.run(TRANSOM_COLLECTIVE_ALL_SUM, std::move(counts));
        for (std::size_t at = 0; at < wanted.size(); ++at) {
            PercentileSearch& search = searches[wanted[at]];
            search.take(byte, std::span(counts).subspan(at * PercentileSearch::words));
            layers[wanted[at]].whole->percentiles = search.keys();
            layers[wanted[at]].whole->stage = WholeLayer::Stage::drawing;
        }
    }
}

std::optional<Framed> JointDrawer::frame(const Commission& commission, const JointSurvey& survey,
                                         PictureFacts& facts) {
    std::optional<Framed> framed;
    if (channel_.rank() == 0) {
        attempt([&] {
            const Order& order = commission.order;
            const auto lay_out_now = [&] {
                return commission.viewports->layout_for(order.extent, order.pixel_scale,
                                                        commission.use == Commission::Use::shown,
                                                        order.panels.size());
            };
            // Tags need a margin, and whether strays have one depends on the camera.
            do {
                facts = {.layout = lay_out_now()};
                framed = part_.frame(commission.viewports, facts);
                const std::span<DrawnLayer> layers = part_.layers().drawn();
                for (std::size_t index = 0; commission.has_ui && index < layers.size(); ++index) {
                    Findings found = survey.findings()[index];
                    found.outside = layers[index].has_strays_outside ? found.outside : Tally();
                    found.share_of_scale.reset();
                    layers[index].has_had_tags =
                        layers[index].has_had_tags || !tags_of("", found, false).empty();
                }
                if (commission.has_ui) {
                    make_room_for_tags(*commission.viewports, layers);
                }
            } while (facts.layout != lay_out_now());
        });
        framed = troubles_.any() ? std::nullopt : framed;
    }
    return from_bytes<std::optional<Framed>>(channel_.broadcast(to_bytes(framed)));
}

void JointDrawer::match_borders() {
    const std::span<DrawnLayer> layers = part_.layers().drawn();
    const auto wanted = visible_where(layers, [&](std::size_t index) {
        return layers[index].spec->has_border && layers[index].is_translucent();
    });
    if (!wanted.empty()) {
        attempt([&] { part_.measure(wanted, WholeLayer::Stage::border); });
    }
    for (const std::size_t index : wanted) {
        hide_shared_faces(channel_, layers[index], !troubles_.any());
    }
}

void JointDrawer::contribute(const Framed& framed) {
    const std::span<DrawnLayer> layers = part_.layers().drawn();
    const auto wanted = visible_where(layers, [&](std::size_t index) {
        return layers[index].spec->merging != Merging::pictures || layers[index].spec->is_chart;
    });
    std::vector<WordList> own(wanted.size());
    attempt([&] {
        if (!wanted.empty()) {
            part_.measure(wanted, WholeLayer::Stage::contribution);
        }
        for (std::size_t at = 0; at < wanted.size(); ++at) {
            const DrawnLayer& layer = layers[wanted[at]];
            own[at] = layer.is_drawn() ? layer.renderer->contribution() : WordList();
        }
    });
    for (std::size_t at = 0; at < wanted.size(); ++at) {
        const LayerSpec& spec = *layers[wanted[at]].spec;
        WordList& merged = layers[wanted[at]].whole->contributions;
        if (spec.merging == Merging::splats) {
            WordList counts(static_cast<std::size_t>(channel_.size()));
            counts.begin()[channel_.rank()] = std::ssize(own[at]);
            counts = channel_.run(TRANSOM_COLLECTIVE_SUM, std::move(counts));
            merged = std::move(
                channel_.wait(channel_.start_gather(std::move(own[at]), counts)).received);
        } else if (!spec.is_chart) {
            const VkExtent2D size = framed.panels.begin()[spec.panel].area.extent;
            const std::size_t pixels = std::size_t{size.width} * size.height;
            own[at].resize(spec.merging == Merging::tallies ? (pixels + 1) / 2 : 2 * pixels);
            merged = channel_.run(TRANSOM_COLLECTIVE_SUM, std::move(own[at]));
        }
    }
}

DrawnSegment JointDrawer::draw_segment(const Segment& segment,
                                       std::span<const std::uint32_t> depths, bool picks) {
    DrawnSegment drawn;
    attempt([&] { drawn = part_.draw(segment, depths, channel_.rank(), picks); });
    std::optional<Picker::Found>& found = drawn.found;
    if (found && channel_.size() > 1) {
        std::string& text = found->pick.text;
        found->pick.picked.rank = channel_.rank();
        text.insert(std::min(text.find(']', found->pick.picked.layer.size()), text.size() - 1) + 1,
                    fmt::format(" of rank {}", channel_.rank()));
    }
    return drawn;
}

void JointDrawer::complete_reports(JointSurvey& survey, std::uint64_t frame) {
    const std::span<DrawnLayer> layers = part_.layers().drawn();
    for (std::size_t index = 0; index < layers.size(); ++index) {
        DrawnLayer& layer = layers[index];
        Report& report = part_.reports()[index];
        Findings& whole = survey.findings()[index];
        whole.frame = frame;
        whole.share_of_scale = report.findings.share_of_scale;
        whole.outside = layer.has_strays_outside ? whole.outside : Tally();
        if (layer.fault.has_failed()) {
            // What it has is from the survey, and so of this rank's part alone.
            report = {.error = std::move(report.error)};
        }
        if (layer.is_visible) {
            report.findings = whole;
            outcome_.reports[part_.layers().listed()[index].id] = {.findings = whole,
                                                                   .error = report.error};
            report.bounds = layer.whole->bounds;
            layer.has_had_tags = layer.has_had_tags || !tags_of("", whole, false).empty();
        }
    }
    merge_groups(part_.layers().listed(), part_.reports());
}

std::optional<JointAnswer> JointDrawer::draw_once(const Task& task, const Order& order,
                                                  bool is_last) {
    attempt([&] {
        part_.begin(task.frame, task.layers, order);
        part_.measure(visible_where(part_.layers().drawn(), [](std::size_t) { return true; }),
                      WholeLayer::Stage::survey);
    });
    JointSurvey survey(channel_, task.layers.size());
    if (const Troubles all = survey.agree(part_, troubles_); all.any()) {
        return all.error();
    }
    const std::span<DrawnLayer> layers = part_.layers().drawn();
    refuse_unfit(survey);
    std::vector<PartRenderer::OwnBounds> bounds;
    attempt([&] { bounds = part_.join(); });
    survey.agree_on_bounds(layers, bounds);
    find_percentiles();

    auto picture = std::make_shared<JointPicture>();
    const std::optional<Framed> framed = frame(task.commission, survey, picture->facts);
    if (!framed) {
        return conclude(channel_, part_, survey, order, troubles_, {}).troubles.error();
    }
    part_.set_framed(*framed);
    match_borders();
    contribute(*framed);

    const std::size_t samples = order.antialiases && has_edges(layers) ? sample_shifts.size() : 1;
    JointSegments segments(
        channel_, pool_,
        {plan_segments(layers, framed->panels, find_marked(layers, survey.findings()), samples),
         framed->panels, order.extent, samples, order.picked_panel});
    std::vector<PartPick> picks = segments.draw(std::bind_front(&JointDrawer::draw_segment, this));
    Conclusion conclusion = conclude(channel_, part_, survey, order, troubles_, std::move(picks));
    picture->pixels = segments.finish();
    if (conclusion.troubles.any()) {
        return conclusion.troubles.error();
    }
    complete_reports(survey, task.frame);
    if (task.commission.has_ui) {
        make_room_for_reports(*task.commission.viewports, part_.layers().listed(), layers,
                              part_.reports());
    }
    // Errors need a margin.
    if (const bool had_errors = std::exchange(had_errors_, conclusion.has_errors);
        !is_last && (conclusion.has_met_alpha || had_errors != conclusion.has_errors)) {
        return std::nullopt;
    }
    if (channel_.rank() == 0) {
        picture->extent = order.extent;
        picture->is_rough = task.commission.may_antialias && has_edges(layers) && samples == 1;
        finish_picture(*picture, task, *framed, segments.choose(std::move(conclusion.picks)));
    }
    return channel_.rank() == 0 ? std::move(picture) : nullptr;
}

void JointDrawer::finish_picture(JointPicture& picture, const Task& task, const Framed& framed,
                                 const std::optional<Picker::Found>& found) {
    const Commission& commission = task.commission;
    const Order& order = commission.order;
    PictureFacts& facts = picture.facts;
    facts.frame = task.frame;
    for (std::size_t panel = 0; panel < facts.panels.size(); ++panel) {
        facts.panels[panel].units = units_of(panel, part_.layers().drawn(), part_.reports());
    }
    for (std::size_t index = 0; index < task.layers.size(); ++index) {
        picture.reports[task.layers[index].id] = part_.reports()[index];
    }
    if (commission.use != Commission::Use::shown) {
        return;
    }
    const Pointer pointer = commission.viewports->pointer();
    glm::dvec2 cursor(pointer.x, pointer.y);
    if (order.picked_panel) {
        const PanelSetting& panel = framed.panels[*order.picked_panel];
        cursor = panel.cursor + glm::vec2(panel.area.offset.x, panel.area.offset.y);
    }
    picture.pick = found ? std::optional(found->pick) : std::nullopt;
    picture.is_outdated =
        commission.viewports->set_hovered(Picker::hovered(cursor, found)) ||
        facts.layout != commission.viewports->layout_for(order.extent, order.pixel_scale, true,
                                                         order.panels.size());
}

} // namespace transom::present
