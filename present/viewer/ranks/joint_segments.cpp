#include "present/viewer/ranks/joint_segments.hpp"

#include "base/round_up.hpp"

#include <glm/common.hpp>

#include <cstring>

namespace transom::present {
namespace {

constexpr int cursor_side = 2 * Picker::longest_reach + 1;

Patch patch_of(const VkRect2D& area) noexcept {
    const auto narrow = [](auto number) { return static_cast<std::uint16_t>(number); };
    return {narrow(area.offset.x), narrow(area.offset.y), narrow(area.extent.width),
            narrow(area.extent.height)};
}

/// Ranks send 64-bit words.
Patch with_even_width(Patch patch) noexcept {
    patch.width = static_cast<std::uint16_t>(base::round_up(patch.width, 2));
    return patch;
}

std::int32_t words_for_pixels(std::size_t count) noexcept {
    return static_cast<std::int32_t>((count + 1) / 2);
}

bool is_roots(const Segment& segment) noexcept {
    return segment.rule == Segment::Rule::root;
}

PixelMixing mixing_of(const Segment& segment) noexcept {
    return segment.rule == Segment::Rule::ordered    ? PixelMixing::over
           : segment.rule == Segment::Rule::abutting ? PixelMixing::by_coverage
                                                     : PixelMixing::none;
}

} // namespace

JointSegments::JointSegments(PictureChannel& channel, PixelPool& pool, Plan plan)
    : channel_(channel), pool_(pool), plan_(std::move(plan)),
      whole_(with_even_width(patch_of({{}, plan_.extent}))),
      bands_(std::ranges::all_of(plan_.segments, is_roots) ? 1 : channel.size()),
      result_(pool.take((channel.rank() == 0 ? whole_ : band_of(channel.rank())).area())),
      band_(band_of(channel.rank()), plan_.samples, result_.span(), pool),
      round_cursor_(plan_.segments.size()) {}

PixelGrid JointSegments::grid_of(const Segment& segment) const noexcept {
    return {patch_of(plan_.panels[segment.panel].area), segment.samples,
            segment.key != Segment::Key::rank && !is_roots(segment)};
}

WordList JointSegments::keys_round_cursor(const Segment& segment, const DrawnPixels& drawn) const {
    const PanelSetting& panel = plan_.panels[segment.panel];
    const glm::ivec2 size = size_of(panel.area.extent);
    WordList found;
    for (int at = 0; at < cursor_side * cursor_side; ++at) {
        const glm::ivec2 shift = glm::ivec2(at % cursor_side, at / cursor_side) - cursor_side / 2;
        const glm::uvec2 pixel =
            glm::clamp(glm::ivec2(panel.cursor) + shift, glm::ivec2(0), size - 1);
        found.push_back(grid_of(segment).key_at(drawn, pixel.x, pixel.y));
    }
    return found;
}

void JointSegments::pick(std::size_t index, DrawnSegment& drawn, std::vector<PartPick>& picks) {
    const Segment& segment = plan_.segments[index];
    WordList own = keys_round_cursor(segment, drawn.pixels);
    if (drawn.found) {
        const glm::u64vec2 pixel = drawn.found->pick.shift + cursor_side / 2;
        const std::size_t word = pixel.y * cursor_side + pixel.x;
        picks.push_back(
            {std::move(*drawn.found), index, word, static_cast<std::uint32_t>(own[word])});
    }
    if (segment.rule == Segment::Rule::nearest) {
        round_cursor_[index] = channel_.start({TRANSOM_COLLECTIVE_MAX, std::move(own)});
    }
}

void JointSegments::exchange(const Segment& segment, const DrawnPixels& drawn) {
    const int rank = channel_.rank();
    const PixelGrid grid = grid_of(segment);
    const Patch own = grid.covered_by(drawn);
    WordList all(static_cast<std::size_t>(channel_.size()));
    all.begin()[rank] = std::bit_cast<Word>(own);
    const auto told = channel_.start({TRANSOM_COLLECTIVE_ALL_SUM, std::move(all)});

    // A rank keeps what lies in its own band.
    const auto passed = [&](const Patch& patch, int from, int to) {
        return from == to ? Patch() : patch.in_rows_of(band_of(to));
    };
    Transfer bands(TRANSOM_COLLECTIVE_ALL_TO_ALL, {});
    for (int to = 0; to < channel_.size(); ++to) {
        bands.send_counts.push_back(words_for_pixels(grid.packed_length(passed(own, rank, to))));
    }
    bands.sent_pixels = pool_.take(2 * sum_of_counts(bands.send_counts));
    std::span<std::uint32_t> room = bands.sent_pixels.span();
    for (int to = 0; to < channel_.size(); ++to) {
        grid.pack(drawn, passed(own, rank, to), room);
        room = room.subspan(grid.packed_length(passed(own, rank, to)));
    }

    std::vector<Patch> patches;
    for (const Word word : channel_.wait(told).words) {
        const auto from = static_cast<int>(patches.size());
        const Patch& patch = patches.emplace_back(std::bit_cast<Patch>(word));
        bands.receive_counts.push_back(
            words_for_pixels(grid.packed_length(passed(patch, from, rank))));
    }
    const PixelList received = pool_.take(2 * sum_of_counts(bands.receive_counts));
    bands.received_pixels = received;
    channel_.wait(channel_.start(std::move(bands)));

    if (segment.gives_depths && !band_depths_) {
        band_depths_.emplace(grid.panel.in_rows_of(band_of(rank)).area() * grid.samples);
    }
    band_.add(
        {grid, patches, received.span(), static_cast<std::size_t>(rank), drawn, mixing_of(segment)},
        segment.gives_depths ? std::span(*band_depths_) : std::span<std::uint32_t>());
}

PixelList JointSegments::share_depths(const PixelGrid& grid) {
    const auto count_of = [&](int rank) {
        return grid.panel.in_rows_of(band_of(rank)).area() * grid.samples;
    };
    WordList counts;
    Word total = 0;
    for (int rank = 0; rank < channel_.size(); ++rank) {
        total += counts.emplace_back(words_for_pixels(count_of(rank)));
    }
    WordList all(static_cast<std::size_t>(counts.begin()[channel_.rank()]));
    if (band_depths_) {
        std::ranges::copy(std::as_bytes(std::span(*band_depths_)),
                          std::as_writable_bytes(std::span(all)).begin());
    }
    all = std::move(channel_.wait(channel_.start_gather(std::move(all), counts)).received);
    all.resize(static_cast<std::size_t>(total));
    all = channel_.run(TRANSOM_COLLECTIVE_BROADCAST, std::move(all));

    PixelList depths = pool_.take(grid.panel.area() * grid.samples);
    const std::size_t width = grid.panel.width;
    const Word* band = all.data();
    std::size_t line = 0;
    for (int rank = 0; rank < channel_.size(); band += counts.begin()[rank++]) {
        const auto* const bytes = reinterpret_cast<const std::byte*>(band);
        for (std::size_t at = 0; at < count_of(rank); at += width, ++line) {
            const std::size_t to =
                line % grid.samples * grid.panel.area() + line / grid.samples * width;
            std::memcpy(&depths.span()[to], bytes + 4 * at, 4 * width);
        }
    }
    return depths;
}

void JointSegments::start_gathering() {
    // Rank 0's band is in its place already.
    WordList counts = {0};
    for (int from = 1; from < channel_.size(); ++from) {
        counts.push_back(words_for_pixels(band_of(from).area()));
    }
    Transfer bands =
        channel_.plan_gather(static_cast<std::size_t>(counts.begin()[channel_.rank()]), counts);
    if (channel_.rank() == 0) {
        bands.received_pixels = result_.without_first(band_of(0).area());
    } else {
        bands.sent_pixels = result_;
    }
    gathering_ = channel_.start(std::move(bands));
}

std::vector<PartPick> JointSegments::draw(const Draw& draw) {
    std::vector<PartPick> picks;
    PixelList depths;
    for (std::size_t index = 0; index < plan_.segments.size(); ++index) {
        const Segment& segment = plan_.segments[index];
        if (index > 0 && plan_.segments[index - 1].panel != segment.panel) {
            depths = {};
            band_depths_.reset();
        }
        if (grid_of(segment).panel.area() == 0) {
            continue;
        }
        if (segment.needs_depths && !depths.memory) {
            depths = share_depths(grid_of(segment));
        }
        const bool is_picked =
            plan_.picked_panel == segment.panel && !segment.is_marks && !is_roots(segment);
        DrawnSegment drawn = !is_roots(segment) || channel_.rank() == 0
                                 ? draw(segment, depths.span(), is_picked)
                                 : DrawnSegment();
        if (is_picked) {
            pick(index, drawn, picks);
        }
        if (segment.gives_depths) {
            depths = {};
        }
        exchange(segment, drawn.pixels);
    }
    band_.finish();
    start_gathering();
    return picks;
}

PixelList JointSegments::finish() {
    for (const PictureChannel::Pending& pending : round_cursor_) {
        if (pending) {
            channel_.wait(pending);
        }
    }
    channel_.wait(gathering_);
    return channel_.rank() == 0 ? result_ : PixelList();
}

std::optional<Picker::Found> JointSegments::choose(std::vector<PartPick> picks) const {
    std::erase_if(picks, [&](const PartPick& pick) {
        const PictureChannel::Pending& nearest = round_cursor_[pick.segment];
        return nearest && nearest->words[pick.word] != pick.key;
    });
    std::ranges::stable_sort(
        picks, {}, [](const PartPick& pick) { return std::pair(pick.segment, pick.key); });
    std::optional<Picker::Found> best;
    for (PartPick& pick : picks) {
        if (!best || pick.found.beats(*best)) {
            best = std::move(pick.found);
        }
    }
    return best;
}

} // namespace transom::present
