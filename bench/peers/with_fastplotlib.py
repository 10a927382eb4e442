"""fastplotlib in a GLFW window, through `force_draw`, with no antialiasing, blending or picking.

Only the subplot's scene is rendered, without its background or the figure's frame and overlay,
which took two fifths of the field's time.

- Field: an image with `cpu_buffer=False`, which was a little faster. In this version that works
  only with the texture's usage spelled out, and through `set_value`.
- Points: a scatter in its `simple` mode. pygfx's `set_data` takes the array without a copy.
- Mesh: Phong, its only lit mode, shaded flat. Smooth shading with given normals was no faster.
- Volume: its `mip` mode, with linear interpolation, which takes a sample each 0.8 voxels.
"""

import fastplotlib as fpl
import glfw
import pygfx
import wgpu
from rendercanvas.glfw import RenderCanvas
from work import COLOR, EYE, FIELD_OF_VIEW, HALF_BOX, HEIGHT, VOXELS, WIDTH, Show, Work


def open_window(work: Work) -> Show:
    canvas = RenderCanvas(size=(WIDTH, HEIGHT), vsync=False, update_mode="manual")
    renderer = pygfx.WgpuRenderer(canvas, pixel_scale=1, pixel_filter="nearest", ppaa="none")
    cameras = "2d" if work.job == "field" else "3d"
    figure = fpl.Figure(cameras=cameras, canvas=canvas, renderer=renderer, size=(WIDTH, HEIGHT))
    plot, first = figure[0, 0], work.frames[0]
    if work.job == "field":
        usage = wgpu.TextureUsage.COPY_DST
        graphic = plot.add_image(
            first, vmin=0, vmax=1, cmap="viridis", cpu_buffer=False, texture_usage=usage
        )
        material = graphic.world_object.children[0].material
    elif work.job == "points":
        graphic = plot.add_scatter(first, colors=COLOR, sizes=1, mode="simple")
        material = graphic.world_object.material
        material.aa = False
    elif work.job == "volume":
        graphic = plot.add_image_volume(first, mode="mip", vmin=0, vmax=1, cmap="viridis")
        voxel = 2 * HALF_BOX / VOXELS
        graphic.world_object.local.scale = voxel
        graphic.world_object.local.position = (voxel / 2 - HALF_BOX,) * 3
        material = graphic.world_object.children[0].material
    else:
        graphic = plot.add_mesh(first, work.triangles.astype("int32"), colors=COLOR, mode="phong")
        material = graphic.world_object.material
        material.flat_shading = True
    material.pick_write = False
    material.alpha_mode = "solid"
    figure.show(autoscale=False, axes_visible=False)

    camera = plot.camera
    if work.job == "field":
        camera.local.scale_y = -1
        camera.show_rect(-0.5, WIDTH - 0.5, -0.5, HEIGHT - 0.5)
    else:
        camera.fov = FIELD_OF_VIEW
        camera.local.position = EYE
        camera.look_at((0, 0, 0))
        camera.depth_range = (0.1, 10)
    for background in plot.scene.iter(lambda child: isinstance(child, pygfx.Background)):
        background.visible = False
    canvas.request_draw(lambda: renderer.render(plot.scene, camera))

    def show(index: int) -> None:
        if work.job == "field":
            graphic.data.set_value(graphic, work.frames[index])
        elif work.job == "volume":
            graphic.world_object.children[0].geometry.grid.set_data(work.frames[index])
        else:
            graphic.world_object.geometry.positions.set_data(work.frames[index])
        glfw.poll_events()
        canvas.force_draw()

    return show
