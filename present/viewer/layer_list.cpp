#include "present/viewer/layer_list.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <thread>

namespace transom::present {
namespace {

constexpr std::size_t most_layers = 1024;

/// Tells each panel's camera what kinds of layer it has to frame.
void arrange(Viewports& viewports, const Layers& layers) {
    std::array<CameraController::Contents, most_panels> panels = {};
    std::size_t count = 1;
    for (const std::shared_ptr<const LayerInstance>& layer : layers) {
        const LayerSpec& spec = layer->spec();
        const auto panel = static_cast<std::size_t>(spec.panel);
        CameraController::Contents& has = panels[panel];
        has.has_solid = has.has_solid || spec.space == LayerSpec::Space::solid;
        has.has_flat = has.has_flat || spec.space == LayerSpec::Space::flat ||
                       spec.space == LayerSpec::Space::backdrop;
        has.rows_run_down = has.rows_run_down || spec.rows_run_down;
        has.is_measured = has.is_measured || spec.is_measured;
        count = std::max(count, panel + 1);
    }
    viewports.arrange({panels.data(), count});
}

} // namespace

std::shared_ptr<const LayerInstance>
LayerList::instantiate(const std::shared_ptr<const LayerSpec>& spec,
                       const std::shared_ptr<const LayerInstance>& earlier) {
    auto layer = std::make_shared<const LayerInstance>(
        subscription_, spec, [this] { parameters_changed_.raise(); },
        earlier ? earlier->program().get() : nullptr);
    if (layer->program()) {
        reloader_.add(layer->program());
    }
    return layer;
}

void LayerList::notify_changed(std::unique_lock<std::mutex>& lock) {
    has_changed_ = true;
    arrange(viewports_, layers_);
    lock.unlock();
    subscription_.wake();
}

std::uint64_t LayerList::add(const std::shared_ptr<const LayerSpec>& spec) {
    auto layer = instantiate(spec, nullptr);
    std::unique_lock lock(mutex_);
    if (layers_.size() == most_layers) {
        throw Error(fmt::format("the viewer has {} layers, which is the most; remove some, or "
                                "change one with Layer::set",
                                most_layers));
    }
    layers_.push_back(std::move(layer));
    const std::uint64_t id = ids_.emplace_back(++last_id_);
    notify_changed(lock);
    return id;
}

void LayerList::replace(std::uint64_t id, const std::shared_ptr<const LayerSpec>& spec) {
    auto layer = spec ? instantiate(spec, find(id)) : nullptr;
    std::unique_lock lock(mutex_);
    const auto at = std::ranges::find(ids_, id) - ids_.begin();
    if (at == std::ssize(ids_)) {
        return;
    }
    if (layer) {
        layer->succeed(*layers_.begin()[at]);
    }
    layers_.begin()[at].swap(layer);
    std::erase_if(replaced_, [](const auto& each) { return each.expired(); });
    replaced_.emplace_back(layer);
    if (!spec) {
        layers_.erase(layers_.begin() + at);
        ids_.erase(ids_.begin() + at);
    }
    notify_changed(lock);
}

std::shared_ptr<const LayerInstance> LayerList::find(std::uint64_t id) const {
    const std::scoped_lock lock(mutex_);
    const auto at = std::ranges::find(ids_, id) - ids_.begin();
    return at == std::ssize(ids_) ? nullptr : layers_.begin()[at];
}

std::vector<std::string> LayerList::names() const {
    const std::scoped_lock lock(mutex_);
    std::vector<std::string> names;
    names.reserve(layers_.size());
    for (const std::shared_ptr<const LayerInstance>& layer : layers_) {
        names.push_back(layer->spec().name);
    }
    return names;
}

void LayerList::await_replaced() {
    std::unique_lock lock(mutex_);
    const std::vector<std::weak_ptr<const LayerInstance>> replaced = replaced_;
    lock.unlock();
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(5);
    while (!std::ranges::all_of(replaced, [](const auto& each) { return each.expired(); }) &&
           std::chrono::steady_clock::now() < deadline) {
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
}

// Only this thread changes a guest's list, so it needs no lock to read that.
void LayerList::mirror(const LayerList& originals) {
    std::unique_lock theirs(originals.mutex_);
    Layers wanted = originals.layers_;
    std::vector<std::uint64_t> ids = originals.ids_;
    theirs.unlock();
    if (wanted != originals_) {
        Layers mirrors;
        for (std::size_t index = 0; index < wanted.size(); ++index) {
            const auto was =
                static_cast<std::size_t>(std::ranges::find(ids_, ids[index]) - ids_.begin());
            if (was < ids_.size() && originals_[was] == wanted[index]) {
                mirrors.push_back(layers_[was]);
                continue;
            }
            mirrors.push_back(std::make_shared<const LayerInstance>(
                subscription_, wanted[index], [this] { parameters_changed_.raise(); }));
            if (was < ids_.size()) {
                mirrors.back()->is_visible = layers_[was]->is_visible.load();
            }
        }
        std::unique_lock lock(mutex_);
        layers_.swap(mirrors);
        originals_.swap(wanted);
        ids_.swap(ids);
        notify_changed(lock);
    }
    for (const std::shared_ptr<const LayerInstance>& layer : layers_) {
        layer->follow();
    }
}

void LayerList::clear() noexcept {
    // Declared before the lock, so that the layers are destroyed after it is released.
    Layers gone;
    Layers mirrored;
    const std::scoped_lock lock(mutex_);
    gone.swap(layers_);
    mirrored.swap(originals_);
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
