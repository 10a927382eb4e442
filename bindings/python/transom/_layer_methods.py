"""A viewer's method for each kind of layer. docs/layers.md has what their options mean.

A method's name is the layer's kind, and its parameters are the layer's options: `_begin` forwards
them all to the kind's table in native/layers.cpp. The body says only which options hold arrays.
"""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from . import _enums as enums
from ._arrays import Array
from ._color_arrays import take_color
from ._colormaps import AnyColormap
from ._enums import Scale
from ._grid_geometry import take_coordinates, take_grid_positions
from ._layer_arrays import (
    take_charted_values,
    take_field,
    take_grid,
    take_indices,
    take_pixels_and_depth,
    take_positions,
    take_radius,
    take_shader_arrays,
    take_volume_values,
)
from ._layer_call import LayerCall
from ._layer_options import LAYER_OPTIONS, Box, Contours, Plane, Range
from ._layers import Layer
from ._mesh_arrays import take_cells, take_mesh
from ._poses import take_transform
from ._scene_arrays import take_cameras, take_splats
from ._shaders import Place, Source
from ._viewer_state import ViewerState


class LayerMethods:
    """Each method makes the layer of that name, or else updates it with one copy of each array.

    A `transform` is a (4, 4) or (3, 4) matrix with the translation in its last column, or else a
    position and a quaternion's x, y, z and w. `clip` is a point and a normal, whose side goes.
    `coordinates` are those of a grid's columns, rows and slabs: one for each, or for each edge.
    """

    _viewer_state: ViewerState

    def image(
        self,
        name: str,
        pixels: Any,
        *,
        colormap: AnyColormap = "automatic",
        range: Range | None = None,
        scale: Scale = "linear",
        panel: int = 0,
        channels: enums.Channels = "automatic",
        region: tuple[int, int, int, int] | None = None,
        exposure: float = 0,
        tone_map: enums.ToneMap = "none",
        gamma: float = 1,
        depth: Any = None,
        box: Box | None = None,
        coloring: Source | None = None,
        parameters: Mapping[str, Any] | None = None,
        srgb: bool = False,
        label: str = "",
        range_group: str = "",
        coordinates: Sequence[Any] | None = None,
        values_on: enums.Location = "automatic",
        positions: Any = None,
        contours: Contours | None = None,
        transform: Any = None,
        columns: int = 0,
    ) -> Layer:
        """(height, width), with or without an axis of 1, 3 or 4 channels, first or last.

        (n, channels, height, width) and (n, height, width, channels) are a batch, which is drawn as
        a grid with so many `columns`. So is (n, height, width), with `channels="none"`.

        Row 0 is on top. Colours run to 1 as floats and to 255 as integers. `region` is
        (x, y, width, height), and `depth` places each pixel among 3D layers. For a curvilinear
        grid, `positions` has one for each value, or for each corner of their cells.
        """
        call = self._begin_layer_call(LayerMethods.image, locals())
        take_pixels_and_depth(call)
        take_coordinates(call, "pixels")
        take_grid_positions(call, "pixels")
        return self._end_layer_call(call)

    def surface(
        self,
        name: str,
        height: Any,
        *,
        colormap: AnyColormap = "automatic",
        range: Range | None = None,
        scale: Scale = "linear",
        panel: int = 0,
        box: Box | None = None,
        coloring: Source | None = None,
        parameters: Mapping[str, Any] | None = None,
        crease_angle: float = 40,
        opacity: float = 1,
        label: str = "",
        range_group: str = "",
        coordinates: Sequence[Any] | None = None,
        values_on: enums.Location = "automatic",
        contours: Contours | None = None,
        transform: Any = None,
        clip: Plane | None = None,
    ) -> Layer:
        """A lit height field of shape (rows, columns)."""
        call = self._begin_layer_call(LayerMethods.surface, locals())
        take_grid(call, "height", 2)
        take_coordinates(call, "height")
        return self._end_layer_call(call)

    def points(
        self,
        name: str,
        positions: Any,
        color: Any = None,
        radius: Any = None,
        *,
        colormap: AnyColormap = "automatic",
        range: Range | None = None,
        scale: Scale = "linear",
        panel: int = 0,
        style: enums.PointStyle = "automatic",
        pixels: float | None = None,
        opacity: float = 1,
        label: str = "",
        range_group: str = "",
        transform: Any = None,
        clip: Plane | None = None,
    ) -> Layer:
        """Points at (n, 2) or (n, 3) positions.

        `color` is one colour, (n, 3) colours, (n, 4) with alpha, or n scalars for the colormap.
        `radius` is one length or n. Without it, `pixels` is the diameter on the screen.
        """
        call = self._begin_layer_call(LayerMethods.points, locals())
        items = take_positions(call)
        take_color(call, items)
        take_radius(call, items)
        return self._end_layer_call(call)

    def lines(
        self,
        name: str,
        positions: Any,
        color: Any = None,
        *,
        indices: Any = None,
        colormap: AnyColormap = "automatic",
        range: Range | None = None,
        scale: Scale = "linear",
        panel: int = 0,
        width: float = 2,
        pairs: bool = False,
        opacity: float = 1,
        label: str = "",
        range_group: str = "",
        transform: Any = None,
        clip: Plane | None = None,
    ) -> Layer:
        """One line through (n, 2 or 3) positions, or one for each row of (lines, n, 2 or 3).

        With (m, 2) `indices`, or with `pairs`, it draws separate segments. `width` is in pixels.
        """
        call = self._begin_layer_call(LayerMethods.lines, locals())
        take_color(call, take_positions(call))
        take_indices(call, (2,))
        return self._end_layer_call(call)

    def mesh(
        self,
        name: str,
        positions: Any,
        indices: Any = None,
        color: Any = None,
        *,
        colormap: AnyColormap = "automatic",
        range: Range | None = None,
        scale: Scale = "linear",
        panel: int = 0,
        smooth: bool = True,
        wireframe: enums.Wireframe = "none",
        crease_angle: float = 40,
        opacity: float = 1,
        label: str = "",
        range_group: str = "",
        color_on: enums.Location = "automatic",
        normals: Any = None,
        texture: Any = None,
        uvs: Any = None,
        instances: Any = None,
        quaternion_order: enums.QuaternionOrder = "xyzw",
        contours: Contours | None = None,
        transform: Any = None,
        clip: Plane | None = None,
    ) -> Layer:
        """Triangles or quads, from (m, 3) or (m, 4) integer `indices`.

        Without those, (3 * m, 3) and (m, 3, 3) positions are triangles, and (h, w, 3) a sheet.
        `color` may be for each vertex, face or instance. `instances` is (n, 4, 4), (n, 3, 4),
        (n, 7) or (n, 3), or a pair of positions and quaternions.
        With `smooth`, only edges whose triangles differ by over `crease_angle` degrees are sharp.
        """
        call = self._begin_layer_call(LayerMethods.mesh, locals())
        take_mesh(call)
        return self._end_layer_call(call)

    def cells(
        self,
        name: str,
        positions: Any,
        indices: Any,
        color: Any = None,
        *,
        color_on: enums.Location = "automatic",
        edges: bool = False,
        colormap: AnyColormap = "automatic",
        range: Range | None = None,
        scale: Scale = "linear",
        panel: int = 0,
        opacity: float = 1,
        label: str = "",
        range_group: str = "",
        transform: Any = None,
        clip: Plane | None = None,
    ) -> Layer:
        """Tetrahedra or hexahedra, from (m, 4) or (m, 8) integer `indices` in VTK's order.

        `color` is one colour, or has a colour or a scalar for each node or for each cell.
        """
        call = self._begin_layer_call(LayerMethods.cells, locals())
        take_cells(call)
        return self._end_layer_call(call)

    def arrows(
        self,
        name: str,
        field: Any,
        positions: Any = None,
        color: Any = None,
        *,
        colormap: AnyColormap = "automatic",
        range: Range | None = None,
        scale: Scale = "linear",
        panel: int = 0,
        length: float | None = None,
        spacing: float = 28,
        box: Box | None = None,
        opacity: float = 1,
        label: str = "",
        range_group: str = "",
        coordinates: Sequence[Any] | None = None,
        values_on: enums.Location = "automatic",
        transform: Any = None,
        clip: Plane | None = None,
    ) -> Layer:
        """A `field` of vectors on a 2D or 3D grid, or one for each position.

        `length` is that of a vector of 1. Arrows are kept about `spacing` pixels apart.
        """
        call = self._begin_layer_call(LayerMethods.arrows, locals())
        take_color(call, take_field(call, take_positions(call)))
        take_coordinates(call, "field")
        return self._end_layer_call(call)

    def volume(
        self,
        name: str,
        values: Any,
        *,
        mode: enums.VolumeMode = "ray_march",
        colormap: AnyColormap = "automatic",
        range: Range | None = None,
        scale: Scale = "linear",
        panel: int = 0,
        opacity: Sequence[float] = (),
        density: float = 20,
        level: float | None = None,
        slices: Sequence[float | None] = (0.5, 0.5, 0.5),
        box: Box | None = None,
        label: str = "",
        range_group: str = "",
        coordinates: Sequence[Any] | None = None,
        values_on: enums.Location = "automatic",
        color: Any = None,
        transform: Any = None,
        clip: Plane | None = None,
    ) -> Layer:
        """Scalars of shape (slabs, rows, columns). `color` is a field to paint the isosurface."""
        if isinstance(opacity, int | float):
            raise TypeError(
                f"volume {name!r}: `opacity` is {opacity}; give a sequence with one for each of "
                "some evenly spaced values, such as (0, 1), or scale them all with `density`"
            )
        call = self._begin_layer_call(LayerMethods.volume, locals())
        take_volume_values(call)
        take_coordinates(call, "values")
        return self._end_layer_call(call)

    def splats(
        self,
        name: str,
        means: Any,
        quats: Any,
        scales: Any,
        opacities: Any,
        colors: Any,
        colors_rest: Any = None,
        *,
        log_scales: bool = False,
        logit_opacities: bool = False,
        antialiased: bool = False,
        style: enums.SplatStyle = "color",
        colormap: AnyColormap = "automatic",
        range: Range | None = None,
        scale: Scale = "linear",
        panel: int = 0,
        opacity: float = 1,
        label: str = "",
        range_group: str = "",
        transform: Any = None,
        clip: Plane | None = None,
    ) -> Layer:
        """3D Gaussians, as gsplat takes them: (n, 3), (n, 4) with w first, (n, 3) and (n,).

        `colors` is (n, 3) RGB, n scalars for the colormap, or (n, k, 3) spherical harmonics up to
        degree 3. With `colors_rest` it has only the first of those.
        """
        call = self._begin_layer_call(LayerMethods.splats, locals())
        take_splats(call)
        return self._end_layer_call(call)

    def cameras(
        self,
        name: str,
        poses: Any,
        intrinsics: Any,
        width: int = 0,
        height: int = 0,
        *,
        convention: enums.Convention = "opencv",
        world_to_camera: bool = False,
        thumbnails: Any = None,
        size: float | None = None,
        color: Any = None,
        colormap: AnyColormap = "automatic",
        range: Range | None = None,
        scale: Scale = "linear",
        panel: int = 0,
        opacity: float = 1,
        label: str = "",
        range_group: str = "",
        transform: Any = None,
        clip: Plane | None = None,
    ) -> Layer:
        """Frusta, from (n, 4, 4) or (n, 3, 4) `poses` that lead from each camera to the world.

        `intrinsics` is K, or (fx, fy, cx, cy), or those and a width and a height: once or for each.
        `thumbnails` is (n, rows, columns, 3). A click on a camera looks through it.
        """
        call = self._begin_layer_call(LayerMethods.cameras, locals())
        take_cameras(call)
        return self._end_layer_call(call)

    def curve(
        self,
        name: str,
        values: Any,
        *,
        range: Range | None = None,
        scale: Scale = "linear",
        panel: int = 0,
    ) -> Layer:
        """An array of shape (n,) over its indices. The curves of a panel share its axes."""
        call = self._begin_layer_call(LayerMethods.curve, locals())
        take_charted_values(call)
        return self._viewer_state.update_layer(call)

    def histogram(
        self,
        name: str,
        values: Any,
        *,
        bins: int = 64,
        range: Range | None = None,
        scale: Scale = "linear",
        panel: int = 0,
    ) -> Layer:
        """How the values of an array of any shape are spread, in up to 1024 bins.

        For integers and coarse floats, bins are widened so that each takes as many values.
        """
        call = self._begin_layer_call(LayerMethods.histogram, locals())
        take_charted_values(call)
        return self._viewer_state.update_layer(call)

    def shader(
        self,
        name: str,
        fragment: Source,
        arrays: Mapping[Place, Any] | None = None,
        parameters: Mapping[str, Any] | None = None,
        *,
        vertex: Source | None = None,
        compute: Source | None = None,
        scratch: Mapping[Place, int | Place | Array | None] | None = None,
        topology: enums.Topology = "triangles",
        vertices: int | Place | Array | None = None,
        instances: int | Place | Array | None = None,
        indices: Any = None,
        threads: int | Place | Array | None = None,
        depth: bool | None = None,
        blend: enums.Blend = "none",
        include_folders: Sequence[str | os.PathLike[str]] = (),
        definitions: Sequence[str] = (),
        panel: int = 0,
        transform: Any = None,
    ) -> Layer:
        """Draws with your own GLSL or SPIR-V, as docs/shaders.md teaches.

        `arrays` maps each place in the shader to an array or a `Binding`. A structured dtype is
        checked against the shader's struct. A count is a number, an `Array`, or a name in `arrays`.
        """
        call = self._begin_layer_call(LayerMethods.shader, locals())
        take_shader_arrays(call)
        return self._end_layer_call(call)

    def _begin_layer_call(
        self, method: Callable[..., Layer], arguments: Mapping[str, Any]
    ) -> LayerCall:
        name = arguments["name"]
        if not isinstance(name, str):
            raise TypeError(f"a layer's name comes first, and this is a {type(name).__name__}")
        transaction = self._viewer_state.open_transaction()
        stream = transaction.stream if transaction else None
        options = LAYER_OPTIONS.options(method, arguments)
        state = self._viewer_state
        return LayerCall(
            method.__name__, options, stream, state.readings_of(name), state.spans_ranks
        )

    def _end_layer_call(self, call: LayerCall) -> Layer:
        take_transform(call)
        return self._viewer_state.update_layer(call)
