"""A viewer's method for each kind of layer. docs/layers.md has what their options mean.

A method's name is the layer's kind, and its parameters are the layer's options: `_begin` forwards
them all to the kind's table in native/layers.cpp. The body says only which options hold arrays.
"""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from . import _enums as enums
from ._arrays import Array
from ._colormaps import AnyColormap
from ._enums import Scale
from ._layer_arrays import (
    take_color,
    take_field,
    take_grid,
    take_indices,
    take_pixels_and_depth,
    take_positions,
    take_radius,
    take_shader_arrays,
)
from ._layer_call import LayerCall
from ._layer_options import LAYER_OPTIONS, Box, Range
from ._layers import Layer
from ._shaders import Place, Source
from ._viewer_state import ViewerState


class LayerMethods:
    """Each method makes the layer of that name, or else updates it with one copy of each array."""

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
    ) -> Layer:
        """(height, width), with or without an axis of 1, 3 or 4 channels, first or last.

        Row 0 is on top. Colours run to 1 as floats and to 255 as integers. `region` is
        (x, y, width, height), and `depth` places each pixel among 3D layers.
        """
        call = self._begin_layer_call(LayerMethods.image, locals())
        take_pixels_and_depth(call)
        return self._viewer_state.update_layer(call)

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
    ) -> Layer:
        """A lit height field of shape (rows, columns)."""
        call = self._begin_layer_call(LayerMethods.surface, locals())
        take_grid(call, "height", 2)
        return self._viewer_state.update_layer(call)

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
    ) -> Layer:
        """Points at (n, 2) or (n, 3) positions.

        `color` is one colour, (n, 3) colours, (n, 4) with alpha, or n scalars for the colormap.
        `radius` is one length or n. Without it, `pixels` is the diameter on the screen.
        """
        call = self._begin_layer_call(LayerMethods.points, locals())
        items = take_positions(call)
        take_color(call, items)
        take_radius(call, items)
        return self._viewer_state.update_layer(call)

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
    ) -> Layer:
        """One line through (n, 2 or 3) positions, or one for each row of (lines, n, 2 or 3).

        With (m, 2) `indices`, or with `pairs`, it draws separate segments. `width` is in pixels.
        """
        call = self._begin_layer_call(LayerMethods.lines, locals())
        take_color(call, take_positions(call))
        take_indices(call, 2)
        return self._viewer_state.update_layer(call)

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
    ) -> Layer:
        """Triangles, from (m, 3) integer `indices`, or else from each three positions.

        With `smooth`, only edges whose triangles differ by over `crease_angle` degrees are sharp.
        """
        call = self._begin_layer_call(LayerMethods.mesh, locals())
        take_color(call, take_positions(call))
        take_indices(call, 3)
        return self._viewer_state.update_layer(call)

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
    ) -> Layer:
        """A `field` of vectors on a 2D or 3D grid, or one for each position.

        `length` is that of a vector of 1. Arrows are kept about `spacing` pixels apart.
        """
        call = self._begin_layer_call(LayerMethods.arrows, locals())
        take_color(call, take_field(call, take_positions(call)))
        return self._viewer_state.update_layer(call)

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
    ) -> Layer:
        """Scalars of shape (slabs, rows, columns)."""
        if isinstance(opacity, int | float):
            raise TypeError(
                f"volume {name!r}: `opacity` is {opacity}; give a sequence with one for each of "
                "some evenly spaced values, such as (0, 1), or scale them all with `density`"
            )
        call = self._begin_layer_call(LayerMethods.volume, locals())
        take_grid(call, "values", 3)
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
    ) -> Layer:
        """Draws with your own GLSL or SPIR-V, as docs/shaders.md teaches.

        `arrays` maps each place in the shader to an array or a `Binding`. A structured dtype is
        checked against the shader's struct. A count is a number, an `Array`, or a name in `arrays`.
        """
        call = self._begin_layer_call(LayerMethods.shader, locals())
        take_shader_arrays(call)
        return self._viewer_state.update_layer(call)

    def _begin_layer_call(
        self, method: Callable[..., Layer], arguments: Mapping[str, Any]
    ) -> LayerCall:
        name = arguments["name"]
        if not isinstance(name, str):
            raise TypeError(f"a layer's name comes first, and this is a {type(name).__name__}")
        transaction = self._viewer_state.open_transaction()
        stream = transaction.stream if transaction else None
        options = LAYER_OPTIONS.options(method, arguments)
        return LayerCall(method.__name__, options, stream, self._viewer_state.readings_of(name))
