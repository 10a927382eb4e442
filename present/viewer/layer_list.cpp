#include "present/viewer/layer_list.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <thread>

namespace transom::present {
namespace {

constexpr std::size_t most_layers = 1024;

/// Tells each panel's camera what kinds of layer it has to frame, and the layout which bars there
/// are.
void arrange(Viewports& viewports, const Layers& layers) {
    std::array<CameraController::Contents, most_panels> panels = {};
    std::size_t count = 1;
    for (const ListedLayer& layer : layers) {
        const LayerSpec& spec = *layer.spec;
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

    const std::vector<BarPlace> bars = bars_of(layers);
    const auto bars_in = [&](std::optional<int> panel) {
        return static_cast<std::size_t>(std::ranges::count(bars, panel, &BarPlace::panel));
    };
    viewports.furnish([&](Furnishing& furnishing) {
        furnishing.shared_bars = bars_in(std::nullopt);
        for (int panel = 0; panel < most_panels; ++panel) {
            furnishing.panels.begin()[panel].bars = bars_in(panel);
        }
    });
}

/// `id` is that of the layer that `spec` replaces, or zero.
void check_chart_can_show(const LayerSpec& spec, std::uint64_t id, const Layers& layers,
                          bool has_ui) {
    if (spec.is_chart && !has_ui) {
        throw spec.error("it is drawn only with the viewer's `ui`, which is off; turn that on");
    }
    std::array<bool, most_panels> is_taken = {};
    const LayerSpec* clash = nullptr;
    for (const ListedLayer& layer : layers) {
        if (const LayerSpec& other = *layer.spec; layer.id != id) {
            is_taken[static_cast<std::size_t>(other.panel)] = true;
            clash = other.panel == spec.panel && other.is_chart != spec.is_chart ? &other : clash;
        }
    }
    if (clash != nullptr) {
        const auto unused = std::ranges::find(is_taken, false) - is_taken.begin();
        throw spec.error(fmt::format(
            "panel {} has the {} \"{}\", and curves and histograms cannot share a panel with other "
            "layers; give it another `panel`{}",
            spec.panel, clash->kind, clash->name,
            unused < most_panels ? fmt::format(", such as {}", unused) : ""));
    }
}

/// Null if there is none.
template <class List>
auto* with_id(List& layers, std::uint64_t id) {
    const auto found = std::ranges::find(layers, id, &ListedLayer::id);
    return found != layers.end() ? &*found : nullptr;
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
    ++changes_;
    apply_styles(layers_);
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
    check_chart_can_show(*spec, 0, layers_, has_ui_);
    const std::uint64_t id = ++last_id_;
    layers_.push_back({id, std::move(layer)});
    notify_changed(lock);
    return id;
}

void LayerList::replace(std::uint64_t id, const std::shared_ptr<const LayerSpec>& spec) {
    auto layer = spec ? instantiate(spec, find(id)) : nullptr;
    // Like the old instance, the old spec is destroyed after the lock is released.
    std::shared_ptr<const LayerSpec> styled;
    std::unique_lock lock(mutex_);
    ListedLayer* listed = with_id(layers_, id);
    if (listed == nullptr) {
        return;
    }
    if (layer) {
        check_chart_can_show(*spec, id, layers_, has_ui_);
        layer->succeed(*listed->instance);
    }
    listed->instance.swap(layer);
    listed->spec.swap(styled);
    std::erase_if(replaced_, [](const auto& each) { return each.expired(); });
    replaced_.emplace_back(layer);
    std::erase_if(layers_, [](const ListedLayer& each) { return !each.instance; });
    notify_changed(lock);
}

std::shared_ptr<const LayerInstance> LayerList::find(std::uint64_t id) const {
    const std::scoped_lock lock(mutex_);
    const ListedLayer* listed = with_id(layers_, id);
    return listed != nullptr ? listed->instance : nullptr;
}

void LayerList::set_visible(std::uint64_t id, bool is_visible) {
    std::unique_lock lock(mutex_);
    if (ListedLayer* listed = with_id(layers_, id);
        listed != nullptr && std::exchange(listed->is_wanted, is_visible) != is_visible) {
        notify_changed(lock);
    }
}

bool LayerList::is_visible(std::uint64_t id) const {
    const std::scoped_lock lock(mutex_);
    const ListedLayer* listed = with_id(layers_, id);
    return listed != nullptr && listed->is_visible();
}

void LayerList::choose(std::uint64_t id, const Choices& choices) {
    std::unique_lock lock(mutex_);
    if (ListedLayer* listed = with_id(layers_, id);
        listed != nullptr && std::exchange(listed->choices, choices) != choices) {
        notify_changed(lock);
    }
}

std::vector<std::string> LayerList::names() const {
    const std::scoped_lock lock(mutex_);
    std::vector<std::string> names;
    names.reserve(layers_.size());
    for (const ListedLayer& layer : layers_) {
        names.push_back(layer.spec->name);
    }
    return names;
}

Layers LayerList::snapshot() const {
    const std::scoped_lock lock(mutex_);
    return layers_;
}

std::uint64_t LayerList::changes() const {
    const std::scoped_lock lock(mutex_);
    return changes_;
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

// Only this thread changes a guest's list, so it needs no lock to read that. A guest starts with
// the choices that were made in the original, and from then on has its own.
void LayerList::mirror(const LayerList& originals) {
    std::unique_lock theirs(originals.mutex_);
    const bool has_changed =
        std::exchange(mirrored_changes_, originals.changes_) != originals.changes_;
    Layers wanted = has_changed ? originals.layers_ : Layers();
    theirs.unlock();
    if (has_changed) {
        Layers mirrors;
        for (const ListedLayer& original : wanted) {
            const ListedLayer* was = with_id(layers_, original.id);
            ListedLayer& layer = mirrors.emplace_back(was != nullptr ? *was : original);
            layer.is_wanted = original.is_wanted;
            if (was == nullptr || with_id(originals_, original.id)->instance != original.instance) {
                layer.instance = std::make_shared<const LayerInstance>(
                    subscription_, original.instance, [this] { parameters_changed_.raise(); });
                layer.spec = nullptr;
            }
        }
        std::unique_lock lock(mutex_);
        layers_.swap(mirrors);
        originals_.swap(wanted);
        notify_changed(lock);
    }
    for (const ListedLayer& layer : layers_) {
        layer.instance->follow();
    }
}

void LayerList::clear() noexcept {
    // Declared before the lock, so that the layers are destroyed after it is released.
    Layers gone;
    Layers mirrored;
    const std::scoped_lock lock(mutex_);
    gone.swap(layers_);
    mirrored.swap(originals_);
    ++changes_;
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
