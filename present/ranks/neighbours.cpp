#include "present/ranks/neighbours.hpp"

#include <glm/vector_relational.hpp>

namespace transom::present {

bool do_touch(const Bounds& one, const Bounds& other, double reach) noexcept {
    return glm::all(glm::lessThanEqual(one.low - reach, other.high)) &&
           glm::all(glm::lessThanEqual(other.low, one.high + reach));
}

std::map<int, Bounds> find_neighbours(PictureChannel& channel, const std::optional<Bounds>& own,
                                      double reach) {
    struct Entry {
        Bounds box = {};
        Word has_box = 0;
    };
    // Adding zeros leaves the bits as they are.
    WordList words;
    for (int rank = 0; rank < channel.size(); ++rank) {
        append_words(words, own && rank == channel.rank() ? Entry{*own, 1} : Entry());
    }
    words = channel.run(TRANSOM_COLLECTIVE_ALL_SUM, std::move(words));
    std::span<const Word> rest = words;
    std::map<int, Bounds> neighbours;
    for (int rank = 0; own && rank < channel.size(); ++rank) {
        const auto [box, has_box] = take_words<Entry>(rest);
        if (has_box != 0 && rank != channel.rank() && do_touch(*own, box, reach)) {
            neighbours[rank] = box;
        }
    }
    return neighbours;
}

} // namespace transom::present
