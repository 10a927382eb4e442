"""Run on several ranks: each scene's picture and stats are those of one rank with all the data.

From three ranks on, one has no data: by turns the last, and rank 0. With PICTURES set to a folder,
rank 0 saves each pair there.
"""

import os
from functools import partial
from pathlib import Path

import numpy as np

from job import Job
from scenes import SCENES, Share

#: Of 255 levels.
ROUNDING = 2
#: The most levels, and the share of the pixels, that may differ by more. A border cuts a shrunk
#: image's tiles in two, and a normal there comes from one side alone.
ON_SEAMS = {
    "shrunk_image_with_percentiles_and_nans": (6, 0.001),
    "nans_are_rare_or_common_in_the_whole": (6, 0.001),
    "shrunk_noise": (64, 0.015),
    "isosurface": (6, 0.001),
}


def draw_in(viewer, draw, share):
    layers = draw(viewer, share)
    picture = viewer.capture()
    assert [layer.error for layer in layers] == [""] * len(layers)
    stats = [layer.stats() for layer in layers]
    for layer in layers:
        layer.remove()
    return picture, [(each.min, each.max, each.nans, each.below, each.above) for each in stats]


def compare(name, spanning, alone, job):
    draw = SCENES[name]
    share = Share(job.rank, job.size)
    if job.size > 2:
        index = job.rank - list(SCENES).index(name) % 2
        share = Share(index if 0 <= index < job.size - 1 else None, job.size - 1)
    picture, stats = draw_in(spanning, draw, share)
    job.same(stats)
    if job.rank > 0:
        assert picture.shape == (0, 0, 4)
        return
    expected, expected_stats = draw_in(alone, draw, Share())
    if folder := os.environ.get("PICTURES"):
        np.save(Path(folder, name), np.concatenate([picture, expected]))
    assert repr(stats) == repr(expected_stats), (name, stats, expected_stats)
    assert (expected != expected[0, 0]).any(-1).mean() > 0.01, name
    # A tag names the rank and its own index.
    rows = slice(24 if any(each[2:] != (0, 0, 0) for each in stats) else 0, None)
    differences = np.abs(picture.astype(int) - expected).max(-1)[rows]
    levels, part = ON_SEAMS.get(name, (ROUNDING, 0))
    assert differences.max() <= levels, name
    assert (differences > ROUNDING).mean() <= part, name


def open_viewers(job, **options):
    spanning = job.viewer(320, 240, **options)
    return spanning, job.viewer(320, 240, comm=None, **options) if job.rank == 0 else None


def axes(job):
    compare("surface", *open_viewers(job, axes=True, background="white"), job)


job = Job()
viewers = open_viewers(job)
job.run({name: partial(compare, name, *viewers) for name in SCENES} | {"axes": axes})
viewers[0].close()
