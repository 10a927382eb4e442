#include "present/layers/placed.hpp"

namespace transom::present {

Placed::Placed(interop::Subscription& subscription, std::shared_ptr<const Recipe> recipe,
               std::function<void()> changed)
    : subscription_(subscription), recipe_(std::move(recipe)) {
    std::size_t watched = 0;
    try {
        for (; watched < recipe_->arrays.size(); ++watched) {
            subscription_.watch(recipe_->arrays[watched]);
        }
        if (recipe_->shaders) {
            subscription_.check();
            program_ = std::make_shared<Program>(subscription_.gpu(), recipe_->shaders,
                                                 std::move(changed));
        }
    } catch (...) {
        unwatch(watched);
        throw;
    }
}

Placed::~Placed() {
    unwatch(recipe_->arrays.size());
}

void Placed::unwatch(std::size_t count) noexcept {
    for (std::size_t index = 0; index < count; ++index) {
        subscription_.unwatch(recipe_->arrays[index]);
    }
}

Needs needs_of(const Layers& layers) {
    Needs all;
    for (const std::shared_ptr<const Placed>& layer : layers) {
        const Needs own = layer->program() ? layer->program()->needs() : Needs{};
        all = {all.camera || own.camera || layer->recipe().space != Recipe::Space::none,
               all.time || own.time, all.mouse || own.mouse};
    }
    return all;
}

} // namespace transom::present
