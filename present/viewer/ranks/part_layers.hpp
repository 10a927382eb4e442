#pragma once

#include "present/viewer/drawn_layer.hpp"
#include "present/viewer/ranks/order.hpp"

#include <map>
#include <span>

namespace transom::present {

/// One rank's layers for a joint picture: mirrors of the program's as they were in the picture's
/// step, in the styles that rank 0 has ordered. A layer that stays the same keeps its renderer.
class PartLayers {
public:
    explicit PartLayers(interop::Subscription& subscription) : subscription_(subscription) {}

    /// There is a setting for each of the program's layers. With no lease open.
    void set(const Layers& originals, std::span<const LayerSetting> settings);
    /// Lets go of the layers that are no longer among those, and so of their arrays.
    void keep_only(const Layers& originals);

    [[nodiscard]] const Layers& listed() const noexcept { return listed_; }
    [[nodiscard]] std::span<DrawnLayer> drawn() noexcept { return drawn_; }

private:
    struct Origin {
        std::weak_ptr<const LayerInstance> original;
        /// The names of the parameters that a user has set.
        std::vector<std::string> chosen;
    };

    /// Of the mirror that can go on as that layer's.
    [[nodiscard]] std::optional<std::size_t> find_mirror(const ListedLayer& original,
                                                         const LayerSetting& setting) const;
    void put_caches_aside();

    interop::Subscription& subscription_;
    /// By the layers' ids. They outlast a change of options, and the renderers.
    std::map<std::uint64_t, std::unique_ptr<LayerCache>> caches_;
    // These have an entry for each layer.
    std::vector<Origin> origins_;
    Layers listed_;
    std::vector<DrawnLayer> drawn_;
};

} // namespace transom::present
