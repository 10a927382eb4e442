"""Whatever NumPy makes gives the right picture, or an exception that says why not."""

import numpy as np
import pytest

import transom
from pictures import BACKGROUND, drawn_share, headless, noise

RGB = noise(12, 16, 3)


@pytest.fixture(scope="module")
def viewer():
    with headless() as shared:
        yield shared


def read_only(array):
    array = array.copy()
    array.flags.writeable = False
    return array


class OnlyDlpack:
    def __init__(self, array):
        self.__dlpack_device__ = array.__dlpack_device__
        self.array = array

    def __dlpack__(self, stream=None):
        return self.array.__dlpack__()


FORMS = {
    "plain": RGB,
    "column_major": np.asfortranarray(RGB),
    "channels_first": RGB.transpose(2, 0, 1).copy(),
    "permuted": RGB.transpose(2, 0, 1).copy().transpose(1, 2, 0),
    "sliced": np.repeat(np.repeat(RGB, 2, 0), 3, 1)[::2, 1::3],
    "reversed": RGB[::-1, ::-1, ::-1].copy()[::-1, ::-1, ::-1],
    "read_only": read_only(RGB),
    "batch": RGB[None],
    "batch_channels_first": RGB.transpose(2, 0, 1)[None],
    "int64": RGB.astype(np.int64),
    "big_endian": (RGB / 255).astype(">f4"),
    "float16": (RGB / 255).astype(np.float16),
    "float64": RGB / 255,
    "list": RGB.tolist(),
    "masked": np.ma.array(RGB),
    "dlpack": OnlyDlpack(np.asfortranarray(RGB)),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_of_a_picture_comes_out_exactly(viewer, form):
    viewer.image("picture", np.zeros_like(RGB))
    viewer.image("picture", FORMS[form])
    picture = viewer.capture()
    assert (picture.dtype, picture.shape) == (np.uint8, (12, 16, 4))
    np.testing.assert_array_equal(picture[..., :3], RGB)


def test_broadcast_bool_packed_and_masked_arrays(viewer):
    row = noise(16)
    viewer.image("picture", np.broadcast_to(row, (12, 16)))
    assert (viewer.capture()[..., 1] == row).all()
    viewer.image("picture", RGB[..., 0] > 100)
    np.testing.assert_array_equal(viewer.capture()[..., 0], 255 * (RGB[..., 0] > 100))
    packed = np.zeros((12, 16), [("flag", "u1"), ("value", "f4")])
    packed["value"] = RGB[..., 0]
    viewer.image("picture", packed["value"], colormap="gray", range=(0, 255))
    np.testing.assert_array_equal(viewer.capture()[..., 0], RGB[..., 0])
    viewer.image("picture", np.ma.masked_greater(RGB[..., 0], 100))
    np.testing.assert_array_equal(
        (viewer.capture() == (255, 0, 255, 255)).all(-1), RGB[..., 0] > 100
    )


@pytest.mark.parametrize(
    ("array", "options", "error", "words"),
    [
        (np.zeros((0, 16)), {}, ValueError, "empty"),
        (np.zeros((12, 16), complex), {}, TypeError, "abs"),
        (np.zeros((12, 16), object), {}, TypeError, "object"),
        (np.zeros((12, 16), [("a", "f4")]), {}, TypeError, "fields"),
        ("a picture", {}, TypeError, "<U9"),
        (np.zeros((2, 12, 16, 5)), {}, transom.Error, "(2, 12, 16, 5)"),
        (np.zeros(7), {}, transom.Error, "height, width"),
        (RGB, {"colormap": "jett"}, ValueError, "viridis"),
        (~RGB, {"range": (3, 1)}, transom.Error, "less than"),
        (RGB, {"gamma": "high"}, TypeError, "gamma"),
        (RGB, {"depth": np.zeros((16, 12))}, transom.Error, "depth"),
    ],
)
def test_a_refusal_says_why_and_leaves_the_last_picture(viewer, array, options, error, words):
    viewer.image("picture", RGB)
    with pytest.raises(error) as raised:
        viewer.image("picture", array, **options)
    assert words in str(raised.value)
    np.testing.assert_array_equal(viewer.capture()[..., :3], RGB)


def test_an_update_is_one_copy_made_at_the_call():
    viewer = headless()
    array = RGB.copy()
    viewer.image("picture", array)
    array[:] = 0
    np.testing.assert_array_equal(viewer.capture()[..., :3], RGB)
    assert viewer.stats().bytes_copied == RGB.size


def test_a_set_of_points_grows_shrinks_and_empties():
    viewer = headless(40, 4)
    viewer.set_camera(target=(20, 0, 0), span=4, mode="pan_zoom")
    for count in (0, 1, 2, 3, 4, 5, 9, 30, 7, 0, 40):
        positions = np.stack([np.arange(count) + 0.5, np.full(count, 0.5)], -1)
        colors = noise(count, 3) | 64
        viewer.points("splats", positions, colors, pixels=1)
        row = viewer.capture()[1]
        np.testing.assert_array_equal(row[:count, :3], colors)
        assert (row[count:] == BACKGROUND).all()
    with pytest.raises(transom.Error, match="each of the 50"):
        viewer.points("splats", np.zeros((50, 2)), noise(40, 3), pixels=1)


def test_an_image_changes_its_size_and_its_kind(viewer):
    for size in (6, 12, 3):
        viewer.image("picture", np.full((size, size), size, np.uint8))
        assert viewer.capture()[6, 8, 0] == size
    layer = viewer.surface("picture", RGB[..., 0])
    assert 0 < drawn_share(viewer.capture()) < 0.9
    layer.remove()
    assert drawn_share(viewer.capture()) == 0
