"""Taichi's GGUI, with kernels on the CPU back end: the Vulkan one was no faster at any job.

- Field: GGUI's only colormap is Matplotlib's, in `contour`, so a kernel reads the NumPy array and
  packs the colours. They go to the inner canvas, as `Canvas.set_image` would pack them again and
  took over three times as long.
- Points: `particles`, its only 3D points, with ambient light alone. Passing the array was as fast
  as `from_numpy` into a field, and is a copy less.
- Mesh: `mesh` takes its vertices only in fields. It is given its normals, and has one light. The
  indices are a NumPy array, as a field of them would be copied out in every frame.

The deprecated `ti.ui.Scene`, which keeps its staging array, was no faster than `get_scene`.
"""

from typing import Any

import numpy as np
import taichi as ti
from taichi.ui.utils import get_field_info
from work import COLOR, EYE, FIELD_OF_VIEW, HEIGHT, PIXEL, WIDTH, Show, Work, viridis

Array: Any = ti.types.ndarray()


def open_window(work: Work) -> Show:
    ti.init(arch=ti.cpu, offline_cache=False)
    window = ti.ui.Window("Taichi", (WIDTH, HEIGHT), vsync=False, fps_limit=1_000_000)
    return _field(window, work) if work.job == "field" else _scene(window, work)


# A Taichi kernel, in which a return annotation declares a value.
def _colorize(values: Array, table: Array, image: Array):  # type: ignore[no-untyped-def]
    for x, y in ti.ndrange(WIDTH, HEIGHT):
        level = ti.math.clamp(values[HEIGHT - 1 - y, x], 0.0, 1.0)
        image[x, y] = table[ti.cast(level * 255 + 0.5, ti.i32)]


def _field(window: Any, work: Work) -> Show:
    canvas, colorize = window.get_canvas(), ti.kernel(_colorize)
    colors = viridis().view(np.uint32).ravel()
    packed = np.empty((WIDTH, HEIGHT), np.uint32)

    def show(index: int) -> None:
        colorize(work.frames[index], colors, packed)
        canvas.canvas.set_image(get_field_info(packed))
        window.show()

    return show


def _scene(window: Any, work: Work) -> Show:
    canvas, scene, camera = window.get_canvas(), window.get_scene(), ti.ui.Camera()
    canvas.set_background_color((0, 0, 0))
    camera.position(*EYE)
    camera.lookat(0, 0, 0)
    camera.up(0, 1, 0)
    camera.fov(FIELD_OF_VIEW)
    positions, normals = (ti.Vector.field(3, ti.f32, len(work.frames[0])) for _ in range(2))

    def show(index: int) -> None:
        scene.set_camera(camera)
        if work.job == "points":
            scene.ambient_light((1, 1, 1))
            scene.particles(work.frames[index], PIXEL / 2, COLOR)
        else:
            positions.from_numpy(work.frames[index])
            normals.from_numpy(work.normals[index])
            scene.point_light(EYE, (1, 1, 1))
            scene.mesh(positions, work.triangles.ravel(), normals, COLOR)
        canvas.scene(scene)
        window.show()

    return show
