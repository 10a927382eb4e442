// A layer's transform and its grid's coordinates decide its bounds, and so the camera. The host
// therefore reads them, in double precision, before it records the picture. They are few numbers,
// and are read only when a frame has changed them.
#pragma once

#include "present/layers/common/attribute.hpp"
#include "present/render/inquiry.hpp"

namespace transom::present {

/// Far more than any grid has along one axis.
constexpr std::size_t most_coordinates = std::size_t{1} << 20U;

/// Checks the options, and sets the layer's `placing` if they are not empty. `values` is the array
/// that the coordinates belong to.
void add_transform(LayerSpec& layer, const Transform& transform);
void add_coordinates(LayerSpec& layer, const std::vector<View>& coordinates,
                     const AnyArray& values);
/// Has the host read all of a view's numbers too. Call it after the two above. The result is valid
/// until the next call.
Attribute& add_host_numbers(LayerSpec& layer, const char* option, const View& view);

/// One for each layer that is drawn.
class PlacementReader {
public:
    /// Records copies of what has changed.
    void ask(const VulkanDevice& gpu, const LayerSpec& layer, const vulkan::Lease& lease,
             Inquiry& inquiry);
    /// Once the inquiry has run. Throws the layer's error for numbers that place nothing.
    [[nodiscard]] std::shared_ptr<const Placement> take(const LayerSpec& layer);

private:
    /// One attribute's numbers, and where each lies in the buffer. Negative for one that is zero.
    struct Copied {
        std::vector<std::int64_t> offsets;
        bool is_written;
    };

    [[nodiscard]] std::vector<double> numbers(const Attribute& attribute,
                                              const Copied& copied) const;

    interop::Buffer buffer_;
    std::size_t bytes_ = 0;
    /// What has been asked for and not taken, and the last frame that changed any of it.
    std::vector<Copied> asked_;
    std::uint64_t asked_frame_ = 0;
    bool has_values_ = false;
    std::shared_ptr<const Placement> placement_;
    std::uint64_t frame_ = 0;
};

} // namespace transom::present
