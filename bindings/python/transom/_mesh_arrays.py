"""How a mesh and cells take their arrays, of which a colour can be for several kinds of item."""

from dataclasses import replace

from ._axes import one_for_each, vectors
from ._color_arrays import take_located_color
from ._colors import keep_scale
from ._layer_arrays import take_indices, take_positions
from ._layer_call import LayerCall
from ._poses import take_instances
from ._tensor import Tensor


def take_mesh(call: LayerCall) -> None:
    vertices = take_positions(call)
    faces = take_indices(call, (3, 4))
    if call.options["indices"] is None and vertices:
        faces = _faces_of(vertices)
    instances = take_instances(call)
    channels = take_located_color(call, vertices, faces, instances)
    call.take_array("normals", one_for_each(call, "normals", vertices))
    call.take_array("uvs", one_for_each(call, "uvs", vertices))
    call.take_array("texture", lambda tensor: _as_texture(call, tensor), is_independent=True)
    if texture := call.shape_of(call.options["texture"]):
        keep_scale(call, "texture", texture[2] if len(texture) > 2 else 1)
    else:
        keep_scale(call, "color", channels)


def take_cells(call: LayerCall) -> None:
    nodes = take_positions(call)
    keep_scale(call, "color", take_located_color(call, nodes, take_indices(call, (4, 8))))


def _faces_of(vertices: tuple[int, ...]) -> tuple[int, ...]:
    """With no indices: triangles, or a sheet's quads."""
    if len(vertices) == 1:
        return (vertices[0] // 3,)
    return vertices[:-1] if vertices[-1] == 3 else tuple(max(each - 1, 0) for each in vertices)


def _as_texture(call: LayerCall, tensor: Tensor) -> Tensor:
    if tensor.count == 0:
        raise call.error(f"`texture` has the empty shape {tensor.shape}; leave it out", ValueError)
    tensor = tensor.without_batch(3)
    if len(tensor.shape) != 3:
        return tensor
    if tensor.shape[0] == 1 and tensor.shape[2] > 4:
        return tensor.without_batch(2)
    return replace(vectors(call, "texture", (1, 3, 4), is_grid=True)(tensor), vector_axis=-1)
