"""Datoviz, through `scene_step` and the C setters, with no frame cap and no blending.

- Field: a float texture under the image visual's own colormap. Persistent staging was slower.
- Points: the pixel visual, with no depth test, which one colour does not need. The basic visual's
  point list was no faster.
- Mesh: the lit mesh visual, given its normals.

Mappable vertex buffers were no faster. New positions reach the screen one step late.
"""

import math
import os

import datoviz as dvz
import numpy as np
from work import COLOR, EYE, FIELD_OF_VIEW, HEIGHT, WIDTH, Show, Work


def open_window(work: Work) -> Show:
    os.environ["DVZ_MAX_FPS"] = "0"
    app = dvz.App()
    panel = app.figure(WIDTH, HEIGHT).panel()
    first = work.frames[0]
    if work.job == "field":
        texture = app.texture_2D(first, interpolation="nearest")
        visual = app.image(
            position=np.zeros((1, 3), np.float32),
            size=np.array([[WIDTH, HEIGHT]], np.float32),
            anchor=np.zeros((1, 2), np.float32),
            texcoords=np.array([[0, 0, 1, 1]], np.float32),
            colormap="viridis",
            texture=texture,
        )
    else:
        camera = panel.camera(initial=EYE)
        dvz.camera_perspective(camera.c_camera, math.radians(FIELD_OF_VIEW))
        panel.update()
        colors = np.full((len(first), 4), [*(round(255 * part) for part in COLOR), 255], np.uint8)
        if work.job == "points":
            visual = app.pixel(position=first, color=colors, size=1, depth_test=False)
        else:
            visual = app.mesh(
                position=first,
                index=work.triangles.ravel(),
                normal=work.normals[0],
                color=colors,
                lighting=True,
            )
    dvz.visual_blend(visual.c_visual, dvz.BLEND_DISABLE)
    panel.add(visual)

    def show(index: int) -> None:
        data = work.frames[index]
        if work.job == "field":
            texture.data(data)
        elif work.job == "points":
            dvz.pixel_position(visual.c_visual, 0, len(data), data, 0)
        else:
            dvz.mesh_position(visual.c_visual, 0, len(data), data, 0)
            dvz.mesh_normal(visual.c_visual, 0, len(data), work.normals[index], 0)
        dvz.scene_step(app.c_scene, app.c_app)

    return show
