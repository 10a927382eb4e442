"""Each built-in layer, by the pixels that it draws."""

import math
from ctypes import c_uint8, c_uint32

from calls import (
    BLUE,
    GREEN,
    INVALID,
    RED,
    Case,
    call,
    doubles,
    floats,
    get,
    numbers,
    parameter,
    source,
    struct,
)


class Layers(Case):
    def assert_mostly(self, color, x=32, y=32):
        """For what is lit or blended."""
        pixel = list(self.pixel(x, y))
        strongest = pixel.pop(color.index(255))
        self.assertGreater(strongest, max(pixel) + 40)

    def look_at_the_origin(self):
        options = struct(
            "camera_options",
            mode="CAMERA_MODE_ORBIT",
            position=floats(0, 0, 4),
            target=floats(0, 0, 0),
        )
        call("viewer_set_camera", self.viewer, options)

    def test_image_is_changed_and_removed(self):
        background = self.pixel()
        array = self.array([1, 2], numbers(c_uint8, *RED, *BLUE), scalar="SCALAR_U8", components=3)
        layer = self.add("image", pixels=array)
        self.assertEqual((self.pixel(16), self.pixel(48)), (RED, BLUE))
        region = struct("region", x=1, width=1, height=1)
        call("layer_set_image", layer, struct("image", pixels=array, region=region))
        self.refused("FAILED", "", call, "layer_set_volume", layer, struct("volume", values=array))
        self.assertEqual(self.pixel(16), BLUE)
        self.assertTrue(get("layer_is_shown", layer))
        call("layer_remove", layer)
        self.assertFalse(get("layer_is_shown", layer))
        self.assertEqual(self.pixel(), background)

    def test_a_splat_hides_the_camera_behind_it(self):
        self.look_at_the_origin()
        self.add(
            "cameras",
            poses=self.array([1, 3, 4], floats(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0)),
            intrinsics=self.array([4], floats(10, 10, 8, 5)),
            width=10,
            height=10,
            thumbnails=self.array([1, 1, 1, 3], floats(0, 1, 0)),
            size=doubles(1),
        )
        self.assertEqual(self.pixel(22, 28), GREEN)
        self.add(
            "splats",
            means=self.array([1, 3], floats(0, 0, 1)),
            quats=self.array([1, 4], floats(1, 0, 0, 0)),
            scales=self.array([1, 3], floats(3, 3, -3)),
            opacities=self.array([1], floats(9)),
            colors=self.array([1, 3], floats(1, 0, 0)),
            log_scales=1,
            logit_opacities=1,
        )
        self.assertEqual(self.pixel(22, 28), RED)

    def test_stats_and_percentiles(self):
        values = doubles(-1e300, 1, 2, math.inf, 3, math.nan, 1e300, math.nan)
        array = self.array([2, 4], values, scalar="SCALAR_F64")
        layer = self.add(
            "image",
            pixels=array,
            colormap="COLORMAP_GREY",
            range_min_percentile=doubles(25),
            range_max=doubles(6),
        )
        self.assertEqual(self.pixel(40, 24), (51, 51, 51))
        stats = get("layer_get_stats", layer)
        self.assertEqual((stats.frame, stats.min, stats.max), (1, -1e300, 1e300))
        self.assertEqual((stats.nans, stats.infinities, stats.below, stats.above), (2, 1, 0, 1))
        self.assertEqual(stats.first_non_finite[: stats.first_non_finite_count], [0, 3])

    def test_a_table_a_group_and_hiding(self):
        table = {"colormap_table": floats(1, 0, 0, 0, 1, 0, 0, 0, 1), "colormap_count": 3}
        self.add(
            "image",
            pixels=self.array([1, 2], floats(0, 1)),
            colormap_kind="COLORMAP_KIND_CATEGORICAL",
            colormap_reversed=1,
            range_group="u",
            **table,
        )
        other = self.add("image", pixels=self.array([1, 1], floats(2)), range_group="u", panel=1)
        self.assertEqual([self.pixel(x) for x in (8, 24, 48)], [BLUE, GREEN, RED])
        call("layer_set_visible", other, 0)
        self.assertFalse(get("layer_is_visible", other))
        self.assertEqual(self.pixel(24), RED)

    def test_opacity_over_a_background(self):
        self.viewer = self.open_viewer(self.bridge, background=floats(0, 0, 1))
        corners = self.array([3, 2], floats(-1, -1, 1, -1, 0, 1))
        self.add("mesh", positions=corners, color=floats(1, 0, 0), opacity=doubles(0.2))
        self.assertEqual(self.pixel(), (51, 0, 204))
        self.refused("FAILED", "opacity", self.add, "mesh", positions=corners, opacity=doubles(2))

    def test_image_exposure_and_gamma(self):
        array = self.array([1, 1], floats(0.02, 0, 0), components=3)
        self.add("image", pixels=array, exposure=1, gamma=2)
        self.assertEqual(self.pixel(), (51, 0, 0))

    def test_surface_with_a_coloring(self):
        coloring = struct(
            "coloring",
            source=source(
                "uniform Look { vec3 ink; }; vec4 color(Cell c) { return vec4(ink, 1); }"
            ),
            parameters=parameter("ink", 1, 0, 0),
            parameter_count=1,
        )
        layer = self.add("surface", height=self.array([4, 4]), coloring=coloring)
        self.assert_mostly(RED)
        call("layer_set_parameter", layer, "ink", doubles(0, 1, 0), 3)
        self.assert_mostly(GREEN)
        room = doubles(7, 7, 7)
        self.assertEqual(get("layer_get_parameter", layer, "ink", room, 2), 3)
        self.assertEqual(list(room), [0, 1, 7])
        self.refused("FAILED", "ink", call, "layer_set_parameter", layer, "ink", room, 2)

    def test_points(self):
        self.look_at_the_origin()
        positions = self.array([1], components=3)
        layer = self.add("points", positions=positions, color=floats(1, 0, 0), radius=doubles(1))
        self.assert_mostly(RED, 40)
        each = {
            "colors": self.array([1], floats(0, 0, 1), components=3),
            "radii": self.array([1], floats(1)),
        }
        call("layer_set_points", layer, struct("points", positions=positions, **each))
        self.assert_mostly(BLUE, 40)
        self.refused(
            INVALID, "both", self.add, "points", positions=positions, color=floats(1, 0, 0), **each
        )

    def test_lines(self):
        self.look_at_the_origin()
        positions = self.array([2], floats(-1, 0, 0, 1, 0, 0), components=3)
        self.add("lines", positions=positions, color=floats(0, 1, 0), width=12)
        self.assert_mostly(GREEN, 32, 36)

    def test_mesh(self):
        self.look_at_the_origin()
        self.add(
            "mesh",
            positions=self.array([4], floats(9, 9, 9, -1, -1, 0, 1, -1, 0, 0, 1, 0), components=3),
            indices=self.array([3], numbers(c_uint32, 1, 2, 3), scalar="SCALAR_U32"),
            color=floats(0, 0, 1),
        )
        self.assert_mostly(BLUE)

    def test_arrows(self):
        self.look_at_the_origin()
        self.add(
            "arrows",
            vectors=self.array([1], floats(1, 0, 0), components=3),
            positions=self.array([1], floats(-0.8, 0, 0), components=3),
            color=floats(1, 0, 0),
            scale=doubles(2),
            spacing=doubles(0),
        )
        self.assert_mostly(RED)

    def test_volume(self):
        self.look_at_the_origin()
        background = self.pixel()
        members = {
            "values": self.array([2, 2, 2], floats(*[1] * 8)),
            "colormap": "COLORMAP_GREY",
            "range_min": doubles(0),
            "range_max": doubles(1),
        }
        layer = self.add("volume", **members)
        self.assertGreater(min(self.pixel()), 200)
        slices = {"mode": "VOLUME_MODE_SLICES", "slices": floats(math.nan, math.nan, 0.5)}
        call("layer_set_volume", layer, struct("volume", **members, **slices))
        self.assertGreater(min(self.pixel()), 200)
        clear = struct("volume", **members, opacities=floats(0, 0), opacity_count=2)
        call("layer_set_volume", layer, clear)
        self.assertEqual(self.pixel(), background)
