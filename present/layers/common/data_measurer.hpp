// Measures a layer on the device, in the submission that draws it:
//
// 1. measure.comp reads every element once, for extremes, counts, and the elements to mark.
// 2. percentile.comp finds the ends of the range that are percentiles, if there are any.
// 3. summarise.comp merges all that, and works out the colormap's scale for the draws.
//
// The host gets a copy for colour bars, the camera and the program, which it reads once the picture
// has finished.
//
// Most pictures measure only what they cannot be drawn without, which may be nothing: the colours
// if the range is fitted, and the auxiliary attribute. A complete measurement also reads the
// positions. It is made when `DrawContext::measures_all`, and gives the findings and the bounds.
#pragma once

#include "present/layers/common/builtin_spec.hpp"
#include "present/layers/common/host_slice.hpp"
#include "present/layers/common/scratch_buffer.hpp"
#include "present/layers/common/shader_inputs.hpp"
#include "present/layers/common/stray_finder.hpp"

#include <optional>
#include <span>

namespace transom::present {

/// Its buffer is the `StatsBuffer` of colors.glsl: the palette, and then the stats.
class DataMeasurer {
public:
    static constexpr VkDeviceSize stats_offset = sizeof(Palette);

    DataMeasurer(const VulkanDevice& gpu, const BuiltinSpec& spec, HostSlice<glsl::DataStats> copy);

    [[nodiscard]] VkBuffer buffer() const noexcept { return buffer_.handle.get(); }
    [[nodiscard]] VkDeviceAddress address() const noexcept { return buffer_.address; }

    /// A layer's shader that takes the place of measure.comp, to make more of the same reads.
    struct OwnPass {
        Code code;
        std::uint32_t variant;
        /// How many could have work.
        std::size_t threads;
        /// Whether it includes measure.glsl, whose flags are then added to its variant.
        bool extends_usual = false;
    };

    /// Whether the data as of that frame has been measured.
    [[nodiscard]] bool has_measured(std::uint64_t frame) const noexcept {
        return measured_frame_ == frame;
    }

    // For each picture, in this order.
    /// Decides what to measure of so many elements, in the data as of that frame. The result goes
    /// into the uniform block. Of a known `whole`, it marks what is rare there.
    glsl::Measuring plan(const DrawContext& context, std::uint64_t frame, std::uint32_t elements,
                         std::uint32_t first_position, bool is_cropped,
                         std::uint32_t vertices_per_mark, const std::optional<OwnPass>& own_pass,
                         const WholeLayer* whole);
    /// Records what was planned. True if that was anything. Of a `whole`, it then takes the
    /// extremes and the percentiles in place of its own, or counts the next digits of those.
    bool measure(const DrawContext& context, const ShaderInputs& inputs, const WholeLayer* whole);
    /// Gives all of them one scale, which spans their own. `all` starts with itself.
    void share_scale(const DrawContext& context, const ShaderInputs& inputs,
                     std::span<const DataMeasurer* const> all);
    /// Counts the values if the context asks for that, and they are new. True if it does.
    bool count_values(const DrawContext& context, const ShaderInputs& inputs);
    /// Turns the contours' levels into fractions of the scale as it now is.
    void place_contours(const DrawContext& context, const ShaderInputs& inputs) const;
    /// Counts the elements that have an index out of range, if all is being measured.
    void check_indices(const DrawContext& context, const ShaderInputs& inputs,
                       std::uint32_t elements) const;
    /// Sets a part of the stats to zero, for the next dispatch.
    void clear(const DrawContext& context, std::size_t offset, std::size_t bytes) const;
    /// Whether the picture measures the box round the positions.
    [[nodiscard]] bool is_measuring_all() const noexcept {
        return planned_.variant && planned_.is_complete;
    }
    void copy_to_host(const DrawContext& context) const;
    /// Whether the picture's `marks_draw` may draw anything.
    [[nodiscard]] bool may_mark(const DrawContext& context) const noexcept;
    /// Once the picture has finished.
    void finish();
    /// After that: prolongs the search by one complete measurement.
    void measure_again() noexcept { complete_frame_.reset(); }
    /// Has the next picture measure and count all, even if the data is the same.
    void forget() noexcept { complete_frame_ = measured_frame_ = counted_frame_ = std::nullopt; }

    // As of the last finished picture.
    /// Whether the findings and the bounds are of its data.
    [[nodiscard]] bool is_complete() const noexcept { return complete_frame_ == planned_.frame; }
    /// Whether the bounds are not known yet, or a search for strays is under way.
    [[nodiscard]] bool is_searching() const noexcept {
        return spec_.is_measured && (!complete_frame_ || strays_.is_searching());
    }
    [[nodiscard]] const Findings& findings() const noexcept { return findings_; }
    [[nodiscard]] const std::optional<Ends>& ends() const noexcept { return ends_; }
    [[nodiscard]] const std::optional<Histogram>& histogram() const noexcept { return histogram_; }
    [[nodiscard]] const std::optional<Ends>& second_ends() const noexcept { return second_ends_; }
    [[nodiscard]] const glsl::DataStats& stats() const noexcept { return *copy_.mapped; }
    /// The auxiliary attribute's greatest length, or zero. The second leaves out the strays.
    [[nodiscard]] double longest() const noexcept { return longest_; }
    [[nodiscard]] double longest_of_rest() const noexcept { return longest_of_rest_; }
    [[nodiscard]] const Rarity& rarity() const noexcept { return rarity_; }
    /// The box round the positions, if any is finite.
    [[nodiscard]] const std::optional<Bounds>& bounds() const noexcept { return bounds_; }
    /// That round all but the strays, if there are any.
    [[nodiscard]] const std::optional<Bounds>& rest() const noexcept { return strays_.rest(); }

private:
    struct Plan {
        /// The last frame that changed the data, and the frame of the picture.
        std::uint64_t frame;
        std::uint64_t picture_frame;
        std::uint32_t elements;
        /// As `DrawBlock` has it.
        std::uint32_t first_position;
        std::uint32_t groups;
        /// Unset if nothing is measured.
        std::optional<std::uint32_t> variant;
        bool is_complete;
        std::optional<OwnPass> own_pass;
        bool is_cropped;
        bool counts_values = false;
        bool takes_whole = false;
    };

    /// For the lists of NaNs and of infinities: the most elements that each may have.
    using Rooms = std::array<std::uint32_t, 2>;

    [[nodiscard]] static Rooms rooms_for(std::uint32_t elements, const WholeLayer* whole) noexcept;
    /// Whether the last measurement would have marked other values with those.
    [[nodiscard]] bool marks_differ_with(const Rooms& rooms) const noexcept;
    /// Makes room for the groups' results and the lists, and says where they lie.
    void lay_out(glsl::Measuring& measuring);
    void measure_own(const DrawContext& context, const ShaderInputs& inputs, std::uint32_t variant,
                     bool finds_percentiles);
    void count_digits(const DrawContext& context, const ShaderInputs& inputs,
                      std::uint32_t byte) const;
    void take_whole(const DrawContext& context, const ShaderInputs& inputs,
                    const WholeLayer& whole);

    const BuiltinSpec& spec_;
    interop::Buffer buffer_;
    ScratchBuffer work_;
    /// The addresses of the stats in a range's group.
    ScratchBuffer group_;
    HostSlice<glsl::DataStats> copy_;
    bool is_initialised_ = false;

    Plan planned_ = {};
    /// The `frame` of the last measurement, and of the last complete one.
    std::optional<std::uint64_t> measured_frame_;
    std::optional<std::uint64_t> complete_frame_;
    /// Whether the last measurement has listed any value that is not finite.
    bool has_marks_ = false;
    Rooms rooms_ = {};
    Rarity rarity_;

    Findings findings_;
    std::optional<Ends> ends_;
    std::optional<Ends> second_ends_;
    std::optional<std::uint64_t> counted_frame_;
    std::optional<Histogram> histogram_;
    double longest_ = 0;
    double longest_of_rest_ = 0;
    std::optional<Bounds> bounds_;
    StrayFinder strays_;
};

} // namespace transom::present
