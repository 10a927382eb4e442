"""Which axis holds the vectors, and how a layer keeps that reading as its shape changes."""

import numpy as np
import pytest

import transom
from pictures import drawn_share, headless, noise

RNG = np.random.default_rng(5)
CLOUD = RNG.uniform(-1, 1, (20, 3))
COLORS = noise(20, 3) | 64
#: Through every ambiguous size, upwards and downwards.
COUNTS = (0, 1, 2, 3, 4, 5, 7, 20, 4, 3, 2)


class Pair:
    """Two viewers with one camera: one for the call under test, and one for a plain call."""

    def __init__(self):
        self.tested, self.plain = headless(48, 48), headless(48, 48)
        for viewer in (self.tested, self.plain):
            viewer.set_camera(position=(0.5, 1, 4), target=(0, 0, 0), mode="orbit")

    def check(self, is_empty=False):
        expected = self.plain.capture()
        assert is_empty or drawn_share(expected) > 0
        np.testing.assert_array_equal(self.tested.capture(), expected)


@pytest.fixture
def pair():
    return Pair()


def test_points_and_colours_stay_components_first(pair):
    for count in COUNTS:
        pair.tested.points("p", CLOUD[:count].T.copy(), COLORS[:count].T.copy(), pixels=4)
        pair.plain.points("p", CLOUD[:count], COLORS[:count], pixels=4)
        pair.check(count == 0)


def test_arrows_and_indices_stay_components_first(pair):
    segments = RNG.integers(0, 20, (20, 2))
    for count in (20, 2, 3):
        pair.tested.lines("l", CLOUD, indices=segments[:count].T)
        pair.plain.lines("l", CLOUD, indices=segments[:count])
        pair.tested.arrows("a", CLOUD[::-1][:count].T, CLOUD[:count].T)
        pair.plain.arrows("a", CLOUD[::-1][:count], CLOUD[:count])
        pair.check()


def test_an_image_stays_channels_first(pair):
    for width in (9, 4, 3, 2):
        pixels = noise(5, width, 3)
        pair.tested.image("i", pixels.transpose(2, 0, 1).copy())
        pair.plain.image("i", pixels)
        pair.check()


def test_a_reading_ends_with_its_layer_or_a_call_that_contradicts_it(pair):
    pair.plain.points("p", CLOUD[:3], pixels=4)
    pair.tested.points("p", CLOUD.T).remove()
    pair.tested.points("p", CLOUD[:3], pixels=4)
    pair.check()
    pair.tested.points("p", CLOUD.T)
    pair.tested.points("p", CLOUD)
    with pytest.raises(transom.Error):
        pair.tested.points("p", CLOUD.T, pixels=-1)
    pair.tested.points("p", CLOUD[:3], pixels=4)
    pair.check()


def test_three_numbers_stay_one_colour_or_stay_scalars(pair):
    for count in (2, 3, 4):
        pair.tested.points("p", CLOUD[:count], np.array([1, 0.5, 0]), pixels=4)
        pair.plain.points("p", CLOUD[:count], (1, 0.5, 0), pixels=4)
        pair.check()
    for count in (2, 3, 4):
        scalars = [0.1, 0.9, 0.5, 0.7][:count]
        pair.tested.points("p", CLOUD[:count], scalars, pixels=4)
        pair.plain.points("p", CLOUD[:count], np.array(scalars)[:, None], pixels=4)
        pair.check()


@pytest.mark.parametrize("count", [2, 3, 4, 7])
def test_the_axis_can_be_named(pair, count):
    first = transom.components(CLOUD[:count].T, axis=0)
    pair.plain.points("p", CLOUD[:count], transom.magnitude(CLOUD[:count]), pixels=4)
    pair.tested.points("p", first, transom.magnitude(first), pixels=4)
    pair.check()

    shared = pair.tested.array("shared", (3, count), "f8")
    first = transom.components(shared, axis=0)
    with pair.tested.frame() as frame:
        frame.copy(shared, CLOUD[:count].T)
    pair.tested.points("p", first, transom.magnitude(first), pixels=4)
    pair.check()


def test_naming_the_last_axis_overrides_the_last_call(pair):
    pair.tested.points("p", CLOUD.T)
    pair.tested.points("p", transom.components(CLOUD[:3], axis=-1), pixels=4)
    pair.plain.points("p", CLOUD[:3], pixels=4)
    pair.check()


@pytest.mark.parametrize("width", [5, 7, 13, 16])
def test_a_table_is_refused_however_many_rows_it_has(width):
    viewer = headless()
    for rows in range(1, 7):
        with pytest.raises(transom.Error, match=rf"\({rows}, {width}\).*axis=0.*\[\.\.\., :3\]"):
            viewer.points("p", np.zeros((rows, width)))
        with pytest.raises(transom.Error, match="indices"):
            viewer.mesh("m", CLOUD, np.zeros((rows, width), int))


def test_a_count_of_rows_is_the_layers_error():
    viewer = headless()
    shared = viewer.array("shared", (10, 3))
    layer = viewer.points("p", shared)
    for count, error in ((4, "for 4 vectors give 12"), (np.array(12), "")):
        with viewer.frame() as frame:
            frame.set_count(shared, count)
        viewer.capture()
        assert layer.error.endswith(error) and bool(layer.error) == bool(error)


def test_a_count_may_be_a_tensor(torch):
    viewer = headless()
    shared = viewer.array("shared", (10, 3))
    layer = viewer.points("p", shared)
    with viewer.frame() as frame:
        frame.set_count(shared, torch.tensor(4))
    viewer.capture()
    assert layer.error.endswith("for 4 vectors give 12")


def test_an_image_has_a_flat_box():
    viewer = headless(32, 32)
    pixels, box = noise(4, 4), ((0, 0, 1), (1, 1, 1.01))
    with pytest.raises(transom.Error, match=r"an image is flat.*give it a transform"):
        viewer.image("m", pixels, box=box)
    # The remedy that it gives.
    viewer.image("m", pixels, box=((0, 0), (1, 1)), transform=(0, 0, 1, 0, 0, 0, 1))
    assert drawn_share(viewer.capture()) > 0.1


def test_complex_numbers_are_vectors(pair):
    numbers = CLOUD[:, 0] + 1j * CLOUD[:, 1]
    for count in (2, 3, 20):
        pair.tested.points("p", numbers[:count], transom.magnitude(numbers[:count]), pixels=4)
        pair.plain.points("p", CLOUD[:count, :2], transom.magnitude(CLOUD[:count, :2]), pixels=4)
        pair.check()
    field = RNG.normal(size=(2, 9, 2)).astype("f4")
    pair = Pair()
    for viewer, given in ((pair.tested, field.view("c8")[..., 0]), (pair.plain, field)):
        viewer.image("i", transom.magnitude(given), channels="last")
        viewer.arrows("a", transom.components(given, axis=-1) if given is field else given)
    pair.check()


def test_a_complex_tensor(pair, torch):
    numbers = torch.complex(*torch.tensor(CLOUD[:, :2].T))
    pair.tested.points("p", numbers.conj(), pixels=4)
    pair.plain.points("p", CLOUD[:, :2] * (1, -1), pixels=4)
    pair.check()
