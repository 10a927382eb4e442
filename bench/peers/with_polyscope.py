"""Polyscope, through `frame_tick` with its limits ignored, and with no GUI, ground or checks.

- Field: a full-screen scalar image, whose buffer is updated in place. Showing it in an ImGui window
  was no faster, and without the scene pass neither way draws. The tone map lightens the colours.
- Points: unlit quads, which took a quarter less time than spheres. Updating the buffer itself, or
  from Fortran-ordered arrays, was no faster than `update_point_positions`.
- Mesh: smooth, with the position and normal buffers updated in place, so that it is given its
  normals. The `flat` and `tri_flat` styles, and `update_vertex_positions`, were a little slower.
- Cells: a volume mesh, with the buffers of its positions and its values updated in place. That
  spares it new normals, and was faster than `update_vertex_positions` and `add_scalar_quantity`.
"""

import polyscope as ps
from work import COLOR, EYE, FIELD_OF_VIEW, HEIGHT, PIXEL, WIDTH, Show, Work


def open_window(work: Work) -> Show:
    _start()
    frames, first = work.frames, work.frames[0]
    if work.job == "field":
        ps.add_scalar_image_quantity(
            "field", first, enabled=True, show_fullscreen=True, cmap="viridis", vminmax=(0, 1)
        )
        update = ps.get_quantity_buffer("field", "values").update_data
        frames = [frame.ravel() for frame in frames]
    elif work.job == "points":
        cloud = ps.register_point_cloud(
            "points", first, point_render_mode="quad", color=COLOR, material="flat"
        )
        cloud.set_radius(PIXEL / 2, relative=False)
        update = cloud.update_point_positions
    elif work.job == "cells":
        cells = ps.register_volume_mesh("cells", first, hexes=work.hexahedra)
        cells.add_scalar_quantity(
            "values", work.values[0], "cells", enabled=True, cmap="viridis", vminmax=(0, 1)
        )
        update = cells.get_buffer("vertexPositions").update_data
    else:
        mesh = ps.register_surface_mesh(
            "mesh",
            first,
            work.triangles,
            color=COLOR,
            smooth_shade=True,
            back_face_policy="identical",
        )
        ps.frame_tick()  # The normals have no buffer until they are drawn.
        update = mesh.get_buffer("vertexPositions").update_data

    def show(index: int) -> None:
        update(frames[index])
        if work.job == "mesh":
            mesh.get_buffer("vertexNormals").update_data(work.normals[index])
        elif work.job == "cells":
            cells.get_quantity_buffer("values", "values").update_data(work.values[index])
        ps.frame_tick()

    return show


def _start() -> None:
    ps.set_use_prefs_file(False)
    ps.set_errors_throw_exceptions(True)
    ps.set_enable_render_error_checks(False)
    ps.set_warn_for_invalid_values(False)
    ps.set_enable_vsync(False)
    ps.set_max_fps(-1)
    ps.set_frame_tick_limit_fps_mode("ignore_limits")
    ps.set_build_gui(False)
    ps.set_window_size(WIDTH, HEIGHT)
    ps.init("openGL3_glfw")
    ps.set_SSAA_factor(1)
    ps.set_ground_plane_mode("none")
    ps.set_transparency_mode("none")
    ps.set_background_color((0, 0, 0))
    ps.set_automatically_compute_scene_extents(False)
    ps.set_length_scale(2)
    ps.set_bounding_box((-1, -1, -1), (1, 1, 1))
    ps.set_vertical_fov_degrees(FIELD_OF_VIEW)
    ps.look_at(EYE, (0, 0, 0))
