#include "present/viewer/ranks/order.hpp"

#include <algorithm>

namespace transom::present {

std::uint64_t signature_of(const LayerSpec& spec) {
    const LayerSpec::Percentiles percentiles = spec.percentiles();
    return std::hash<std::string>()(to_bytes<true>(std::tuple(
        std::string(spec.kind), spec.name, spec.panel, spec.group, spec.types(), spec.style(),
        spec.space, spec.translucency, spec.alpha, spec.sampling, spec.blends, spec.merging,
        spec.counts_on, percentiles.shares, percentiles.bytes)));
}

std::uint64_t signature_of(const Layers& layers) {
    std::vector<std::uint64_t> each(layers.size());
    std::ranges::transform(layers, each.begin(), [](const ListedLayer& layer) {
        return signature_of(*layer.instance->spec());
    });
    return std::hash<std::string>()(to_bytes<true>(std::move(each)));
}

} // namespace transom::present
