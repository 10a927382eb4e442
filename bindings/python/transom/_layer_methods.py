"""A viewer's kinds of picture. docs/layers.md has what their options mean."""

import os
from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any

from . import _choices as choices
from ._arrays import Array
from ._choices import Colormap, Scale, number_of
from ._home import Home
from ._layers import Inputs, Layer, update_layer
from ._options import Box, Range, box_of, colors, filled, paint, plane, scalars, vectors
from ._shaders import Binding, Place, Source, place_of, program_options, source_of
from ._tensor import Tensor


class Pictures:
    """Each method makes the layer of that name, or else updates it with one copy of each array."""

    _home: Home

    def image(
        self,
        name: str,
        pixels: Any,
        *,
        colormap: Colormap = "automatic",
        range: Range | None = None,
        scale: Scale = "linear",
        panel: int = 0,
        channels: choices.Channels = "automatic",
        region: tuple[int, int, int, int] | None = None,
        exposure: float = 0,
        tone_map: choices.ToneMap = "none",
        gamma: float = 1,
        depth: Any = None,
        box: Box | None = None,
        coloring: Source | None = None,
        parameters: Mapping[str, Any] | None = None,
    ) -> Layer:
        """(height, width), with or without an axis of 1, 3 or 4 channels, first or last.

        Row 0 is on top. Colours run to 1 as floats and to 255 as integers. `region` is
        (x, y, width, height), and `depth` places each pixel among 3D layers.
        """

        def arrange(tensor: Tensor) -> Tensor:
            nonlocal channels
            tensor = filled(name, 3)(tensor)
            # A permuted (3, h, w) tensor is copied as it lies.
            if len(tensor.shape) == 3 and tensor.shape[2] <= 4 and channels != "first":
                planes = tensor.with_axes((2, 0, 1))
                if planes.is_packed and not tensor.is_packed:
                    channels = "first"
                    return planes
            return tensor

        inputs = Inputs(self._home, name)
        tint = inputs.add("pixels", pixels, arrange)
        options = colors(inputs, tint, colormap, range, scale, panel) | {
            "pixels": tint,
            "depth": inputs.add("depth", depth, plane(name)),
            "channels": number_of("channels", channels, choices.Channels),
            "region": None if region is None else tuple(map(int, region)),
            "exposure": exposure,
            "tone_map": number_of("tone_map", tone_map, choices.ToneMap),
            "gamma": gamma,
            "box": box_of(box),
            "coloring": source_of(coloring),
        }
        return update_layer(self._home, "image", inputs, options | program_options(parameters))

    def surface(
        self,
        name: str,
        height: Any,
        *,
        colormap: Colormap = "automatic",
        range: Range | None = None,
        scale: Scale = "linear",
        panel: int = 0,
        box: Box | None = None,
        coloring: Source | None = None,
        parameters: Mapping[str, Any] | None = None,
    ) -> Layer:
        """A lit height field of shape (rows, columns)."""
        inputs = Inputs(self._home, name)
        tint = inputs.add("height", height, filled(name, 2))
        options = colors(inputs, tint, colormap, range, scale, panel)
        options |= {"height": tint, "box": box_of(box), "coloring": source_of(coloring)}
        return update_layer(self._home, "surface", inputs, options | program_options(parameters))

    def points(
        self,
        name: str,
        positions: Any,
        color: Any = None,
        radius: Any = None,
        *,
        colormap: Colormap = "automatic",
        range: Range | None = None,
        scale: Scale = "linear",
        panel: int = 0,
        style: choices.PointStyle = "automatic",
        pixels: float | None = None,
    ) -> Layer:
        """Points at (n, 2) or (n, 3) positions.

        `color` is one (r, g, b), or (n, 3) colours, or n scalars for the colormap. `radius` is one
        length or n. Without it, `pixels` is the diameter on the screen.
        """
        inputs, options = self._geometry(name, positions, color, colormap, range, scale, panel)
        is_number = isinstance(radius, Real) or getattr(radius, "ndim", None) == 0
        options |= {
            "radius": float(radius) if is_number else inputs.add("radius", radius, scalars(2)),
            "style": number_of("style", style, choices.PointStyle),
            "pixels": pixels,
        }
        return update_layer(self._home, "points", inputs, options)

    def lines(
        self,
        name: str,
        positions: Any,
        color: Any = None,
        *,
        indices: Any = None,
        colormap: Colormap = "automatic",
        range: Range | None = None,
        scale: Scale = "linear",
        panel: int = 0,
        width: float = 2,
        pairs: bool = False,
    ) -> Layer:
        """One line through (n, 2 or 3) positions, or one for each row of (lines, n, 2 or 3).

        With (m, 2) `indices`, or with `pairs`, it draws separate segments. `width` is in pixels.
        """
        inputs, options = self._geometry(name, positions, color, colormap, range, scale, panel)
        options |= {"indices": inputs.add("indices", indices, vectors(2))}
        options |= {"width": width, "pairs": bool(pairs)}
        return update_layer(self._home, "lines", inputs, options)

    def mesh(
        self,
        name: str,
        positions: Any,
        indices: Any = None,
        color: Any = None,
        *,
        colormap: Colormap = "automatic",
        range: Range | None = None,
        scale: Scale = "linear",
        panel: int = 0,
        smooth: bool = True,
        wireframe: choices.Wireframe = "none",
    ) -> Layer:
        """Triangles, from (m, 3) integer `indices`, or else from each three positions."""
        inputs, options = self._geometry(name, positions, color, colormap, range, scale, panel)
        options |= {
            "indices": inputs.add("indices", indices, vectors(2)),
            "smooth": bool(smooth),
            "wireframe": number_of("wireframe", wireframe, choices.Wireframe),
        }
        return update_layer(self._home, "mesh", inputs, options)

    def arrows(
        self,
        name: str,
        field: Any,
        positions: Any = None,
        color: Any = None,
        *,
        colormap: Colormap = "automatic",
        range: Range | None = None,
        scale: Scale = "linear",
        panel: int = 0,
        length: float | None = None,
        spacing: float = 28,
        box: Box | None = None,
    ) -> Layer:
        """A `field` of vectors on a 2D or 3D grid, or one for each position.

        `length` is that of a vector of 1. Arrows are kept about `spacing` pixels apart.
        """
        inputs, options = self._geometry(name, positions, color, colormap, range, scale, panel)
        arrange = vectors(3 if positions is None else 2)
        options |= {"vectors": inputs.add("field", field, arrange), "box": box_of(box)}
        options |= {"length": length, "spacing": spacing}
        return update_layer(self._home, "arrows", inputs, options)

    def volume(
        self,
        name: str,
        values: Any,
        *,
        mode: choices.VolumeMode = "ray_march",
        colormap: Colormap = "automatic",
        range: Range | None = None,
        scale: Scale = "linear",
        panel: int = 0,
        opacity: Sequence[float] = (0, 1),
        density: float = 20,
        level: float | None = None,
        slices: Sequence[float | None] = (0.5, 0.5, 0.5),
        box: Box | None = None,
    ) -> Layer:
        """Scalars of shape (slabs, rows, columns)."""
        inputs = Inputs(self._home, name)
        tint = inputs.add("values", values, filled(name, 3))
        options = colors(inputs, tint, colormap, range, scale, panel) | {
            "values": tint,
            "mode": number_of("mode", mode, choices.VolumeMode),
            "opacity": tuple(map(float, opacity)),
            "density": density,
            "level": level,
            "slices": tuple(slices),
            "box": box_of(box),
        }
        return update_layer(self._home, "volume", inputs, options)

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
        topology: choices.Topology = "triangles",
        vertices: int | Place | Array | None = None,
        instances: int | Place | Array | None = None,
        indices: Any = None,
        threads: int | Place | Array | None = None,
        depth: bool | None = None,
        blend: choices.Blend = "none",
        include_folders: Sequence[str | os.PathLike[str]] = (),
        definitions: Sequence[str] = (),
        panel: int = 0,
    ) -> Layer:
        """Draws with your own GLSL or SPIR-V, as docs/shaders.md teaches.

        `arrays` maps each place in the shader to an array or a `Binding`. A structured dtype is
        checked against the shader's struct. A count is a number, an `Array`, or a name in `arrays`.
        """
        inputs = Inputs(self._home, name)
        bound = {}
        for place, given in (arrays or {}).items():
            binding = given if isinstance(given, Binding) else Binding(given)
            bound[place] = place_of(place) | {
                "view": inputs.add("arrays", binding.array),
                "per_instance": binding.per_instance,
                "check_layout": binding.check_layout,
            }

        def count(given: Any) -> Any:
            if isinstance(given, str | tuple) and given not in bound:
                raise ValueError(f"{name!r}: {given!r} is not among its arrays, {list(bound)}")
            return bound[given]["view"] if isinstance(given, str | tuple) else given

        options = program_options(parameters, include_folders, definitions) | {
            "fragment": source_of(fragment),
            "vertex": source_of(vertex),
            "compute": source_of(compute),
            "arrays": list(bound.values()),
            "scratch": [place_of(at) | {"elements": count(n)} for at, n in (scratch or {}).items()],
            "topology": number_of("topology", topology, choices.Topology),
            "vertices": count(vertices),
            "instances": count(instances),
            "indices": inputs.add("indices", indices),
            "threads": count(threads),
            "depth": depth,
            "blend": number_of("blend", blend, choices.Blend),
            "panel": panel,
        }
        return update_layer(self._home, "shader", inputs, options)

    def _geometry(
        self, name: str, positions: Any, color: Any, *coloring: Any
    ) -> tuple[Inputs, dict[str, Any]]:
        inputs = Inputs(self._home, name)
        places = inputs.add("positions", positions, vectors(2))
        tint = paint(inputs, color, places)
        return inputs, colors(inputs, tint, *coloring) | {"positions": places, "color": tint}
