#include "present/viewer/ranks/order.hpp"

#include <fmt/format.h>

namespace transom::present {

std::uint64_t signature_of(const LayerSpec& spec) {
    const LayerSpec::Percentiles percentiles = spec.percentiles();
    return std::hash<std::string>()(to_bytes(
        std::tuple(std::string(spec.kind), spec.name, spec.panel, spec.group, spec.types(),
                   spec.style(), spec.space, spec.translucency, spec.alpha, spec.sampling,
                   spec.blends, spec.merging, spec.counts_on, percentiles.shares,
                   percentiles.bytes)));
}

std::uint64_t signature_of(const Layers& layers) {
    std::vector<std::uint64_t> each(layers.size());
    std::ranges::transform(layers, each.begin(), [](const ListedLayer& layer) {
        return signature_of(*layer.instance->spec());
    });
    return std::hash<std::string>()(to_bytes(std::move(each)));
}

std::string describe_layers(const Layers& layers) {
    constexpr std::size_t most_named = 8;
    std::string text = layers.empty() ? "none" : "";
    for (std::size_t index = 0; index < std::min(layers.size(), most_named); ++index) {
        const LayerSpec& spec = *layers[index].instance->spec();
        const std::string types = spec.types();
        text += fmt::format("{}{} \"{}\"{}{}", index > 0 ? ", " : "", spec.kind, spec.name,
                            types.empty() ? "" : " of ", types);
    }
    return layers.size() > most_named
               ? fmt::format("{} and {} more", text, layers.size() - most_named)
               : text;
}

} // namespace transom::present
