#include "present/viewer/layer_placer.hpp"

#include <map>
#include <tuple>

namespace transom::present {

void join_blocks(std::span<DrawnLayer> layers, const vulkan::Lease* lease, const Commands& commands,
                 Pipelines& pipelines) {
    // One rank's part is a block, with or without a group.
    using Field = std::tuple<std::string_view, std::string_view, int, const DrawnLayer*>;
    const auto field_of = [](const DrawnLayer& layer) {
        return Field(layer.spec->kind, layer.spec->group, layer.spec->panel,
                     layer.spec->group.empty() ? &layer : nullptr);
    };
    const auto for_each_block = [&](const auto& step) {
        for (DrawnLayer& layer : layers) {
            if (layer.is_drawn() && layer.spec->is_block &&
                (layer.whole ? layer.whole->box.has_value() : !layer.spec->group.empty())) {
                layer.attempt(commands, pipelines, [&] { step(layer); });
            }
        }
    };
    std::map<Field, Bounds> wholes;
    for_each_block([&](const DrawnLayer& layer) {
        const Bounds own =
            (layer.whole ? layer.whole->box : layer.renderer->bounds(lease)).value_or(Bounds{});
        Bounds& whole = wholes.try_emplace(field_of(layer), own).first->second;
        whole = whole.with(own);
    });
    for_each_block([&](const DrawnLayer& layer) { layer.renderer->join(wholes[field_of(layer)]); });
}

void place_layers(const VulkanDevice& gpu, std::span<DrawnLayer> layers, const vulkan::Lease& lease,
                  Inquiry& inquiry, const Commands& commands, Pipelines& pipelines) {
    const auto for_each = [&](const auto& is_meant, const auto& step) {
        for (DrawnLayer& layer : layers) {
            if (layer.is_drawn() && is_meant(*layer.spec)) {
                layer.attempt(commands, pipelines, [&] { step(layer); });
            }
        }
    };
    const auto is_placed = [](const LayerSpec& spec) { return spec.placing != nullptr; };
    for_each(is_placed,
             [&](DrawnLayer& layer) { layer.placement.ask(gpu, *layer.spec, lease, inquiry); });
    inquiry.run(lease);
    for_each(is_placed, [](DrawnLayer& layer) {
        layer.renderer->set_placement(layer.placement.take(*layer.spec));
    });

    join_blocks(layers, &lease, commands, pipelines);

    std::map<std::pair<int, LayerSpec::Translucency>, LayerRenderer*> firsts;
    for_each([](const LayerSpec& spec) { return spec.is_pooled; },
             [&](const DrawnLayer& layer) {
                 LayerRenderer*& first = firsts[{layer.spec->panel, layer.spec->translucency}];
                 LayerRenderer& leader = first != nullptr ? *first : *layer.renderer;
                 layer.renderer->pool(lease, leader);
                 first = &leader;
             });
}

} // namespace transom::present
