"""A batch of images, against the grid that NumPy makes of it."""

import select

import numpy as np
import pytest

import transom
from pictures import BACKGROUND, headless, noise
from serving import MOVE, SHOWN, SIZE, eventually, needs, report, served

# Three columns and two rows of 32 x 16, with gaps of one.
WIDTH, HEIGHT = 98, 33
RGB = noise(5, 16, 32, 3)
PLANES = np.ascontiguousarray(RGB.transpose(0, 3, 1, 2))
GREY = RGB[..., :1].repeat(3, -1)


def grid_of(pictures):
    grid = np.full((HEIGHT, WIDTH, 3), BACKGROUND[:3], "u1")
    for index, picture in enumerate(pictures):
        top, left = 17 * (index // 3), 33 * (index % 3)
        grid[top : top + 16, left : left + 32] = picture
    return grid


def shown(viewer, pixels, **options):
    layer = viewer.image("batch", pixels, **options)
    picture = viewer.capture()[..., :3]
    assert not layer.error
    return picture


@pytest.mark.parametrize(
    ("pixels", "options", "expected"),
    [
        (RGB, {}, RGB),
        (PLANES, {}, RGB),
        (PLANES.transpose(0, 2, 3, 1), {}, RGB),
        (RGB.transpose(0, 3, 1, 2), {}, RGB),
        (PLANES[:, :1], {}, GREY),
        (RGB[..., 0], {"channels": "none"}, GREY),
        (PLANES[:4], {"columns": 3}, RGB[:4]),
    ],
)
def test_each_picture_has_its_place(viewer, pixels, options, expected):
    np.testing.assert_array_equal(shown(viewer, pixels, **options), grid_of(expected))


def test_four_axes_have_their_channels_where_only_those_can_be():
    with headless(64, 32) as viewer:
        for shape, channels in {
            (2, 1, 3, 3): "first",
            (2, 3, 2, 2): "first",
            (2, 2, 2, 3): "last",
        }.items():
            given = shown(viewer, noise(*shape), channels=channels)
            np.testing.assert_array_equal(shown(viewer, noise(*shape)), given)


def test_a_count_leaves_out_the_last_pictures():
    with headless(WIDTH, HEIGHT) as viewer:
        array = viewer.array("batch", PLANES.shape, "u1")
        with viewer.frame() as frame:
            frame.copy(array, PLANES)
            frame.set_count(array, PLANES[:2].size)
        np.testing.assert_array_equal(shown(viewer, array), grid_of(RGB[:2]))


@pytest.mark.parametrize("finer", [1, 2, 5])
def test_all_have_one_scale_and_shrinking_mixes_no_two(viewer, finer):
    levels = np.float32([3, -1, 0, 2, 1]).reshape(5, 1, 1, 1)
    batch = levels * np.ones((5, 1, 16 * finer, 32 * finer), "f4")
    expected = grid_of((levels + 1) * 255 / 4)
    for ends in (None, (-1, 3)):
        picture = shown(viewer, batch, colormap="grey", range=ends)
        np.testing.assert_allclose(picture.astype(int), expected, atol=1)


def test_a_rare_nan_is_marked_in_its_picture(viewer):
    batch = np.zeros((5, 1, 64, 128), "f4")
    batch[4, 0, 9, 21] = np.nan
    marked = (shown(viewer, batch) == (255, 0, 255)).all(-1)
    assert np.argwhere(marked).tolist() == [[17 + 9 // 4, 33 + 21 // 4]]
    assert viewer.image("batch", batch).stats().first_non_finite == (4, 9, 21)


def test_linked_batches_of_two_resolutions_line_up():
    with headless(2 * WIDTH, HEIGHT) as viewer:
        viewer.link_panels(0, 1)
        viewer.image("fine", RGB.repeat(2, 1).repeat(2, 2), panel=1)
        viewer.set_camera(target=(41.5, 16.5, 0), span=HEIGHT / 4)
        left, right = np.hsplit(shown(viewer, PLANES), 2)
        assert (left == BACKGROUND[:3]).all(-1).all(-1).sum() == 4
        np.testing.assert_array_equal(left, right)


def test_hovering_names_the_picture_and_a_gap_has_none():
    with served() as viewer:
        viewer.image("batch", PLANES)
        page = needs("websocket").create_connection("ws" + viewer.url[4:], 60)
        page.send_binary(report(SIZE, 100, 640, 330))
        page.recv()  # The title.
        eventually(lambda: viewer.capture().shape == (330, 640, 4) and viewer.camera().width < 640)

        def hover(x, y, expected):
            # The data's area reaches the bottom right corner, and the grid is in its middle.
            camera = viewer.camera()
            column = 640 - camera.width / 2 + camera.fx * (x - WIDTH / 2)
            row = 330 - camera.height / 2 + camera.fy * (y - HEIGHT / 2)
            page.send_binary(report(MOVE, 0, column / 640, row / 330))

            def is_there():
                while select.select([page.sock], [], [], 0)[0]:
                    page.recv()
                    page.send_binary(report(SHOWN))
                hovered = viewer.mouse().hovered
                return (hovered and (hovered.index, hovered.value)) == expected

            eventually(is_there)

        for nothing in ((32.5, 8), (80, 25)):
            hover(33 + 7.5, 17 + 2.5, ((4, 2, 7), tuple(RGB[4, 2, 7])))
            hover(*nothing, None)
        page.shutdown()


@pytest.mark.parametrize(
    ("shape", "options", "words"),
    [
        ((5, 6, 7), {}, 'channels="none"'),
        ((2, 5, 6, 7), {}, r"\(2, 5, 6, 7\).*second axis or its last"),
        ((5, 2, 6, 7), {}, "1, 3 or 4 channels"),
        ((65537, 1, 1, 1), {}, "65536 pictures"),
        ((65536, 1, 300), {"channels": "none", "columns": 65536}, "change its columns"),
        ((2, 3, 6, 7), {"columns": -1}, "-1 columns"),
        ((2, 3, 6, 7), {"region": (0, 0, 2, 2)}, "a batch, which takes no"),
        ((2, 1, 6, 7), {"contours": 3}, "a batch, which takes no"),
        ((2, 1, 6, 7), {"positions": np.zeros((6, 7, 2))}, "a batch takes no positions"),
        ((8, 3, 3, 3), {}, 'channels="first"'),
    ],
)
def test_wrong_batches_are_refused(viewer, shape, options, words):
    with pytest.raises(transom.Error, match=words):
        viewer.image("wrong", np.zeros(shape, "u1"), **options)
