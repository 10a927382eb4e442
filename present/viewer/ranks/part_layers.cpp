#include "present/viewer/ranks/part_layers.hpp"

#include <algorithm>

namespace transom::present {

std::optional<std::size_t> PartLayers::find_mirror(const ListedLayer& original,
                                                   const LayerSetting& setting) const {
    // A mirror cannot go back to the program's value of a parameter.
    const auto is_still_chosen = [&](const std::string& name) {
        return std::ranges::any_of(setting.parameters,
                                   [&](const auto& each) { return each.first == name; });
    };
    for (std::size_t index = 0; index < origins_.size(); ++index) {
        if (origins_[index].original.lock() == original.instance &&
            std::ranges::all_of(origins_[index].chosen, is_still_chosen)) {
            return index;
        }
    }
    return std::nullopt;
}

void PartLayers::put_caches_aside() {
    for (std::size_t index = 0; index < drawn_.size(); ++index) {
        if (drawn_[index].cache) {
            caches_[listed_[index].id] = std::move(drawn_[index].cache);
        }
    }
}

void PartLayers::set(const Layers& originals, std::span<const LayerSetting> settings) {
    std::vector<Origin> origins;
    std::vector<std::optional<std::size_t>> earlier;
    Layers listed;
    for (std::size_t index = 0; index < originals.size(); ++index) {
        const ListedLayer& original = originals[index];
        const LayerSetting& setting = settings[index];
        const std::optional<std::size_t> was = earlier.emplace_back(find_mirror(original, setting));
        ListedLayer& layer = listed.emplace_back(
            was ? listed_[*was]
                : ListedLayer{original.id, std::make_shared<const LayerInstance>(
                                               subscription_, original.instance, [] {})});
        layer.choices = {setting.style, setting.is_visible};
        Origin& origin = origins.emplace_back(Origin{original.instance, {}});
        layer.instance->follow();
        for (const auto& [name, numbers] : setting.parameters) {
            if (const std::shared_ptr<Program>& program = layer.instance->program()) {
                program->set_from_ui(name, numbers);
                origin.chosen.push_back(name);
            }
        }
        layer.instance->follow();
    }
    apply_styles(listed);

    put_caches_aside();
    std::vector<DrawnLayer> drawn(listed.begin(), listed.end());
    for (std::size_t index = 0; index < drawn.size(); ++index) {
        DrawnLayer& layer = drawn[index];
        layer.whole = std::make_unique<WholeLayer>();
        if (auto cache = caches_.extract(listed[index].id); cache && layer.spec->inquires) {
            layer.cache = std::move(cache.mapped());
        }
        if (const std::optional<std::size_t> was = earlier[index]) {
            layer.take_over(drawn_[*was]);
        }
    }
    drawn_ = std::move(drawn);
    listed_ = std::move(listed);
    origins_ = std::move(origins);
    caches_.clear();
}

void PartLayers::keep_only(const Layers& originals) {
    put_caches_aside();
    for (std::size_t index = drawn_.size(); index-- > 0;) {
        if (std::ranges::count(originals, origins_[index].original.lock(),
                               &ListedLayer::instance) == 0) {
            const auto at = static_cast<std::ptrdiff_t>(index);
            // It refers to its spec.
            drawn_[index].renderer.reset();
            drawn_.erase(drawn_.begin() + at);
            listed_.erase(listed_.begin() + at);
            origins_.erase(origins_.begin() + at);
        }
    }
    std::erase_if(caches_, [&](const auto& each) {
        return std::ranges::count(originals, each.first, &ListedLayer::id) == 0;
    });
}

} // namespace transom::present
