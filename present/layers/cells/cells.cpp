// Cells are drawn as the triangles of their outer faces, and of the caps where a clip plane cuts
// them. How many there are of each decides the memory and the draws, so the layer inquires before a
// picture:
//
// 1. If a frame has written the indices, digest.comp tells whether they differ from the last. If it
//    has written either those or the positions, crossed.comp lists the cells in the plane.
// 2. Only if they differ, match.comp finds the shared faces, and outer.comp counts the rest.
// 3. outer.comp then lists those, for the layer's cache.
// 4. Among ranks, corners.comp tells the host where they lie, and it sends back those that no other
//    rank shares. Only translucent cells need that.
//
// In the picture itself, caps.comp makes the caps of the crossed cells.
#include "present/layers/cells/cells_border.hpp"
#include "present/layers/cells/cells_spec.hpp"
#include "present/layers/cells/parameters.h"
#include "present/layers/common/triangle_renderer.hpp"

#include <spirv/caps_comp.hpp>
#include <spirv/cells_frag.hpp>
#include <spirv/cells_splat_comp.hpp>
#include <spirv/cells_vert.hpp>
#include <spirv/corners_comp.hpp>
#include <spirv/crossed_comp.hpp>
#include <spirv/digest_comp.hpp>
#include <spirv/match_comp.hpp>
#include <spirv/outer_comp.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace transom::present {
namespace {

using glsl::cells::Answers;

/// Each takes about 150 bytes of the host's memory. A cube of the most cells has under 4 million.
constexpr std::uint32_t most_border_triangles = 20'000'000;

/// All that the outer faces depend on.
struct Connectivity {
    std::array<std::uint32_t, 2> digest;
    std::uint32_t cells;
    std::uint32_t nodes;
    bool has_hexahedra;

    bool operator==(const Connectivity&) const = default;
};

/// All that their places depend on besides.
struct FacesPlacing {
    std::uint64_t positions_frame;
    glm::dmat4 to_world;

    bool operator==(const FacesPlacing&) const = default;
};

struct OuterFaces final : LayerCache {
    explicit OuterFaces(const VulkanDevice& gpu) : triangles(gpu), on_host(gpu) {}

    /// Unset until `triangles` has them.
    std::optional<Connectivity> connectivity;
    ScratchBuffer triangles;
    std::uint32_t count = 0;
    Tally left_out;

    CellsBorder on_host;
    /// What the host has, and which of its matchings the device has.
    std::optional<FacesPlacing> placed_for;
    std::uint64_t uploaded_matching = 0;
};

class CellsLayerRenderer final : public TriangleRenderer {
public:
    CellsLayerRenderer(const VulkanDevice& device, const CellsLayerSpec& spec)
        : TriangleRenderer(device, spec,
                           {spirv::cells_splat_comp, spirv::cells_vert, spirv::cells_frag}),
          spec_(spec), answers_(device), table_(device), crossed_(device), caps_(device),
          answers_copy_(interop::make_buffer(device, sizeof(Answers),
                                             VK_BUFFER_USAGE_TRANSFER_DST_BIT,
                                             interop::Placement::host)) {
        gpu.labels().name(answers_copy_.handle.get(), "layer: answers");
        answers_.reserve(sizeof(Answers));
        table_buffer = &caps_;
        draws_when_empty = true;
    }

    void inquire(const DrawContext& context, Inquiry& inquiry,
                 std::unique_ptr<LayerCache>& cache) override {
        if (dynamic_cast<OuterFaces*>(cache.get()) == nullptr) {
            cache = std::make_unique<OuterFaces>(gpu);
        }
        outer_ = static_cast<OuterFaces*>(cache.get());
        own_buffer = hides_shared() ? &outer_->on_host.unshared() : &outer_->triangles;
        const Answers found =
            step_ == Step::none ? Answers() : *static_cast<const Answers*>(answers_copy_.mapped);
        switch (std::exchange(step_, Step::none)) {
        case Step::none:
            look_for_changes(context, inquiry);
            break;
        case Step::changes:
            take_changes(context, inquiry, found);
            break;
        case Step::counting:
            outer_->count = found.outer_triangles;
            outer_->left_out = {found.left_out, {~found.first_left_out}};
            outer_->triangles.reserve(16 * std::max<std::size_t>(outer_->count, 1), 4);
            ask(context, inquiry, Step::listing, [&] {
                dispatch_for_cells(context, spirv::outer_comp, glsl::cells::writes_triangles);
            });
            break;
        case Step::listing:
            outer_->connectivity = connectivity_;
            table_.release();
            break;
        case Step::placing:
            outer_->on_host.take_triangles(placing_.to_world);
            outer_->placed_for = placing_;
            break;
        case Step::uploading:
            outer_->uploaded_matching = outer_->on_host.border.matchings;
        }
        if (step_ == Step::none && whole_layer() != nullptr) {
            update_border(context, inquiry);
        }
    }

    Border* border() override { return &outer_->on_host.border; }

private:
    /// What the inquiry has been asked.
    enum class Step { none, changes, counting, listing, placing, uploading };

    /// What tells, without reading them, that the indices are as they were.
    struct Written {
        std::uint64_t frame;
        std::uint32_t cells;
        std::uint32_t nodes;

        bool operator==(const Written&) const = default;
    };

    /// What the crossed cells depend on.
    struct Cut {
        Written indices;
        std::uint64_t positions_frame;
        glm::dvec3 origin;
        int exponent;
        glm::vec4 plane;

        bool operator==(const Cut&) const = default;
    };

    template <class Record>
    void ask(const DrawContext& context, Inquiry& inquiry, Step step, const Record& record) {
        bind_and_upload(context);
        inquiry.open(context.lease);
        vkCmdFillBuffer(context.commands, answers_.handle(), 0, sizeof(Answers), 0);
        barrier(context.commands, accesses::copying, accesses::computing | accesses::copying);
        record();
        const VkBufferCopy all = {.size = sizeof(Answers)};
        vkCmdCopyBuffer(context.commands, answers_.handle(), answers_copy_.handle.get(), 1, &all);
        step_ = step;
    }

    void dispatch(const DrawContext& context, Code code, VkExtent2D groups,
                  std::uint32_t flags = 0) const {
        context.commands.make_room(8.0 * written_.cells);
        inputs().dispatch(context, code, accesses::shading | accesses::copying, groups,
                          (variant & glsl::cells::has_hexahedra) | flags);
    }

    void dispatch_for_cells(const DrawContext& context, Code code, std::uint32_t flags = 0) const {
        dispatch(context, code, in_rows(written_.cells / glsl::cells::cell_threads + 1), flags);
    }

    void look_for_changes(const DrawContext& context, Inquiry& inquiry) {
        bind_and_upload(context);
        const bool needs_digest = digested_ != written_;
        const bool needs_cut = spec_.clip && crossed_for_ != cut_;
        if (!needs_digest && !needs_cut) {
            return;
        }
        // Each thread takes many cells, so that its atomics hardly count.
        const VkExtent2D groups = {
            std::min(written_.cells / (32 * glsl::cells::cell_threads) + 1, 65535U), 1};
        ask(context, inquiry, Step::changes, [&] {
            if (needs_digest) {
                dispatch(context, spirv::digest_comp, groups);
            }
            if (needs_cut) {
                dispatch(context, spirv::crossed_comp, groups);
            }
        });
    }

    void take_changes(const DrawContext& context, Inquiry& inquiry, const Answers& found) {
        if (std::exchange(crossed_for_, cut_) != cut_) {
            cut_cells_ = found.cut_cells;
        }
        if (std::exchange(digested_, written_) != written_) {
            connectivity_ = {std::to_array(found.digest), written_.cells, written_.nodes,
                             spec_.has_hexahedra()};
        }
        if (outer_->connectivity == connectivity_) {
            return;
        }
        outer_->connectivity.reset();
        outer_->placed_for.reset();
        outer_->on_host.border.is_new = true;
        outer_->count = 0;
        table_.reserve(4 * (std::size_t{table_size()} + written_.cells));
        ask(context, inquiry, Step::counting, [&] {
            vkCmdFillBuffer(context.commands, table_.handle(), 0, table_.bytes(), 0);
            barrier(context.commands, accesses::copying, accesses::computing);
            dispatch_for_cells(context, spirv::match_comp);
            dispatch_for_cells(context, spirv::outer_comp);
        });
    }

    [[nodiscard]] bool hides_shared() const noexcept {
        return whole_layer() != nullptr && whole_layer()->hides_shared_faces;
    }

    void update_border(const DrawContext& context, Inquiry& inquiry) {
        CellsBorder& on_host = outer_->on_host;
        if (whole_layer()->stage == WholeLayer::Stage::border && outer_->placed_for != placing_) {
            if (outer_->count > most_border_triangles) {
                throw spec_.error(
                    fmt::format("it is translucent and has {} outer triangles on one rank, and the "
                                "limit is {}; "
                                "let neighbouring cells share their nodes, or make it opaque",
                                outer_->count, most_border_triangles));
            }
            on_host.reserve(outer_->count);
            ask(context, inquiry, Step::placing, [&] {
                dispatch(context, spirv::corners_comp,
                         in_rows(outer_->count / glsl::cells::cell_threads + 1));
            });
        } else if (hides_shared() && outer_->uploaded_matching != on_host.border.matchings) {
            on_host.upload(inquiry.open(context.lease));
            step_ = Step::uploading;
        }
    }

    /// It has room to spare even if no face is shared.
    [[nodiscard]] std::uint32_t table_size() const noexcept {
        return written_.cells * (spec_.has_hexahedra() ? 8 : 5) + 1;
    }

    bool configure(const DrawContext& context) override {
        const std::uint32_t nodes = trim_to_live_items();
        const AttributeBinding& indices = bindings[index_attribute];
        std::uint32_t cells = nodes > 0 ? indices.count : 0;
        cells = spec_.has_hexahedra() ? std::min(cells, bindings[extra_attribute].count) : cells;
        cells = spec_.has_own_colors() ? std::min(cells, bindings[color_attribute].count) : cells;
        // Indices that no frame has written are not the user's mistake.
        cells = indices.format.zero_components == 0 ? cells : 0;
        if (spec_.has_own_colors()) {
            trim_own_colors(cells);
        }
        written_ = {indices.frame, cells, nodes};
        const glm::vec4 plane = glm::dvec4(block().clip_plane) * local().placement();
        cut_ = {written_, bindings[position_attribute].frame, local().origin(), local().exponent(),
                plane};
        glm::dmat4 to_own(glm::dmat3(std::ldexp(1.0, local().exponent())));
        to_own[3] = {local().origin(), 1};
        placing_ = {cut_.positions_frame, placement().transform.value_or(glm::dmat4(1)) * to_own};
        const std::uint32_t outer_triangles =
            hides_shared() ? outer_->on_host.unshared_count() : outer_->count;

        const std::uint32_t per_cap = spec_.has_hexahedra() ? 12 : 4;
        if (spec_.clip) {
            crossed_.reserve(4 * indices.capacity());
            // A cut that grows a little in each frame should not allocate in each.
            caps_.reserve(std::size_t{16} * (glsl::cells::centre_records + per_cap) *
                              std::bit_ceil(cut_cells_),
                          4);
        }
        variant = glsl::is_lit | (spec_.options.edges ? glsl::wires_over : 0U) |
                  (spec_.has_hexahedra() ? glsl::cells::has_hexahedra : 0U);
        // Cubes with about as many cells have so many triangles.
        const double usual = 24 * std::pow(static_cast<double>(indices.capacity()), 2.0 / 3);
        set_triangles(context, outer_triangles + per_cap * cut_cells_,
                      std::max<std::size_t>(outer_->count, static_cast<std::size_t>(usual)));
        set_parameters(glsl::cells::Parameters{
            .cut_plane = plane,
            .cells = cells,
            .outer_triangles = outer_triangles,
            .cut_cells = cut_cells_,
            .table_size = table_size(),
            .answers_address = glsl::split_address(answers_.address()),
            .table_address = glsl::split_address(table_.address()),
            .cut_address = glsl::split_address(crossed_.address()),
            .placed_address = glsl::split_address(outer_->on_host.address())});
        left_out = outer_->left_out.count > 0 ? outer_->left_out : Tally();
        return false;
    }

    bool compute_once(const DrawContext& context) override {
        if (spec_.clip) {
            dispatch(context, spirv::caps_comp,
                     in_rows(cut_cells_ / glsl::cells::cell_threads + 1));
        }
        return false;
    }

    const CellsLayerSpec& spec_;
    OuterFaces* outer_ = nullptr;
    ScratchBuffer answers_;
    /// Only while the outer faces are being found.
    ScratchBuffer table_;
    ScratchBuffer crossed_;
    ScratchBuffer caps_;
    interop::Buffer answers_copy_;

    Step step_ = Step::none;
    /// As the leased frame has them, and as they were last looked at.
    Written written_ = {};
    Cut cut_ = {};
    FacesPlacing placing_ = {};
    std::optional<Written> digested_;
    std::optional<Cut> crossed_for_;
    Connectivity connectivity_ = {};
    std::uint32_t cut_cells_ = 0;
};

} // namespace

std::unique_ptr<LayerRenderer> CellsLayerSpec::make_renderer(const VulkanDevice& gpu,
                                                             Program*) const {
    return std::make_unique<CellsLayerRenderer>(gpu, *this);
}

} // namespace transom::present
