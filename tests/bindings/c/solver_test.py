"""Cells, poses, planes, stretched grids and sliced views, by the pixels that they draw."""

from ctypes import c_int32, c_int64, c_uint8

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
    listed,
    numbers,
    struct,
)

SQUARE = (-1, -1, 1, -1, 1, 1, -1, 1)


def shifted(x):
    return 1, 0, 0, x, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1


def part(**members):
    ends = {k: v if k == "step" else numbers(c_int64, v) for k, v in members.items()}
    return struct("slice", **ends)


class Solver(Case):
    def look_at_the_origin(self):
        where = {"position": floats(0, 0, 8), "target": floats(0, 0, 0)}
        options = struct("camera_options", mode="CAMERA_MODE_ORBIT", **where)
        call("viewer_set_camera", self.viewer, options)

    def hues(self, *columns):
        """The primary colour that each pixel of the middle row mostly is, or None."""
        pixels = [self.pixel(x) for x in columns]
        return [
            (RED, GREEN, BLUE)[p.index(max(p))] if max(p) > sorted(p)[1] + 30 else None
            for p in pixels
        ]

    def colors(self, extents, *colors):
        data = numbers(c_uint8, *(channel for color in colors for channel in color))
        return self.array(extents, data, scalar="SCALAR_U8", components=3)

    def integers(self, extents, *values):
        return self.array(extents, numbers(c_int32, *values), scalar="SCALAR_I32")

    def square(self):
        corners = [
            each for x, y in zip(SQUARE[::2], SQUARE[1::2], strict=True) for each in (x, y, 0)
        ]
        positions = self.array([4, 3], floats(*corners))
        return {"positions": positions, "indices": self.integers([1, 4], 0, 1, 2, 3)}

    def test_cells_are_coloured_cut_and_counted(self):
        self.look_at_the_origin()
        rings = [(x, *SQUARE[k : k + 2]) for x in (-2, 0, 2) for k in range(0, 8, 2)]
        members = {
            "positions": self.array([12, 3], floats(*(each for node in rings for each in node))),
            "indices": self.integers([3, 8], *range(8), *range(4, 12), *range(8, 16)),
            "colors": self.colors([3], RED, BLUE, GREEN),
        }
        layer = self.add("cells", **members)
        self.assertEqual(self.hues(22, 42), [RED, BLUE])
        self.assertEqual(get("layer_get_stats", layer).left_out, 1)
        clip = struct("plane", point=(-0.1, 0, 0), normal=(1, 0, 0))
        call("layer_set_cells", layer, struct("cells", clip=clip, **members))
        self.assertEqual(self.hues(22, 42), [RED, None])
        self.refused("FAILED", "color", self.add, "cells", color_on="LOCATION_NODES", **members)

    def test_a_transform_is_an_array_or_a_matrix_by_rows(self):
        self.look_at_the_origin()
        members = {"color": floats(0, 1, 0), **self.square()}
        fixed = {"transform_matrix": doubles(*shifted(2))}
        shared = {"transform": self.array([4, 4], floats(*shifted(-2)))}
        layer = self.add("mesh", **fixed, **members)
        self.assertEqual(self.hues(13, 32, 51), [None, None, GREEN])
        call("layer_set_mesh", layer, struct("mesh", **shared, **members))
        self.assertEqual(self.hues(13, 32, 51), [GREEN, None, None])
        self.refused(INVALID, "both transform", self.add, "mesh", **fixed, **shared, **members)

    def test_instances(self):
        self.look_at_the_origin()
        # Taken as x, y, z and w, the second would turn its square edge on to the camera.
        self.add(
            "mesh",
            instances=self.array([2, 3], floats(-2, 0, 0, 2, 0, 0)),
            quaternions=self.array([2, 4], floats(1, 0, 0, 0, 1, 0, 0, 1)),
            quaternion_order="QUATERNION_ORDER_WXYZ",
            colors=self.colors([2], RED, BLUE),
            color_on="LOCATION_INSTANCES",
            **self.square(),
        )
        self.assertEqual(self.hues(13, 32, 51), [RED, None, BLUE])

    def test_a_texture(self):
        self.look_at_the_origin()
        uvs = self.array([4, 2], floats(*(each / 4 + 0.5 for each in SQUARE)))
        self.add("mesh", texture=self.colors([1, 2], RED, BLUE), uvs=uvs, **self.square())
        self.assertEqual(self.hues(25, 39), [RED, BLUE])

    def test_coordinates_stretch_an_image(self):
        pixels = self.colors([1, 2], RED, BLUE)
        edges = self.array([3], floats(0, 7, 8)), self.array([2], floats(0, 8))
        self.add("image", pixels=pixels, coordinates=edges)
        self.assertEqual(self.hues(8, 48, 60), [RED, RED, BLUE])
        wrong = None, self.array([5], floats(*range(5)))
        self.refused("FAILED", "coordinates", self.add, "image", pixels=pixels, coordinates=wrong)
        self.refused(INVALID, "values_on", self.add, "image", pixels=pixels, values_on=1 << 32)

    def test_contours_are_a_count_or_levels(self):
        ramp = {"pixels": self.array([8, 8], floats(*[*range(8)] * 8))}
        layer = self.add("image", **ramp)

        def row(**members):
            call("layer_set_image", layer, struct("image", **ramp, **members))
            return [self.pixel(x) for x in range(29, 35)]

        middle = row(contour_count=1)
        self.assertNotEqual(middle, row())
        self.assertEqual(middle, row(contour_count=1, contour_levels=doubles(3.5)))
        self.assertEqual(row(), row(contour_count=1, contour_levels=doubles(1)))
        self.refused(INVALID, "contour_count", row, contour_count=1 << 32)

    def test_sliced_views(self):
        array = self.colors([3, 4], *[GREEN] * 5, RED, BLUE, *[GREEN] * 5)

        def view(function, *arguments, of=array):
            return self.own("array", "array_" + function, of, *arguments)

        def extents(handle):
            shape = get("array_get_info", handle).shape
            return shape.extents[: shape.rank]

        inner = view("interior", 1)
        layer = self.add("image", pixels=inner)
        self.assertEqual([self.pixel(16), self.pixel(48)], [RED, BLUE])
        mirrored = view("slice", listed(part(start=1, stop=-1), part(start=2, stop=0, step=-1)), 2)
        call("layer_set_image", layer, struct("image", pixels=mirrored))
        self.assertEqual([self.pixel(16), self.pixel(48)], [BLUE, RED])
        call(
            "layer_set_image", layer, struct("image", pixels=view("transposed", None, 0, of=inner))
        )
        self.assertEqual([self.pixel(32, 16), self.pixel(32, 48)], [RED, BLUE])

        self.assertEqual(extents(view("slice", listed(part(), part(index=0)), 2)), [3])
        self.assertEqual(extents(view("transposed", numbers(c_int32, 1, 0), 2)), [4, 3])
        self.refused(INVALID, "both an index", view, "slice", part(index=0, stop=1), 1)
        self.refused(INVALID, "null", view, "slice", None, 1)
        self.refused("FAILED", "no index 3", view, "slice", part(index=3), 1)
        self.refused(INVALID, "is a view", get, "frame_write", self.begin(), inner)
