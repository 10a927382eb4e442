// The kinds of picture that a Viewer draws. A layer follows its arrays' shapes and counts, and
// draws an array that no frame has written as zeros. All take integers and floats of any width.
//
// Each has a `name`, for labels and errors, which is by default its first array's, and a `panel`:
// from 0 to 15, side by side, each with a camera of its own. Its `label` is the title of its colour
// bar, in place of the name. Layers with the same `range_group` share one scale and one colour bar.
// They take the colormap, range and label of the first, whose unset ends are fitted to all their
// data. A layer's `transform` moves it, and then its `clip` cuts it. A Curve and a Histogram have
// no colour bar and no transform.
#pragma once

#include <transom/array.hpp>
#include <transom/camera.hpp>
#include <transom/coordinates.hpp>
#include <transom/shader.hpp>
#include <transom/transform.hpp>

#include <array>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace transom {

/// How a scalar becomes a colour. In all of them NaN is magenta, and an infinity is cyan.
enum class Colormap {
    /// Coolwarm for a symmetric range, grey for u8 images on a linear one, inferno for densities,
    /// and viridis for everything else.
    automatic,
    viridis,
    magma,
    inferno,
    turbo,
    coolwarm,
    grey,
    /// A circle of hues, for angles and phases.
    cyclic,
    /// Ten distinct colours, for labels.
    categorical,
};

enum class ColormapKind {
    /// The colours are spread evenly over the range, and blended.
    continuous,
    /// The same, but the last colour leads back to the first, and values past the range wrap round.
    cyclic,
    /// The range is cut into one step for each colour. Integers with no range are labels instead:
    /// label k has colour k, and past the last the colours repeat.
    categorical,
};

/// A built-in colormap, or a table of your own.
struct Colors {
    Colors() = default;
    Colors(Colormap map) : builtin(map) {}
    /// From 2 to 65,536 colours, or 256 if they are categorical. Each is red, green and blue from 0
    /// to 1.
    Colors(std::vector<std::array<float, 3>> colors, ColormapKind use = ColormapKind::continuous)
        : table(std::move(colors)), kind(use) {}

    operator Colormap() const noexcept { return builtin; }

    Colormap builtin = Colormap::automatic;
    std::optional<std::vector<std::array<float, 3>>> table = std::nullopt;
    /// Of the table.
    ColormapKind kind = ColormapKind::continuous;
    bool reversed = false;
};

/// The same colours from the high end to the low one.
inline Colors reversed(Colors colors) {
    colors.reversed = !colors.reversed;
    return colors;
}

enum class Scale {
    linear,
    /// What is not positive has the low end's colour.
    logarithmic,
    /// Linear, and widened until zero is in the middle.
    symmetric,
};

/// The values at the two ends of a colormap, in the data's own units: `{-1, 1}` or `{.min = 0}`.
/// An unset end is the data's smallest or largest finite value, found on the GPU for each frame.
/// On a linear scale, colours and u8 images have their full scale instead: from 0 to 1 for floats,
/// to 65535 for u16, and to 255 for other integers.
struct Range {
    std::optional<double> min = std::nullopt;
    std::optional<double> max = std::nullopt;
    Scale scale = Scale::linear;
    /// From 0 to 100, in place of `min` or `max`: the value that so many percent of the finite ones
    /// lie below. On a logarithmic scale only positive values count.
    std::optional<double> min_percentile = std::nullopt;
    std::optional<double> max_percentile = std::nullopt;
};

/// Where a grid lies in the world: columns along x, rows along y, and slabs along z.
struct Box {
    Coordinates min = {};
    Coordinates max = {};
};

/// In the world. As a layer's `clip`, it removes what lies on the side that the normal points to.
struct Plane {
    Coordinates point = {};
    Coordinates normal = {};
};

/// What an array has one value for. `automatic` goes by the counts, and throws if several fit.
enum class Location { automatic, nodes, cells, instances, vertices = nodes, faces = cells };

/// Lines where the values cross some levels, at most 64: `10` or `{0.0, 0.5}`.
struct Contours {
    Contours() = default;
    /// So many, which cut the range into equal steps.
    Contours(int many) : count(many) {}
    /// One level needs braces, as in `{0.5}`.
    template <class Level, std::enable_if_t<std::is_floating_point_v<Level>, int> = 0>
    Contours(Level) = delete;
    /// In the data's own units.
    Contours(std::vector<double> values) : levels(std::move(values)) {}
    Contours(std::initializer_list<double> values) : levels(values) {}

    int count = 0;
    std::vector<double> levels = {};
};

/// One colour as `{r, g, b}` from 0 to 1; or for each element an RGB colour, an RGBA one with
/// straight alpha, or a scalar for the colormap.
struct Paint {
    Paint() = default;
    Paint(View each) : view(std::move(each)) {}
    Paint(const AnyArray& each) : view(each) {}
    Paint(const std::array<float, 3>& all) : rgb(all) {}
    Paint(double red, double green, double blue)
        : rgb({{static_cast<float>(red), static_cast<float>(green), static_cast<float>(blue)}}) {}

    View view = {};
    std::optional<std::array<float, 3>> rgb = std::nullopt;
};

/// One length in the world's units, or a scalar for each element.
struct Length {
    Length() = default;
    Length(View each) : view(std::move(each)) {}
    Length(const AnyArray& each) : view(each) {}
    Length(double all) : number(all) {}

    View view = {};
    std::optional<double> number = std::nullopt;
};

/// Which axis of an image has its channels. In a batch, `first` is the one after the pictures'.
/// With `none`, three axes are a batch of pictures of one channel.
enum class Channels { automatic, last, first, none };
enum class ToneMap { none, reinhard, aces };

/// In elements.
struct Region {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;
};

/// A 2D picture with row 0 on top. In a viewer of its own size one element is one pixel, and 8-bit
/// colours come out unchanged. Among 3D layers it is fitted into its panel, as a rendered image.
struct Image {
    /// `{height, width}` of scalars or of 3- or 4-vectors; scalars with an axis of 1, 3 or 4
    /// channels; or a texture. A fourth channel is straight alpha. With one more axis in front it
    /// is a batch of up to 65,536 pictures, which are drawn as a grid on one colour scale.
    View pixels = {};
    /// Applies to one channel only.
    Colors colormap = {};
    Range range = {};
    std::string name = {};
    int panel = 0;
    /// `automatic` is first only where that axis alone can be the channels.
    Channels channels = Channels::automatic;
    /// Shows only this part, which is also how to leave out the padding of pitched rows.
    std::optional<Region> region = std::nullopt;
    /// In stops. Then comes the tone map, and then the power of 1 / gamma.
    float exposure = 0;
    ToneMap tone_map = ToneMap::none;
    float gamma = 1;
    /// Each pixel's distance along the camera's axis, for composing with 3D layers. Zero and what
    /// is not finite lie behind everything.
    View depth = {};
    /// Unset: an element is one unit wide, from the origin.
    std::optional<Box> box = std::nullopt;
    Coloring coloring = {};
    /// For linear light: the sRGB curve, in place of a gamma.
    bool srgb = false;
    std::string label = {};
    std::string range_group = {};
    /// For a stretched grid: scalars that rise or fall along the columns, and along the rows. One
    /// for each value puts the values on nodes, and one more puts them in cells. An axis with an
    /// empty view follows the box.
    std::vector<View> coordinates = {};
    /// Whether the box runs from the first value to the last, or round their cells. Values are
    /// interpolated between nodes. `automatic` goes by the coordinates, and is otherwise `cells`.
    Location values_on = Location::automatic;
    /// For a curvilinear grid: a position for each value, or for each corner of their cells.
    View positions = {};
    Contours contours = {};
    Transform transform = {};
    /// Of a batch's grid. Zero: about as many as it has rows.
    int columns = 0;
};

/// A lit height field. Cells that touch a NaN or an infinity are left out.
struct Surface {
    /// Scalars of shape `{rows, columns}`, at least two of each.
    View height = {};
    Colors colormap = {};
    /// Scales the relief as well as the colours.
    Range range = {};
    std::string name = {};
    int panel = 0;
    /// Here rows run along z, and the range along y. Unset: 2 long and 0.6 high, about the origin.
    std::optional<Box> box = std::nullopt;
    Coloring coloring = {};
    /// As a Mesh's.
    float crease_angle = 40;
    /// Here and below: from 0, which is clear, to 1.
    float opacity = 1;
    std::string label = {};
    std::string range_group = {};
    /// As an Image's, but with no coordinates `automatic` is `nodes`.
    std::vector<View> coordinates = {};
    Location values_on = Location::automatic;
    Contours contours = {};
    Transform transform = {};
    std::optional<Plane> clip = std::nullopt;
};

enum class PointStyle {
    /// Spheres in 3D, and flat in 2D.
    automatic,
    flat,
    spheres,
    /// Each pixel shows how many points fall into it, on a logarithmic scale.
    density,
};

/// Positions, here and below, are 2-, 3- or 4-vectors, or scalars with such a last axis. A fourth
/// component is ignored, and an element whose position is not finite is left out.
struct Points {
    View positions = {};
    Paint color = {};
    Length radius = {};
    Colors colormap = {};
    Range range = {};
    std::string name = {};
    int panel = 0;
    PointStyle style = PointStyle::automatic;
    /// Without a radius, the diameter in pixels. Unset: smaller, the more points there are.
    std::optional<float> pixels = std::nullopt;
    float opacity = 1;
    std::string label = {};
    std::string range_group = {};
    Transform transform = {};
    std::optional<Plane> clip = std::nullopt;
};

/// One line through the positions, or one for each row where they have two axes.
struct Lines {
    View positions = {};
    Paint color = {};
    /// Pairs of integers: one segment each.
    View indices = {};
    Colors colormap = {};
    Range range = {};
    std::string name = {};
    int panel = 0;
    /// In pixels.
    float width = 2;
    /// Without indices: a segment from each even position to the next.
    bool pairs = false;
    float opacity = 1;
    std::string label = {};
    std::string range_group = {};
    Transform transform = {};
    std::optional<Plane> clip = std::nullopt;
};

enum class Wireframe { none, over, only };

enum class QuaternionOrder { xyzw, wxyz };

/// Copies of a mesh, each in a pose of its own: `{matrices}` or `{positions, quaternions}`.
struct Instances {
    /// For each, a matrix or seven numbers as a Transform takes them, or only a position.
    View poses = {};
    /// With positions: rotations, of any length above zero.
    View quaternions = {};
    QuaternionOrder order = QuaternionOrder::xyzw;
};

/// Faces with an index out of range are left out.
struct Mesh {
    View positions = {};
    /// Three integers for each triangle, or four for each quad. Without them, `{3 * n}` and
    /// `{n, 3}` positions are triangles, and any other `{rows, columns}` a sheet of quads.
    View indices = {};
    Paint color = {};
    Colors colormap = {};
    Range range = {};
    std::string name = {};
    int panel = 0;
    /// Whether normals, found on the GPU, are blended across edges that are no creases.
    bool smooth = true;
    Wireframe wireframe = Wireframe::none;
    /// In degrees, from 0 to 180. An edge is a crease if its triangles' planes differ by more.
    float crease_angle = 40;
    float opacity = 1;
    std::string label = {};
    std::string range_group = {};
    /// Whether `color` has a value for each of the vertices, the faces or the instances.
    Location color_on = Location::automatic;
    /// One for each position, of any length, in place of those that are found on the GPU.
    View normals = {};
    /// In place of `color`: a picture with its channels last, and a place in it for each position.
    /// (0, 0) is the start of row 0, and (1, 1) the end of the last row. Past those it repeats.
    View texture = {};
    View uvs = {};
    Instances instances = {};
    /// Of a scalar for each vertex.
    Contours contours = {};
    Transform transform = {};
    std::optional<Plane> clip = std::nullopt;
};

/// Tetrahedra or hexahedra, of which the outer faces are drawn. A cell is left out if an index is
/// out of range, or so many are repeated that it has no volume.
struct Cells {
    View positions = {};
    /// Four or eight integers for each cell, in VTK's order.
    View indices = {};
    Paint color = {};
    Colors colormap = {};
    Range range = {};
    std::string name = {};
    int panel = 0;
    /// Whether `color` has a value for each of the nodes or the cells.
    Location color_on = Location::automatic;
    /// Whether to outline each cell.
    bool edges = false;
    float opacity = 1;
    std::string label = {};
    std::string range_group = {};
    Transform transform = {};
    /// The cut shows the cells there.
    std::optional<Plane> clip = std::nullopt;
};

/// A vector field, thinned to stay readable.
struct Arrows {
    /// On a grid, `{rows, columns}` or `{slabs, rows, columns}`, or one for each position.
    View vectors = {};
    View positions = {};
    /// Unset: by magnitude.
    Paint color = {};
    Colors colormap = {};
    Range range = {};
    std::string name = {};
    int panel = 0;
    /// The length of a vector of 1. Unset: the longest reaches its neighbour. If a few are far
    /// longer than the rest, they are cut short, and have two heads.
    std::optional<double> scale = std::nullopt;
    /// About how far apart arrows are kept, in pixels. Zero draws them all.
    float spacing = 28;
    /// A grid's place. Unset: an Image's in 2D, and a Volume's in 3D.
    std::optional<Box> box = std::nullopt;
    float opacity = 1;
    std::string label = {};
    std::string range_group = {};
    /// As an Image's, and along the slabs.
    std::vector<View> coordinates = {};
    Location values_on = Location::automatic;
    Transform transform = {};
    std::optional<Plane> clip = std::nullopt;
};

enum class VolumeMode { ray_march, maximum, isosurface, slices };

struct Volume {
    /// Scalars of shape `{slabs, rows, columns}`.
    View values = {};
    VolumeMode mode = VolumeMode::ray_march;
    Colors colormap = {};
    Range range = {};
    std::string name = {};
    int panel = 0;
    /// With the colormap, the transfer function: opacities from 0 to 1, evenly spread over the
    /// range. At 1, light falls by a factor of e `density` times along the longest side. Empty:
    /// `{0, 1}`, or on a symmetric scale `{1, 0, 1}`.
    std::vector<float> opacity = {};
    float density = 20;
    /// The isosurface's value. Unset: the middle of the range.
    std::optional<double> level = std::nullopt;
    /// Where the slices cross x, y and z, from 0 to 1. An unset one is left out.
    std::array<std::optional<float>, 3> slices = {0.5F, 0.5F, 0.5F};
    /// Unset: cubic voxels, 2 along the longest side, about the origin.
    std::optional<Box> box = std::nullopt;
    std::string label = {};
    std::string range_group = {};
    /// As an Image's, and along the slabs.
    std::vector<View> coordinates = {};
    Location values_on = Location::automatic;
    /// Scalars in the shape of `values`, which colour the isosurface. The colormap and the range
    /// are then theirs.
    View color = {};
    Transform transform = {};
    /// The cut shows the values there: all of them, or for an isosurface those above the level.
    std::optional<Plane> clip = std::nullopt;
};

enum class SplatStyle {
    color,
    /// Each pixel's mean distance along the camera's axis, through the colormap. An unset end of
    /// the range leaves out the nearest or the farthest 1% of the splats in view.
    depth,
    /// Lit and opaque: the surface on which each one's opacity has fallen to 0.1, and at
    /// least one standard deviation out.
    ellipsoids,
};

/// 3D Gaussians, drawn by gsplat's rules. One is left out if any of its numbers is not finite.
struct Splats {
    View means = {};
    /// Rotations with w first, of any length above zero.
    View quats = {};
    /// Three standard deviations for each.
    View scales = {};
    View opacities = {};
    /// An RGB colour or a scalar for the colormap; or `{n, k}` of RGB, for 1, 4, 9 or 16 spherical
    /// harmonics.
    View colors = {};
    /// With this, `colors` has only each splat's first harmonic, and this the other 3, 8 or 15.
    View colors_rest = {};
    /// For a model's raw parameters.
    bool log_scales = false;
    bool logit_opacities = false;
    /// For a model that was trained in gsplat's mode of that name.
    bool antialiased = false;
    SplatStyle style = SplatStyle::color;
    Colors colormap = {};
    Range range = {};
    std::string name = {};
    int panel = 0;
    /// It multiplies each splat's own.
    float opacity = 1;
    std::string label = {};
    std::string range_group = {};
    Transform transform = {};
    /// It removes whole splats, by their means.
    std::optional<Plane> clip = std::nullopt;
};

/// A frustum for each pinhole camera. A click on one looks through it. One is left out if its
/// numbers are not finite, or make no camera.
struct Cameras {
    /// For each, a matrix or seven numbers as a Transform takes them, from the camera to the world.
    View poses = {};
    /// For all or for each: K as `{3, 3}`, or fx, fy, cx and cy, which a width and a height may
    /// follow.
    View intrinsics = {};
    /// Of their pictures, in pixels, unless the intrinsics have them.
    int width = 0;
    int height = 0;
    /// Of the poses' axes, and of the pixels' centres.
    Convention convention = Convention::opencv;
    /// Whether the poses lead the other way, as view matrices do.
    bool world_to_camera = false;
    /// `{n, rows, columns}` of colours or greys, with row 0 on top.
    View thumbnails = {};
    /// From an eye to its picture. Unset: smaller, the more cameras there are.
    std::optional<double> size = std::nullopt;
    Paint color = {};
    Colors colormap = {};
    Range range = {};
    std::string name = {};
    int panel = 0;
    float opacity = 1;
    std::string label = {};
    std::string range_group = {};
    Transform transform = {};
    std::optional<Plane> clip = std::nullopt;
};

/// An array with one axis as a curve over its indices. Every element counts, so one spike in
/// millions shows. The curves of a panel share its axes. Adding it is an error if the viewer has
/// no `ui`, or if its panel has a layer that is neither a Curve nor a Histogram.
struct Curve {
    View values = {};
    /// Of the vertical axis.
    Range range = {};
    std::string name = {};
    int panel = 0;
};

/// How the values of an array of any shape are spread. The histograms of a panel share its axes.
/// Like a Curve, it needs the viewer's `ui` and a panel with no other kind of layer.
struct Histogram {
    View values = {};
    /// What the bins divide equally, on its scale.
    Range range = {};
    std::string name = {};
    int panel = 0;
    /// From 1 to 1024. Each has its lower edge, and the last one its upper edge too. For
    /// integers and coarse floats, each is widened to a whole number of the type's values, which
    /// makes fewer bins, or one more.
    int bins = 64;
};

namespace detail {

/// Each checks a layer's options, and throws if they cannot be drawn.
TRANSOM_API std::shared_ptr<const present::LayerSpec> make_spec(const Image& image);
TRANSOM_API std::shared_ptr<const present::LayerSpec> make_spec(const Surface& surface);
TRANSOM_API std::shared_ptr<const present::LayerSpec> make_spec(const Points& points);
TRANSOM_API std::shared_ptr<const present::LayerSpec> make_spec(const Lines& lines);
TRANSOM_API std::shared_ptr<const present::LayerSpec> make_spec(const Mesh& mesh);
TRANSOM_API std::shared_ptr<const present::LayerSpec> make_spec(const Cells& cells);
TRANSOM_API std::shared_ptr<const present::LayerSpec> make_spec(const Arrows& arrows);
TRANSOM_API std::shared_ptr<const present::LayerSpec> make_spec(const Volume& volume);
TRANSOM_API std::shared_ptr<const present::LayerSpec> make_spec(const Splats& splats);
TRANSOM_API std::shared_ptr<const present::LayerSpec> make_spec(const Cameras& cameras);
TRANSOM_API std::shared_ptr<const present::LayerSpec> make_spec(const Curve& curve);
TRANSOM_API std::shared_ptr<const present::LayerSpec> make_spec(const Histogram& histogram);

} // namespace detail

} // namespace transom
