#include "present/layers/image/image_spec.hpp"

#include "base/fork_safety.hpp"
#include "base/wording.hpp"
#include "present/layers/common/coloring.hpp"
#include "present/layers/common/curvilinear.hpp"
#include "present/layers/image/parameters.h"

#include <spirv/cover_vert.hpp>
#include <spirv/image_vert.hpp>
#include <text/field_frag.hpp>
#include <text/image_frag.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace transom::present {
namespace {

/// The shader finds a cell with float arithmetic.
constexpr std::size_t longest_side = std::size_t{1} << 24U;
constexpr int most_pictures = 65536;

Attribute::Axis channel_axis(const Image& image) {
    const Shape shape = image.pixels ? image.pixels.shape() : Shape{1};
    if ((shape.rank() != 3 && shape.rank() != 4) || image.pixels.element().components != 1 ||
        image.channels == Channels::none) {
        return Attribute::Axis::none;
    }
    // A batch's own axis comes before those of each picture.
    const std::size_t first = shape.rank() - 3;
    const bool is_guessed = image.channels == Channels::automatic;
    const auto fits = [&](std::size_t axis) {
        return shape[axis] == 1 || shape[axis] == 3 || shape[axis] == 4;
    };
    if (is_guessed && first == 1 && shape[1] > 1 && fits(1) && fits(3)) {
        throw Error("an Image's batch could have its channels first or last, as small filters can; "
                    "set `channels`");
    }
    const bool is_first = image.channels == Channels::first ||
                          (is_guessed && (first == 1 ? fits(1) : shape[2] > 4 && shape[0] <= 4));
    return !is_first    ? Attribute::Axis::last
           : first == 0 ? Attribute::Axis::first
                        : Attribute::Axis::second;
}

bool has_coordinates(const Image& image) {
    return std::ranges::any_of(image.coordinates, [](const View& along) { return bool(along); });
}

std::shared_ptr<const LayerSpec> curvilinear_spec(const Image& image) {
    const View& pixels = image.pixels;
    const bool is_first = channel_axis(image) == Attribute::Axis::first && !pixels.component_axis();
    // The image's own checks come first.
    Image plain = image;
    plain.positions = {};
    const ImageLayerSpec checked(plain);
    if (checked.is_batch) {
        throw checked.error("a batch takes no positions; leave them out, or pick one picture");
    }
    if (image.box || has_coordinates(image) || image.region || image.depth ||
        image.coloring.source || checked.curve() != 0) {
        throw checked.error("with positions it takes no box, coordinates, region, depth, coloring, "
                            "exposure, tone map, gamma or srgb; leave those out");
    }
    return make_curvilinear_spec(image, !is_first               ? pixels
                                        : pixels.shape()[0] > 1 ? components(pixels, 0)
                                                                : pixels.slice({0}));
}

} // namespace

ImageLayerSpec::ImageLayerSpec(const Image& image)
    : BuiltinSpec(base::worded("Image", "image"), image, image.pixels), options(image),
      is_field(has_coordinates(image) || image.values_on == Location::nodes || has_contours() ||
               placing) {
    check_choice("channels", image.channels, Channels::none);
    check_choice("tone_map", image.tone_map, ToneMap::aces);
    check_number("exposure", image.exposure, -100, false);
    check_number("gamma", image.gamma, 0, true);
    if (image.srgb && image.gamma != 1) {
        throw error("it has both srgb and a gamma, which would encode it twice; leave one out");
    }
    check_box(image.box, 2);
    check_channels();
    const Attribute& pixels =
        add(color_attribute, "pixels", image.pixels, channel_axis(image), true);
    is_batch = pixels.shape().size() == 3;
    check_batch();
    std::ignore = grid_in(pixels.view().array().shape());
    if (image.box) {
        check_flat(*image.box);
    }
    add_grid(pixels, 2, image.box, image.coordinates, image.values_on);
    check_contours();
    if (is_field && (image.depth || image.region)) {
        throw error(
            fmt::format("an image with coordinates, nodes, contours or a transform takes no {}",
                        image.depth ? "depth; leave it out" : "region; slice its array instead"));
    }
    if (image.depth) {
        add_scalars(auxiliary_attribute, "depth", image.depth, pixels.items());
        if (attributes[auxiliary_attribute].shape() != pixels.shape()) {
            throw attributes[auxiliary_attribute].mismatch(
                "it must have the height and the width of the pixels");
        }
    }
    space = image.depth ? Space::solid : is_field ? Space::flat : Space::backdrop;
    // The cursor's place alone tells which pixel of a backdrop it is on.
    writes_ids = space != Space::backdrop;
    has_faces = fills_panel = is_field;
    rows_run_down = !has_coordinates(image);
    is_in_pixels =
        !has_coordinates(image) && !image.box && !image.transform.view && !image.transform.matrix;
    is_unplaced = is_in_pixels && !image.depth;
    bytes_are_grey = true;
    shaders = coloring_spec(*this, image.coloring,
                            is_field ? Code(spirv::cover_vert) : Code(spirv::image_vert),
                            is_field ? text::field_frag : text::image_frag,
                            {.has_depth = static_cast<bool>(image.depth),
                             .blend = Blend::alpha,
                             .blends_with_depth = true});
    blends = shaders || pixels.channels() == 4;
    abuts = !blends && !image.depth;
}

void ImageLayerSpec::check_flat(const Box& box) const {
    const double low = box.min.doubles()[2];
    const double high = box.max.doubles()[2];
    if (low != 0 || high != 0) {
        throw error(fmt::format("its box runs from {} to {} along z, and an image is flat; {}, and "
                                "give it a transform to place it in 3D",
                                low, high, base::worded("leave z at 0", "give corners of (x, y)")));
    }
}

void ImageLayerSpec::check_channels() const {
    const Attribute::Axis axis = channel_axis(options);
    if (axis == Attribute::Axis::none || options.pixels.component_axis()) {
        return;
    }
    const Shape shape = options.pixels.shape();
    if (shape[shape.rank() - (axis == Attribute::Axis::last ? 1 : 3)] > 4) {
        throw Attribute(*this, "pixels", options.pixels, Attribute::Axis::none)
            .mismatch(fmt::format(
                "an element can have at most 4 components. {}",
                shape.rank() == 4
                    ? "A batch has 1, 3 or 4 channels, on its second axis or its last"
                    : base::worded("For a batch of one channel, set channels to Channels::none",
                                   "For a batch of one channel, pass channels=\"none\"")));
    }
}

void ImageLayerSpec::check_batch() const {
    if (options.columns < 0 || options.columns > most_pictures) {
        throw error(fmt::format("it has {} columns; give from 1 to {}, or 0 for a square grid",
                                options.columns, most_pictures));
    }
    if (is_batch && (is_field || options.box || options.region || options.depth)) {
        throw attributes[color_attribute].mismatch(
            "that is a batch, which takes no box, region, depth, coordinates, nodes, contours or "
            "transform; leave those out, or pick one picture");
    }
}

BatchGrid ImageLayerSpec::grid_in(const Shape& whole) const {
    const Attribute& pixels = attributes[color_attribute];
    const Region part = region_in(whole);
    const std::size_t count = is_batch ? pixels.shape(whole)[0] : 1;
    if (count > most_pictures) {
        throw pixels.mismatch(
            whole, fmt::format("a batch can have {} pictures; show a part of it", most_pictures));
    }
    const BatchGrid pictures({part.width, part.height}, static_cast<std::uint32_t>(count),
                             static_cast<std::uint32_t>(options.columns));
    if (std::max(pictures.size().x, pictures.size().y) > longest_side) {
        throw pixels.mismatch(
            whole, fmt::format("its grid is past the limit of {} along a side; change its columns",
                               longest_side));
    }
    return pictures;
}

Region ImageLayerSpec::region_in(const Shape& whole) const {
    const Attribute& pixels = attributes[color_attribute];
    std::vector<std::size_t> shape = pixels.shape(whole);
    if (is_batch && (shape.size() != 3 || pixels.channels() == 2)) {
        throw pixels.mismatch(
            whole, "a batch must have pictures of a height and a width, with 1, 3 or 4 channels");
    }
    shape.erase(shape.begin(), shape.begin() + (is_batch ? 1 : 0));
    if (shape.size() != 2 || pixels.channels() == 2) {
        throw pixels.mismatch(
            whole,
            base::worded(
                "it must be {height, width}, with 1, 3 or 4 channels in its elements or on "
                "an axis of their own (or take the magnitude() of up to 4). A batch has one more "
                "axis in front",
                "it must be (height, width), with or without a first or last axis of 1, 3 or 4 "
                "channels "
                "(or pass transom.magnitude(array), of up to 4). A batch has one more axis in "
                "front, and channels=\"none\" only if it has no axis for them"));
    }
    if (std::max(shape[0], shape[1]) > longest_side) {
        throw pixels.mismatch(
            whole, fmt::format("that is past the limits of {} along a side", longest_side));
    }
    const Region all = {0, 0, static_cast<int>(shape[1]), static_cast<int>(shape[0])};
    const Region part = options.region.value_or(all);
    if (std::min(part.x, part.y) < 0 || std::min(part.width, part.height) < 1 ||
        part.width > all.width - part.x || part.height > all.height - part.y) {
        throw pixels.mismatch(
            whole, fmt::format("a region of {} x {} from column {}, row {} must lie inside it",
                               part.width, part.height, part.x, part.y));
    }
    return part;
}

std::optional<Legend> ImageLayerSpec::legend(Ends ends) const {
    // Grey levels explain themselves, and a curve or a coloring would make the bar untrue.
    const bool is_photograph = attributes[color_attribute].scalar() == Scalar::u8 &&
                               has_automatic_colormap() && !colormap.reversed && label.empty() &&
                               color_range().flags() == 0;
    return is_photograph || curve() != 0 || shaders ? std::nullopt : BuiltinSpec::legend(ends);
}

double ImageLayerSpec::gain() const noexcept {
    return options.tone_map == ToneMap::none ? std::exp2(double{options.exposure}) : 0;
}

std::uint32_t ImageLayerSpec::curve() const noexcept {
    const ToneMap map = options.tone_map;
    return map == ToneMap::none && options.exposure == 0 && options.gamma == 1 && !options.srgb
               ? 0
               : glsl::image::has_curve | (options.srgb ? glsl::image::by_srgb : 0U) |
                     (map == ToneMap::reinhard ? glsl::image::by_reinhard : 0U) |
                     (map == ToneMap::aces ? glsl::image::by_aces : 0U);
}

} // namespace transom::present

std::shared_ptr<const transom::present::LayerSpec> transom::detail::make_spec(const Image& image) {
    if (image.positions) {
        return present::curvilinear_spec(image);
    }
    return base::make_owned<present::ImageLayerSpec>(image);
}
