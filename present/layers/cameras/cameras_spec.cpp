#include "present/layers/cameras/cameras_spec.hpp"

#include "base/wording.hpp"
#include "interop/api/view_wording.hpp"
#include "present/layers/common/poses.hpp"

#include <fmt/format.h>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

namespace transom::present {
namespace {

constexpr std::size_t most_cameras = 100'000;
constexpr int longest_picture_side = 1 << 20;

/// For a view of `Each` numbers for each camera at most.
template <std::size_t Each>
std::string check_number_of_cameras(const std::vector<std::size_t>& items) {
    return std::reduce(items.begin(), items.end(), std::size_t{1}, std::multiplies()) >
                   Each * most_cameras
               ? fmt::format("that is past the limit of {} cameras", most_cameras)
               : "";
}

bool is_sound(const Pinhole& pinhole) {
    const auto is_finite = [](double number) { return std::isfinite(number); };
    const glm::dmat3 back = inverse_of(pinhole.pose);
    return std::ranges::all_of(std::span(glm::value_ptr(pinhole.pose), 16), is_finite) &&
           std::ranges::all_of(std::span(glm::value_ptr(back), 9), is_finite) &&
           is_finite(pinhole.focal.x + pinhole.focal.y + pinhole.centre.x + pinhole.centre.y) &&
           pinhole.focal.x > 0 && pinhole.focal.y > 0 && pinhole.size.x >= 1 &&
           pinhole.size.y >= 1 && std::max(pinhole.size.x, pinhole.size.y) <= longest_picture_side;
}

} // namespace

CamerasLayerSpec::CamerasLayerSpec(const Cameras& cameras)
    : BuiltinSpec(base::worded("Cameras", "cameras"), cameras, cameras.poses), options(cameras) {
    check_choice("convention", cameras.convention, Convention::opencv);
    check_number("size", cameras.size.value_or(1), 0, true);
    for (const auto& [option, view] :
         {std::pair("poses", cameras.poses), std::pair("intrinsics", cameras.intrinsics)}) {
        if (!view || view.array().levels() > 0 || view.is_magnitude()) {
            throw error(fmt::format("it has no array for `{}`; give it one", option));
        }
    }
    const std::optional<PoseViews> poses = poses_in(cameras.poses);
    if (!poses) {
        throw error(fmt::format(
            "`poses` is {}; it must be matrices, as {} or {}, or seven numbers for each camera: a "
            "position and a quaternion",
            interop::worded(cameras.poses, cameras.poses.array().shape()),
            base::worded_axes("n, 4, 4"), base::worded_axes("n, 3, 4")));
    }
    for (const View& part :
         poses->rows.empty() ? std::vector{poses->positions, poses->quaternions} : poses->rows) {
        add_host_numbers(*this, "poses", part)
            .require(poses->has_axis ? check_number_of_cameras<4> : check_number_of_cameras<1>);
    }
    take_intrinsics(poses->count);
    if (cameras.thumbnails) {
        thumbnails =
            std::make_unique<const ThumbnailsSpec>(*this, cameras.thumbnails, poses->count);
        std::ranges::copy(thumbnails->arrays, std::back_inserter(arrays));
    }
    add_colors(cameras.color, poses->count, "color", "cameras");
    space = Space::solid;
    has_strokes = is_picked_nearby = true;
}

void CamerasLayerSpec::take_intrinsics(std::size_t cameras) {
    const View& view = options.intrinsics;
    Attribute& lenses = add_host_numbers(*this, "intrinsics", view);
    const std::size_t last = last_extent(view);
    const std::size_t all = lenses.items() * lenses.components();
    const Shape shape = view.shape();
    const std::size_t rows_axis = shape.rank() - (lenses.components() > 1 ? 1 : 2);
    lens_numbers_ = last == 3 && rows_axis < shape.rank() && shape[rows_axis] == 3 ? 9 : last;
    shares_lens_ = all == lens_numbers_;
    if ((lens_numbers_ != 4 && lens_numbers_ != 6 && lens_numbers_ != 9) ||
        (!shares_lens_ && all != lens_numbers_ * cameras)) {
        throw lenses.mismatch(fmt::format(
            "it must be K as {}, or fx, fy, cx and cy, which a width and a height may follow. Give "
            "that once, or for each of the {} cameras",
            base::worded_axes("3, 3"), cameras));
    }
    lenses.require(check_number_of_cameras<9>);
    const bool has_size = options.width != 0 || options.height != 0;
    if (lens_numbers_ == 6 && has_size) {
        throw error("its intrinsics end in a width and a height; leave out `width` and `height`");
    }
    if (lens_numbers_ != 6 && (std::min(options.width, options.height) < 1 ||
                               std::max(options.width, options.height) > longest_picture_side)) {
        throw error(fmt::format("its width is {} and its height {}; give the size in pixels of the "
                                "pictures that the intrinsics are for, up to {}",
                                options.width, options.height, longest_picture_side));
    }
}

glm::dmat4 CamerasLayerSpec::pose_of(std::span<const std::vector<double>> parts,
                                     std::size_t camera) const {
    glm::dmat4 pose(1);
    if (parts.size() == 2) {
        const glm::dvec4 turn = glm::make_vec4(&parts[1][4 * camera]);
        pose = glm::mat4_cast(glm::dquat(turn.w, turn.x, turn.y, turn.z) / glm::length(turn));
        pose[3] = {glm::make_vec3(&parts[0][3 * camera]), 1};
    } else {
        for (std::size_t row = 0; row < parts.size(); ++row) {
            pose[static_cast<int>(row)] = glm::make_vec4(&parts[row][4 * camera]);
        }
        // An inverse that was worked out in floats has some noise there.
        if (pose[3] != glm::dvec4(0) && glm::distance(pose[3], glm::dvec4(0, 0, 0, 1)) > 1e-4) {
            throw error(
                fmt::format("the last row of pose {} is {}, {}, {}, {}, and must be 0, 0, 0, 1. "
                            "The translation "
                            "goes into the last column, so the matrices may need transposing",
                            camera, pose[3].x, pose[3].y, pose[3].z, pose[3].w));
        }
        pose = glm::dmat4(glm::dmat4x3(glm::transpose(pose)));
    }
    if (options.world_to_camera) {
        const glm::dvec3 shift = pose[3];
        pose = inverse_of(pose);
        pose[3] = {glm::dmat3(pose) * -shift, 1};
    }
    // A pose may also scale, which a camera does not see.
    const double scale = length_of(pose[2]);
    const double forward = options.convention == Convention::opengl ? -1 : 1;
    return pose * glm::dmat4(glm::dmat3(1, 0, 0, 0, forward, 0, 0, 0, forward) / scale);
}

void CamerasLayerSpec::set_lens(Pinhole& pinhole, std::span<const double> numbers,
                                std::size_t camera) const {
    const bool is_matrix = numbers.size() == 9;
    pinhole.focal = {numbers[0], numbers[is_matrix ? 4 : 1]};
    pinhole.centre = glm::dvec2(numbers[2], numbers[is_matrix ? 5 : 3]) +
                     (options.convention == Convention::opencv ? 0.5 : 0);
    pinhole.size = numbers.size() == 6 ? glm::round(glm::dvec2(numbers[4], numbers[5]))
                                       : glm::dvec2(options.width, options.height);
    if (is_matrix && pinhole.focal.x > 0 &&
        std::abs(numbers[1]) + std::abs(numbers[3]) +
                pinhole.focal.x * length_of({numbers[6], numbers[7], numbers[8] - 1}) >
            1e-6 * pinhole.focal.x) {
        throw error(fmt::format("the K of camera {} is not fx, 0, cx over 0, fy, cy over 0, 0, 1; "
                                "it must have no skew, and may need transposing",
                                camera));
    }
}

std::vector<std::optional<Pinhole>> CamerasLayerSpec::pinholes(const Placement& placement) const {
    if (placement.host_numbers.empty()) {
        return {};
    }
    const auto parts = std::span(placement.host_numbers).first(placement.host_numbers.size() - 1);
    const std::span<const double> lenses = placement.host_numbers.back();
    const bool shares_lens = shares_lens_ && lenses.size() == lens_numbers_;
    std::size_t count = shares_lens ? most_cameras : lenses.size() / lens_numbers_;
    for (const std::vector<double>& part : parts) {
        count = std::min(count, part.size() / (parts.size() == 2 && &part == parts.data() ? 3 : 4));
    }
    std::vector<std::optional<Pinhole>> all(count);
    for (std::size_t camera = 0; camera < count; ++camera) {
        Pinhole pinhole = {.pose = pose_of(parts, camera)};
        set_lens(pinhole, lenses.subspan(shares_lens ? 0 : camera * lens_numbers_, lens_numbers_),
                 camera);
        all[camera] = is_sound(pinhole) ? std::optional(pinhole) : std::nullopt;
    }
    return all;
}

} // namespace transom::present

std::shared_ptr<const transom::present::LayerSpec>
transom::detail::make_spec(const Cameras& cameras) {
    return base::make_owned<present::CamerasLayerSpec>(cameras);
}
