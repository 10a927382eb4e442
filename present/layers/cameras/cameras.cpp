// Cameras are few, and a click must look through one exactly. So the host reads their numbers with
// the layer's placement, and works out each frustum's points in double precision.
#include "base/camera_check.hpp"
#include "present/layers/cameras/cameras_spec.hpp"
#include "present/layers/cameras/parameters.h"
#include "present/layers/common/builtin_renderer.hpp"

#include <spirv/frusta_frag.hpp>
#include <spirv/frusta_vert.hpp>
#include <spirv/thumbnails_frag.hpp>
#include <spirv/thumbnails_vert.hpp>

#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <bit>
#include <cmath>

namespace transom::present {
namespace {

using Frustum = std::array<glm::dvec3, glsl::cameras::frustum_points>;

/// `length` runs from the eye to the picture.
Frustum frustum_of(const Pinhole& pinhole, double length) {
    const auto at = [&](double across, double down) {
        const glm::dvec2 slope =
            (glm::dvec2(across, down) * pinhole.size - pinhole.centre) / pinhole.focal;
        return glm::dvec3(pinhole.pose * glm::dvec4(length * slope, length, 1));
    };
    return {pinhole.pose[3], at(0, 0),   at(1, 0),      at(1, 1),
            at(0, 1),        at(0.3, 0), at(0.5, -0.2), at(0.7, 0)};
}

void widen(std::optional<Bounds>& box, glm::dvec3 point) {
    box = box ? box->with({point, point}) : Bounds{point, point};
}

std::optional<Bounds> box_of_eyes(const std::vector<std::optional<Pinhole>>& pinholes) {
    std::optional<Bounds> eyes;
    for (const std::optional<Pinhole>& pinhole : pinholes) {
        if (pinhole) {
            widen(eyes, pinhole->pose[3]);
        }
    }
    return eyes;
}

/// The more cameras there are, the smaller they are. One alone looks at something near the origin.
double usual_length(const std::optional<Bounds>& eyes, std::uint64_t cameras) {
    const double spread = eyes ? length_of(eyes->high - eyes->low) : 0;
    const double scale = spread > 0 ? spread : eyes ? length_of(eyes->low) : 0;
    return (scale > 0 ? scale : 1) * std::clamp(0.5 / std::sqrt(cameras + 1), 0.01, 0.1);
}

/// Unset unless the cameras largely agree.
std::optional<glm::dvec3> mean_up(const std::vector<std::optional<Pinhole>>& pinholes,
                                  const glm::dmat3& to_world) {
    glm::dvec3 sum(0);
    double total = 0;
    for (const std::optional<Pinhole>& pinhole : pinholes) {
        const glm::dvec3 up = pinhole ? to_world * -glm::dvec3(pinhole->pose[1]) : glm::dvec3(0);
        sum += up;
        total += length_of(up);
    }
    return length_of(sum) > total / 2 ? std::optional(sum / length_of(sum)) : std::nullopt;
}

class CamerasLayerRenderer final : public BuiltinRenderer {
public:
    CamerasLayerRenderer(const VulkanDevice& device, const CamerasLayerSpec& spec)
        : BuiltinRenderer(device, spec), spec_(spec),
          thumbnails_(spec.thumbnails ? spec.thumbnails->make_renderer(device, nullptr) : nullptr) {
        marks_variant.reset();
        has_place = false;
    }

    std::optional<Bounds> bounds(const vulkan::Lease* lease) override {
        const bool is_new = lease != nullptr && read_ != shared_placement();
        if (is_new) {
            pinholes_ = spec_.pinholes(placement());
            read_ = shared_placement();
            eyes_ = box_of_eyes(pinholes_);
            up_ = mean_up(pinholes_, placement().transform.value_or(glm::dmat4(1)));
        }
        const WholeLayer* whole = known_whole();
        const double length =
            spec_.options.size.value_or(whole != nullptr ? usual_length(whole->box, whole->elements)
                                                         : usual_length(eyes_, pinholes_.size()));
        if (std::exchange(length_, length) != length || is_new) {
            bounds_.reset();
            for (const std::optional<Pinhole>& pinhole : pinholes_) {
                if (pinhole) {
                    std::ranges::for_each(frustum_of(*pinhole, length_),
                                          [&](glm::dvec3 point) { widen(bounds_, point); });
                }
            }
        }
        return bounds_;
    }

    [[nodiscard]] std::optional<glm::dvec3> up() const override { return up_; }

    std::optional<LayerPart> part() override {
        // Cameras of one colour have no element to measure.
        LayerPart own = BuiltinRenderer::part().value_or(LayerPart{});
        own.elements = pinholes_.size();
        own.box = eyes_;
        own.up = up_.value_or(glm::dvec3()) * static_cast<double>(count_);
        return count_ > 0 ? std::optional(own) : std::nullopt;
    }

    void draw_elements(const DrawContext& context) override {
        if (spec_.thumbnails) {
            bind(context, spirv::thumbnails_vert, spirv::thumbnails_frag,
                 {.topology = Topology::triangles});
            vkCmdDraw(context.commands, vertices(count_, 6), 1, 0, 0);
        }
        bind(context, spirv::frusta_vert, spirv::frusta_frag, {.topology = Topology::triangles});
        vkCmdDraw(context.commands,
                  vertices(count_, std::size_t{6} * glsl::cameras::frustum_segments), 1, 0, 0);
    }

    bool finish() override {
        if (thumbnails_) {
            thumbnails_->finish();
        }
        return BuiltinRenderer::finish();
    }

    [[nodiscard]] Report report() const override {
        Report own = BuiltinRenderer::report();
        if (thumbnails_) {
            own.findings.thumbnails =
                std::make_shared<const Findings>(thumbnails_->report().findings);
        }
        return own;
    }

    [[nodiscard]] std::optional<Pick> pick() const override {
        std::optional<Pick> found = BuiltinRenderer::pick();
        if (found && found->picked.index[0] < pinholes_.size()) {
            if (const std::optional<Pinhole>& pinhole = pinholes_[found->picked.index[0]]) {
                found->picked.position.assign(&pinhole->pose[3].x, &pinhole->pose[3].w);
                found->camera = camera_of(*pinhole);
                found->text += "\nClick to look through it";
            }
        }
        return found;
    }

private:
    /// In the world. Unset if the layer's transform flattens it.
    [[nodiscard]] std::optional<Camera> camera_of(const Pinhole& pinhole) const {
        const glm::dmat4 pose = placement().transform.value_or(glm::dmat4(1)) * pinhole.pose;
        glm::dmat4 view = inverse_of(pose);
        view[3] = {glm::dmat3(view) * -glm::dvec3(pose[3]), 1};
        if (!std::isfinite(length_of(view[0] + view[1] + view[2] + view[3]))) {
            return std::nullopt;
        }
        Camera camera = {.width = static_cast<int>(pinhole.size.x),
                         .height = static_cast<int>(pinhole.size.y),
                         .convention = Convention::opencv,
                         .fx64 = pinhole.focal.x,
                         .fy64 = pinhole.focal.y,
                         .cx64 = pinhole.centre.x - 0.5,
                         .cy64 = pinhole.centre.y - 0.5,
                         .position64 = {pose[3].x, pose[3].y, pose[3].z}};
        std::copy_n(glm::value_ptr(view), 16, camera.view64);
        base::fill_floats(camera);
        return camera;
    }

    [[nodiscard]] std::vector<std::size_t> unravel(std::size_t index) const override {
        return {index};
    }

    /// Cuts `count_` to the cameras that have a colour and a thumbnail.
    glm::uvec2 bind_live_items(const vulkan::Lease& lease) {
        count_ = pinholes_.size();
        AttributeBinding& texels = bindings[auxiliary_attribute] =
            spec_.thumbnails ? spec_.thumbnails->texels().bind(lease) : AttributeBinding();
        const glm::uvec2 size =
            spec_.thumbnails ? glm::uvec2(texels.shape[2], texels.shape[1]) : glm::uvec2(1);
        count_ = spec_.thumbnails ? std::min<std::size_t>(count_, texels.count / size.x / size.y)
                                  : count_;
        if (AttributeBinding& colors = bindings[color_attribute];
            spec_.attributes[color_attribute]) {
            count_ = std::min<std::size_t>(count_, colors.count);
            colors.set_count(count_);
        }
        return size;
    }

    void write_points(const DrawContext& context) {
        const std::size_t bytes = sizeof(glm::vec4) * glsl::cameras::frustum_points *
                                  std::bit_ceil(std::max<std::size_t>(count_, 64));
        if (bytes > points_bytes_) {
            points_ =
                interop::make_buffer(gpu, bytes, layer_buffer_usage, interop::Placement::host);
            gpu.labels().name(points_.handle.get(), "layer: frusta");
            points_bytes_ = bytes;
        }
        const glm::dmat4 to_world = placement().transform.value_or(glm::dmat4(1));
        auto* next = static_cast<glm::vec4*>(points_.mapped);
        const auto lengths_away = [&](const Pinhole& pinhole) {
            const glm::dmat4 pose = to_world * pinhole.pose;
            return length_of(glm::dvec3(pose[3]) - context.matrices.eye) /
                   (length_ * length_of(pose[2]));
        };
        // Through one camera, the others would be in the way of what it sees.
        const auto is_at_eye = [&](const std::optional<Pinhole>& pinhole) {
            return pinhole && lengths_away(*pinhole) < 1e-3;
        };
        const bool looks_through = std::ranges::any_of(pinholes_, is_at_eye);
        Tally unsound;
        for (std::size_t camera = 0; camera < count_; ++camera) {
            const std::optional<Pinhole>& pinhole = pinholes_[camera];
            if (!pinhole) {
                unsound = {unsound.count + 1, unsound.count > 0 ? unsound.first : unravel(camera)};
            }
            if (!pinhole || (looks_through && !is_at_eye(pinhole))) {
                next = std::fill_n(next, glsl::cameras::frustum_points, glm::vec4(NAN));
                continue;
            }
            // From near the camera's own eye, its thumbnail would hide all that it sees.
            const bool is_shown = lengths_away(*pinhole) > 1;
            for (const glm::dvec3& point : frustum_of(*pinhole, length_)) {
                *next++ = {local().point(point), is_shown ? 1 : 0};
            }
        }
        // Poses that no frame has written are not the user's mistake.
        left_out = context.lease.get(spec_.options.poses.array()) ? unsound : Tally();
    }

    bool configure(const DrawContext& context) override {
        bounds(&context.lease);
        const glm::uvec2 thumbnail_size = bind_live_items(context.lease);
        write_points(context);
        set_parameters(glsl::cameras::Parameters{
            .points_address = glsl::split_address(points_.address),
            .thumbnail_size = thumbnail_size,
            .half_width = 0.75F * context.pixel_scale,
            .cameras = static_cast<std::uint32_t>(count_),
            .full_intensity = spec_.thumbnails ? spec_.thumbnails->full_intensity : 1});
        return false;
    }

    [[nodiscard]] bool measures_in_compute() const override { return true; }

    /// The thumbnails are measured whenever all else is, so that the findings are of one frame.
    bool compute_once(const DrawContext& context) override {
        if (thumbnails_) {
            DrawContext own = context;
            own.measures_all = measurer().is_measuring_all();
            own.wants_histogram = false;
            thumbnails_->prepare(own);
            thumbnails_->compute(own);
        }
        return false;
    }

    const CamerasLayerSpec& spec_;
    const std::unique_ptr<LayerRenderer> thumbnails_;
    /// What the next five were made from.
    std::shared_ptr<const Placement> read_;
    std::vector<std::optional<Pinhole>> pinholes_;
    std::optional<Bounds> eyes_;
    double length_ = 1;
    std::optional<Bounds> bounds_;
    std::optional<glm::dvec3> up_;
    std::size_t count_ = 0;
    interop::Buffer points_;
    std::size_t points_bytes_ = 0;
};

} // namespace

std::unique_ptr<LayerRenderer> CamerasLayerSpec::make_renderer(const VulkanDevice& gpu,
                                                               Program*) const {
    return std::make_unique<CamerasLayerRenderer>(gpu, *this);
}

} // namespace transom::present
