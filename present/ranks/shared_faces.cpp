#include "present/ranks/shared_faces.hpp"

#include "present/ranks/neighbours.hpp"

#include <glm/geometric.hpp>

#include <numeric>

namespace transom::present {
namespace {

/// So that the sum over all ranks fits a word.
constexpr std::uint64_t checksum_bits = (std::uint64_t{1} << 40U) - 1;
/// On either side of a face in their order. Its copy is among the very nearest, and in a mesh that
/// has blown up every face is within the tolerance of thousands.
constexpr std::size_t most_compared_faces = 128;
constexpr Word words_in_face = sizeof(FacePlace) / sizeof(Word);

struct ListedFace {
    FacePlace place;
    int rank;
    /// Among the border's faces, if it is this rank's.
    std::size_t index = 0;
    /// What they are sorted by.
    double height = 0;
};

/// Along a direction that no mesh is likely to be flat in. It differs between two places by no more
/// than their distance.
double height_of(const FacePlace& face, glm::dvec3 origin) noexcept {
    return glm::dot(face.centre - origin, glm::dvec3(0.4656, 0.6823, 0.5636));
}

std::uint64_t checksum_of(const Border& border) noexcept {
    std::uint64_t sum = 0;
    for (std::size_t at = 0; at < border.sharing.size(); ++at) {
        sum += border.faces[at].digest * static_cast<std::uint64_t>(border.sharing[at]);
    }
    return sum;
}

std::size_t count_shared(const Border& border) noexcept {
    return border.sharing.size() - static_cast<std::size_t>(std::ranges::count(border.sharing, 0));
}

/// `drift` is by how much this rank's checksum has changed.
bool needs_matching(PictureChannel& channel, bool wants, std::uint64_t drift) {
    const WordList sums = channel.run(TRANSOM_COLLECTIVE_ALL_SUM,
                                      {wants ? 1 : 0, static_cast<Word>(drift & checksum_bits)});
    return sums[0] > 0 || (static_cast<std::uint64_t>(sums[1]) & checksum_bits) != 0;
}

std::optional<Bounds> box_round(const Border& border) {
    std::optional<Bounds> box;
    for (const auto& [face, digest] : border.faces) {
        if (face.tolerance > 0) {
            const Bounds own = {face.centre - face.tolerance, face.centre + face.tolerance};
            box = box.value_or(own).with(own);
        }
    }
    return box;
}

/// Nothing if there are too many.
std::optional<std::vector<ListedFace>> exchange_faces(PictureChannel& channel,
                                                      const Border& border) {
    const auto ranks = static_cast<std::size_t>(channel.size());
    const std::map<int, Bounds> neighbours = find_neighbours(channel, box_round(border));
    const auto for_each_sent = [&](const auto& visit) {
        for (const auto& [rank, box] : neighbours) {
            for (const auto& [face, digest] : border.faces) {
                if (face.tolerance > 0 && do_touch({face.centre, face.centre}, box)) {
                    visit(static_cast<std::size_t>(rank), face);
                }
            }
        }
    };
    Transfer counts(TRANSOM_COLLECTIVE_ALL_TO_ALL, WordList(ranks));
    counts.send_counts = counts.receive_counts = std::vector<std::int32_t>(ranks, 1);
    for_each_sent([&](std::size_t rank, const FacePlace&) { ++counts.words[rank]; });
    const PictureChannel::Pending counting = channel.start(std::move(counts));
    const Transfer& counted = channel.wait(counting);
    const Word most = std::max(std::reduce(counted.words.begin(), counted.words.end()),
                               std::reduce(counted.received.begin(), counted.received.end()));
    if (channel.run(TRANSOM_COLLECTIVE_ALL_MAX, {most})[0] > Word{most_exchanged_faces}) {
        return std::nullopt;
    }

    Transfer faces(TRANSOM_COLLECTIVE_ALL_TO_ALL, {});
    for (std::size_t rank = 0; rank < ranks; ++rank) {
        faces.send_counts.push_back(static_cast<std::int32_t>(counted.words[rank] * words_in_face));
        faces.receive_counts.push_back(
            static_cast<std::int32_t>(counted.received[rank] * words_in_face));
    }
    for_each_sent([&](std::size_t, const FacePlace& face) { append_words(faces.words, face); });
    const PictureChannel::Pending sending = channel.start(std::move(faces));
    std::span<const Word> words = channel.wait(sending).received;
    std::vector<ListedFace> received;
    for (std::size_t rank = 0; rank < ranks; ++rank) {
        for (Word at = 0; at < counted.received[rank]; ++at) {
            received.push_back({take_words<FacePlace>(words), static_cast<int>(rank)});
        }
    }
    return received;
}

/// A cell that both ranks have must not hide its own faces. But cells can be too thin to tell.
bool is_between_two_cells(const FacePlace& one, const FacePlace& other) noexcept {
    const double tolerance = std::min(one.tolerance, other.tolerance);
    return length_of(one.centre - other.centre) <= tolerance &&
           (length_of(one.cell_centre - other.cell_centre) > tolerance ||
            length_of(one.cell_centre - one.centre) <= 2 * tolerance);
}

/// As in Border. `all` is sorted, and has this rank's faces too.
std::int8_t sharing_of(std::span<const ListedFace> all, std::size_t at) {
    const ListedFace& own = all[at];
    const double tolerance = own.place.tolerance;
    all = all.first(std::min(at + most_compared_faces + 1, all.size()))
              .subspan(at - std::min(at, most_compared_faces));
    std::int8_t sharing = 0;
    bool is_odd = true;
    bool is_first = true;
    for (auto other =
             std::ranges::lower_bound(all, own.height - tolerance, {}, &ListedFace::height);
         other != all.end() && other->height < own.height + tolerance; ++other) {
        if (&*other != &own && is_between_two_cells(own.place, other->place)) {
            is_odd = !is_odd;
            is_first =
                is_first && std::pair(own.rank, own.index) < std::pair(other->rank, other->index);
            if (other->rank != own.rank) {
                sharing = other->rank > own.rank ? 1 : -1;
            }
        }
    }
    // Very thin cells can have many faces in one place. All but an outer one come in pairs.
    return is_odd && is_first ? std::int8_t{0} : sharing;
}

void match_faces(Border& border, std::vector<ListedFace> all, int own_rank) {
    border.sharing.assign(border.faces.size(), 0);
    if (all.empty()) {
        return;
    }
    for (std::size_t at = 0; at < border.faces.size(); ++at) {
        if (const FacePlace& own = border.faces[at].place; own.tolerance > 0) {
            all.push_back({own, own_rank, at});
        }
    }
    const glm::dvec3 origin = all[0].place.centre;
    for (ListedFace& face : all) {
        face.height = height_of(face.place, origin);
    }
    std::ranges::sort(all, {}, &ListedFace::height);
    for (std::size_t at = 0; at < all.size(); ++at) {
        if (all[at].rank == own_rank) {
            border.sharing[all[at].index] = sharing_of(all, at);
        }
    }
}

} // namespace

bool find_shared_faces(PictureChannel& channel, Border& border) {
    const bool wants = border.is_new || (border.has_moved && border.is_unsure);
    const std::uint64_t checksum =
        !wants && border.has_moved ? checksum_of(border) : border.checksum;
    if (!needs_matching(channel, wants, checksum - border.checksum)) {
        border.checksum = checksum;
        border.has_moved = false;
        return true;
    }
    std::optional<std::vector<ListedFace>> received = exchange_faces(channel, border);
    if (!received) {
        border.is_new = true;
        return false;
    }
    const std::size_t before = count_shared(border);
    match_faces(border, std::move(*received), channel.rank());
    border.checksum = checksum_of(border);
    const std::size_t shared = count_shared(border);
    border.most_shared = border.is_new ? shared : std::max(border.most_shared, shared);
    // A frame may have positions that are still zero, or a halo that lags. So the answer counts
    // only once it has come twice, and no face has parted.
    border.is_unsure =
        border.is_new || shared != before || shared < border.most_shared || shared == 0;
    border.is_new = border.has_moved = false;
    ++border.matchings;
    return true;
}

} // namespace transom::present
