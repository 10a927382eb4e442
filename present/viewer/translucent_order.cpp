#include "present/viewer/translucent_order.hpp"

#include <glm/common.hpp>
#include <glm/vector_relational.hpp>

#include <algorithm>
#include <map>
#include <tuple>

namespace transom::present {
namespace {

/// Blocks that only touch, to within rounding, do not.
bool overlaps(const Bounds& one, const Bounds& other) {
    const glm::dvec3 shared = glm::min(one.high, other.high) - glm::max(one.low, other.low);
    return glm::all(
        glm::greaterThan(shared, 1e-5 * glm::min(one.high - one.low, other.high - other.low)));
}

/// The blocks of one projection are mixed wherever they lie, and so are splats.
bool belong_together(const TranslucentLayer& one, const TranslucentLayer& other) {
    using enum LayerSpec::Translucency;
    return one.kind == other.kind &&
           (one.kind == splats || one.kind == splat_depths ||
            (one.kind == projection && !one.group.empty() && one.group == other.group));
}

} // namespace

std::vector<std::vector<std::size_t>> mixing_groups(const std::vector<TranslucentLayer>& layers,
                                                    const ViewMatrices& matrices) {
    // By their distance, the first layer of those that overlap, and their kind.
    std::map<std::tuple<double, std::size_t, LayerSpec::Translucency>, std::vector<std::size_t>>
        groups;
    std::vector<bool> is_taken(layers.size());
    for (std::size_t first = 0; first < layers.size(); ++first) {
        if (is_taken[first]) {
            continue;
        }
        is_taken[first] = true;
        std::vector<std::size_t> cluster = {first};
        Bounds around = layers[first].box;
        for (std::size_t member = 0; member < cluster.size(); ++member) {
            const Bounds& box = layers[cluster[member]].box;
            around = around.with(box);
            for (std::size_t other = first + 1; other < layers.size(); ++other) {
                if (!is_taken[other] && (overlaps(box, layers[other].box) ||
                                         belong_together(layers[cluster[member]], layers[other]))) {
                    is_taken[other] = true;
                    cluster.push_back(other);
                }
            }
        }
        const double nearness =
            (matrices.view * glm::dvec4(around.low / 2.0 + around.high / 2.0, 1)).z;
        for (const std::size_t member : cluster) {
            groups[{nearness, first, layers[member].kind}].push_back(layers[member].number);
        }
    }
    std::vector<std::vector<std::size_t>> in_order;
    in_order.reserve(groups.size());
    for (auto& [place, group] : groups) {
        in_order.push_back(std::move(group));
    }
    return in_order;
}

} // namespace transom::present
