#include "present/viewer/layer_list.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace transom::present {
namespace {

constexpr std::size_t most_layers = 1024;

} // namespace

std::shared_ptr<const Placed> LayerList::place(const std::shared_ptr<const Recipe>& recipe) {
    auto layer =
        std::make_shared<const Placed>(subscription_, recipe, [this] { restyled_.raise(); });
    if (layer->program()) {
        reloader_.add(layer->program());
    }
    return layer;
}

void LayerList::announce(std::unique_lock<std::mutex>& lock) {
    has_changed_ = true;
    stage_.arrange(layers_);
    lock.unlock();
    subscription_.wake();
}

std::uint64_t LayerList::add(const std::shared_ptr<const Recipe>& recipe) {
    auto layer = place(recipe);
    std::unique_lock lock(mutex_);
    if (layers_.size() == most_layers) {
        throw Error(fmt::format("the viewer has {} layers, which is the most; remove some, or "
                                "change one with Layer::set",
                                most_layers));
    }
    layers_.push_back(std::move(layer));
    const std::uint64_t id = ids_.emplace_back(++last_id_);
    announce(lock);
    return id;
}

void LayerList::replace(std::uint64_t id, const std::shared_ptr<const Recipe>& recipe) {
    auto layer = recipe ? place(recipe) : nullptr;
    std::unique_lock lock(mutex_);
    const auto at = std::ranges::find(ids_, id) - ids_.begin();
    if (at == std::ssize(ids_)) {
        return;
    }
    if (layer) {
        layer->is_visible = layers_.begin()[at]->is_visible.load();
    }
    layers_.begin()[at].swap(layer);
    if (!recipe) {
        layers_.erase(layers_.begin() + at);
        ids_.erase(ids_.begin() + at);
    }
    announce(lock);
}

std::shared_ptr<const Placed> LayerList::find(std::uint64_t id) const {
    const std::scoped_lock lock(mutex_);
    const auto at = std::ranges::find(ids_, id) - ids_.begin();
    return at == std::ssize(ids_) ? nullptr : layers_.begin()[at];
}

void LayerList::clear() noexcept {
    // They are destroyed without the lock.
    Layers gone;
    const std::scoped_lock lock(mutex_);
    gone.swap(layers_);
    ids_.clear();
}

bool LayerList::has_changed() const {
    const std::scoped_lock lock(mutex_);
    return has_changed_;
}

std::optional<Layers> LayerList::take_changes() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(has_changed_, false) ? std::optional(layers_) : std::nullopt;
}

} // namespace transom::present
