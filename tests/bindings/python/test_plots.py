"""Plots of several curves over their steps."""

import numpy as np
import pytest

import transom
from pictures import headless
from serving import MOVE, eventually, needs, report, served

BLUE, ORANGE = (110, 175, 255), (255, 163, 71)


def plotted(calls):
    with headless(480, 520, ui=True) as viewer:
        for values, step in calls:
            viewer.plot("loss", values, step=step)
        return viewer.capture()


def ink(picture, color):
    """The rows and columns that have the colour, in the chart under the legend."""
    rows, columns = np.nonzero(np.abs(picture[..., :3].astype(int) - color).max(-1) < 60)
    return rows[rows > 365], columns[rows > 365]


def test_curves_lie_at_their_own_steps():
    train = [({"train": 1.0}, step) for step in range(1000, 3001)]
    test = [({"test": value}, step) for step, value in [(1500, 0), (1600, 2), (2500, 0)]]
    picture = plotted(train + test)
    (level, across), (rows, columns) = ink(picture, BLUE), ink(picture, ORANGE)
    shares = (columns - across.min()) / np.ptp(across)
    assert (shares.min(), shares[rows.argmin()], shares.max()) == pytest.approx(
        (0.25, 0.3, 0.75), abs=0.015
    )
    assert np.median(level) == pytest.approx((rows.min() + rows.max()) / 2, abs=2)


def test_a_resumed_run_looks_as_if_it_had_never_failed():
    def run(steps, bad=()):
        return [({"a": np.nan if n in bad else n, "b": 1e9 if n in bad else 3}, n) for n in steps]

    whole = plotted(run(range(100)))
    failed = run(range(150), bad=range(70, 150))
    np.testing.assert_array_equal(plotted(failed + run(range(60, 100))), whole)
    np.testing.assert_array_equal(plotted(failed + run(range(100))), whole)
    assert (plotted(failed) != whole).any()


def test_what_a_resumed_run_has_passed_stays_faint_and_uncounted():
    def train(steps):
        return [({"train": n}, n) for n in steps]

    start = [*train(range(1)), ({"test": 50}, 0), *train(range(1, 100))]
    failed = [({"test": 1e9 if n < 90 else np.nan}, n) for n in range(70, 150)]
    end = [*train(range(100, 201)), ({"test": 100}, 200)]
    resumed = plotted(start + failed + train([150, *range(60, 100)]) + end).astype(int)
    # A count would take a row, and the 1e9 would flatten the curves.
    difference = np.abs(resumed - plotted(start + end)).max(-1)
    assert 40 < np.median(difference[difference > 0]) < 80
    assert difference.max() < 130


def test_hovering_gives_values_that_the_lines_cannot_tell_apart():
    websocket = needs("websocket")

    def pictures(middle):
        with served(width=900, height=520) as viewer:
            for value in (0, middle, 1):
                viewer.plot("loss", {"## %s": value})
            client = websocket.create_connection("ws" + viewer.url[4:], 60)
            # The control panel is on the left.
            eventually(lambda: (viewer.capture()[-1, 0] != viewer.capture()[0, -1]).any())
            before = viewer.capture()[:, 280:]
            client.send_binary(report(MOVE, 0, 0.59, 0.85))
            eventually(lambda: (viewer.capture()[:, 280:] != before).any())
            after = viewer.capture()[:, 280:]
            client.shutdown()
            return before.astype(int), after.astype(int)

    (before, after), (other_before, other_after) = pictures(0.5), pictures(0.50001)
    assert np.abs(before - other_before).max() < 30
    assert np.abs(after - other_after).max() > 100


@pytest.mark.parametrize(
    ("value", "step", "kind", "words"),
    [
        ({str(n): n for n in range(17)}, None, transom.Error, "the limit is 16"),
        ({"a" * 257: 1}, None, transom.Error, "shorten it to 256"),
        ({1: 1}, None, TypeError, "give a str"),
        ({"test": None}, None, TypeError, "curve 'test'"),
        ({"test": np.zeros(2)}, None, ValueError, "one number"),
        (1, np.inf, transom.Error, "its step is inf"),
        (1, "3", TypeError, "give a number"),
    ],
)
def test_bad_values_are_refused(value, step, kind, words):
    with pytest.raises(kind, match=words):
        transom.Viewer(transport="none").plot("loss", value, step)
