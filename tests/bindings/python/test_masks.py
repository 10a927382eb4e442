"""A mask changes the masked elements, and no others."""

import numpy as np
import pytest

import transom
from pictures import drawn_share, headless, noise

MAGENTA = (255, 0, 255, 255)
RGBA = noise(12, 16, 4)
# Far from the ends of its scale, so that a fitted range would show.
RGB = RGBA[..., :3] // 2 + 40
CORNER = np.zeros((12, 16), bool)
CORNER[:2, :3] = True


@pytest.fixture(scope="module")
def viewer():
    with headless() as shared:
        yield shared


def masked(array, channel=slice(None)):
    mask = np.zeros(array.shape, bool)
    if array.ndim == 2:
        mask[CORNER] = True
    else:
        mask[CORNER, channel] = True
    return np.ma.array(array, mask=mask)


def assert_only_the_corner_differs(viewer, plain, with_mask, **options):
    """The mask comes in a later call than the first, and goes again."""
    pictures = []
    for pixels in (plain, with_mask, plain):
        viewer.image("picture", pixels, **options)
        pictures.append(viewer.capture().astype(int))
    before, during, after = pictures
    assert (during[CORNER] == MAGENTA).all()
    assert abs(during - before)[~CORNER].max() <= 1
    np.testing.assert_array_equal(after, before)


@pytest.mark.parametrize(
    "dtype", ["?", "u1", "i1", "u2", ">u2", "i2", "u4", "i8", "u8", "f2", "f8"]
)
@pytest.mark.parametrize("channels", [1, 3, 4])
def test_an_image_of_any_type(viewer, dtype, channels):
    values = {1: RGB[..., 0], 3: RGB, 4: RGBA}[channels].astype(int)
    # The corner has none of the extremes, to which a range may be fitted.
    values[CORNER] = values[5, 5]
    kind = np.dtype(dtype)
    scale = 1 / 255 if kind.kind == "f" else 257 if dtype.endswith("u2") else 1
    plain = values > 99 if kind.kind == "b" else (values * scale).astype(kind)
    assert_only_the_corner_differs(viewer, plain, masked(plain))


FORMS = {
    "one_channel_masked": lambda a: masked(a, 1),
    "channels_first": lambda a: masked(a).transpose(2, 0, 1).copy(),
    "permuted": lambda a: masked(a).transpose(2, 0, 1).copy().transpose(1, 2, 0),
    "batch": lambda a: masked(a)[None],
    "list_of_planes": lambda a: list(masked(a).transpose(2, 0, 1)),
    "nested_lists": lambda a: [[list(pixel) for pixel in row] for row in masked(a)],
    "lists_of_pixels": lambda a: [list(row) for row in masked(a)],
    "axis": lambda a: transom.components(masked(a).transpose(0, 2, 1), axis=1),
    "one_component": lambda a: transom.components(
        a[..., 0], masked(a[..., 1]), *a[..., 2:].transpose(2, 0, 1)
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_however_the_mask_arrives(viewer, form):
    for plain in (RGB, RGBA):
        assert_only_the_corner_differs(viewer, plain, FORMS[form](plain))


@pytest.mark.parametrize(
    "options",
    [
        {"range": (20, 180)},
        {"range": (60, None)},
        {"colormap": "magma"},
        {"scale": "log"},
        {"scale": "symmetric"},
        {"gamma": 2},
        {"coloring": "vec4 color(Cell cell) { return vec4(cell.value.xxx / 200, 1); }"},
    ],
    ids=lambda options: next(iter(options)),
)
def test_options_keep_their_meaning(viewer, options):
    colors = RGB.copy()
    colors[CORNER] = colors[5, 5]
    for plain in (colors, colors[..., 0]):
        assert_only_the_corner_differs(viewer, plain, masked(plain), **options)


def test_a_masked_tensor(viewer, torch):
    masking = pytest.importorskip("torch.masked")
    for plain in (RGB.astype("i8"), RGB / 255):
        is_valid = torch.tensor(~masked(plain).mask)
        with pytest.warns(UserWarning, match="prototype"):
            tensor = masking.masked_tensor(torch.tensor(plain), is_valid)
        assert_only_the_corner_differs(viewer, plain, tensor)


def test_the_colours_of_points():
    viewer = headless(8, 4)
    viewer.set_camera(target=(4, 0, 0), span=4, mode="pan_zoom")
    positions = np.stack([np.arange(8) + 0.5, np.full(8, 0.5)], -1)
    expected = noise(8, 3)
    colors = np.ma.array(expected.copy())
    colors[2, 1] = np.ma.masked
    expected[2] = MAGENTA[:3]
    for given in (colors, colors.T.copy(), colors.astype("u2") * np.uint16(257)):
        viewer.points("dots", positions, given, pixels=1)
        np.testing.assert_array_equal(viewer.capture()[1, :, :3], expected)


def test_a_masked_index_leaves_its_triangle_out():
    square, indices = np.array([[0, 0], [1, 0], [0, 1], [1, 1]]), np.uint8([[0, 1, 2], [1, 3, 2]])
    with headless() as viewer:
        viewer.mesh("mesh", square, indices[:1])
        expected = viewer.capture()
        assert drawn_share(expected) > 0.1
        viewer.mesh("mesh", square, np.ma.masked_equal(indices, 3))
        np.testing.assert_array_equal(viewer.capture(), expected)


def test_no_number_is_rounded(tmp_path):
    viewer = headless()
    for dtype, large in (
        ("i4", 2**31 - 1),
        ("u4", 2**32 - 1),
        ("i8", 2**53 - 1),
        ("f8", 1 + 1e-15),
    ):
        viewer.image("a", np.ma.array([[large, 0]], dtype, mask=[[0, 1]]))
        viewer.save(tmp_path / dtype)
        assert np.load(tmp_path / dtype / "a.npy")[0, 0].item() == large
    for dtype, large in (("i8", 2**53 + 1), ("i8", 2**63 - 1), ("u8", 2**64 - 1)):
        viewer.image("a", np.ma.array([[large, 0]], dtype, mask=[[1, 0]]))
        with pytest.raises(ValueError, match=f"cannot hold {large}; subtract an offset"):
            viewer.image("a", np.ma.array([[large, 0]], dtype, mask=[[0, 1]]))


def test_a_reader_of_the_raw_type_refuses_masked_integers(viewer):
    array = viewer.array("floats", (12, 16))
    with viewer.frame() as frame, pytest.raises(TypeError, match="masked one of uint8"):
        frame.copy(array, masked(RGB[..., 0]))
    with pytest.raises(TypeError, match="masked one of uint8"):
        viewer.shader("own", "a.frag", {"cells": masked(RGB)})
