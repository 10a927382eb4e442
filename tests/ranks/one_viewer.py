"""Run on three ranks or more: they act as one viewer, and nothing hangs."""

import contextlib
import os
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import transom
from job import Job
from user import END, SCROLL, User

CASES = {}
#: It only turns a hang into a failure.
MOST_STEPS = 20_000


def case(function):
    CASES[function.__name__] = function
    return function


def show_tile(job, viewer, value, **options):
    """A column for each rank."""
    box = (job.rank, 0), (job.rank + 1, job.size)
    return viewer.image("tile", np.full((2, 2), value, np.float32), box=box, **options)


def show_step(job, viewer, step):
    """The step's number is in its three channels, at levels that outlast a JPEG."""
    digits = np.uint8([step % 4, step // 4 % 4, step // 16 % 4]) * 80
    box = (job.rank, 0), (job.rank + 1, job.size)
    viewer.image("step", np.tile(digits, (2, 2, 1)), box=box)


def steps_in(job, picture):
    middles = (np.arange(job.size) + 0.5) * picture.shape[1] / job.size
    digits = np.round(picture[len(picture) // 2, middles.astype(int), :3] / 80)
    return (digits @ [1, 4, 16]).tolist()


def step_until(job, viewer, holds):
    """Rank 0 decides. Gives each step's number."""
    for step in range(MOST_STEPS):
        yield step
        time.sleep(0.001)
        if job.gather(job.rank == 0 and holds())[0]:
            return
    pytest.fail("it never came to pass")


@case
def a_slow_rank_mixes_no_steps(job):
    with job.viewer(96, 96, ui=False, budget=1) as viewer:
        show_step(job, viewer, 0)
        user = User(viewer) if job.rank == 0 else None
        pauses = np.random.default_rng(job.rank).exponential(0.004 * (job.rank == 1), MOST_STEPS)
        steps = iter(range(1, MOST_STEPS))
        # In between, only the viewer holds the ranks together.
        while not job.gather(user and len(user.pictures) >= 20)[0]:
            for step in [next(steps) for _ in range(100)]:
                time.sleep(pauses[step])
                show_step(job, viewer, step)
        if user:
            shown = [steps_in(job, picture) for picture in user.pictures]
            assert all(len(set(steps)) == 1 for steps in shown), shown
            assert len({steps[0] for steps in shown}) > 5
            user.leave()


@case
def a_rank_waits_only_when_it_is_far_ahead(job):
    with job.viewer() as viewer:
        if job.rank == 1:
            job.gather(None)
        for _ in range(4):
            viewer.wants_frame()
        if job.rank != 1:
            job.gather(None)


@case
def lockstep_shows_whole_steps(job):
    with job.viewer(96, 96, ui=False, pacing="lockstep") as viewer:
        show_step(job, viewer, 0)
        user = User(viewer) if job.rank == 0 else None
        for step in step_until(job, viewer, lambda: len(user.pictures) >= 8):
            assert viewer.wants_frame()
            show_step(job, viewer, step)
        if user:
            assert all(len(set(steps_in(job, picture))) == 1 for picture in user.pictures)
            user.leave()


@case
def every_rank_gets_the_same_answers(job):
    with job.viewer(600, 300) as viewer:
        speed, button = viewer.slider("speed", 0.0, 0, 4), viewer.button("again")
        layer = show_tile(job, viewer, job.rank)
        user = User(viewer) if job.rank == 0 else None
        seen = {"frame": False, "key": False, "press": False, "click": None}

        def run_until(holds):
            for step in step_until(job, viewer, holds):
                if wanted := viewer.wants_frame():
                    show_tile(job, viewer, job.rank + step)
                now = wanted, viewer.key_pressed("x"), button.pressed(), viewer.clicked()
                camera = viewer.camera()
                job.same((now, speed.value, viewer.mouse(), layer.stats(), camera.view.tolist()))
                seen.update({key: each for key, each in zip(seen, now, strict=True) if each})

        def act(*actions):
            for action, *arguments in actions if user else ():
                getattr(user, action)(*arguments)

        run_until(lambda: user.pictures and layer.stats().frame > 0)
        assert layer.stats().max - layer.stats().min == job.size - 1
        act(("click", 150, 70))
        run_until(lambda: speed.value > 0)
        act(("click", 30, 95))
        run_until(lambda: seen["press"])
        # The last column, which is beside the colour bar.
        x = 480
        act(("move", x, 150))
        run_until(lambda: viewer.mouse().hovered)
        hovered = viewer.mouse().hovered
        assert hovered.rank == int(viewer.mouse().position[0]) > 0
        act(("click", x, 150), ("type", "x"))
        run_until(lambda: seen["click"] and seen["key"])
        assert seen["click"].hovered.rank == hovered.rank
        assert seen["frame"]
        act(("leave",))


@case
def a_pause_stops_all_ranks_in_one_step(job):
    with job.viewer(600, 300) as viewer:
        show_tile(job, viewer, 0)
        steps = []

        def steer():
            user = User(viewer)
            while not user.pictures:
                time.sleep(0.01)
            user.type("space")
            while not viewer.is_paused():
                time.sleep(0.01)
            paused_at = len(steps)
            # The pictures go on.
            pictures = len(user.pictures)
            user.move(400, 150)
            user.send(SCROLL, 0, 0, 1)
            while len(user.pictures) == pictures:
                time.sleep(0.01)
            assert len(steps) == paused_at
            user.type("n")
            while len(steps) == paused_at:
                time.sleep(0.01)
            time.sleep(0.2)
            assert len(steps) == paused_at + 1
            user.send(END)

        with Steering(job, steer):
            while viewer.is_open():
                viewer.wants_frame()
                steps.append(viewer.is_paused())
                time.sleep(0.001)
        assert sum(job.same(steps)) == 1
        # A user's closing leaves the captures.
        assert viewer.capture().size == (600 * 300 * 4 if job.rank == 0 else 0)


@case
def a_projection_is_hovered_at_its_voxel(job):
    with job.viewer(600, 300) as viewer:
        values = np.full((2, 2, 2), job.rank, np.float32)
        box = (0, 0, job.rank), (4, 4, job.rank + 1)
        viewer.volume("slabs", values, box=box, mode="maximum")
        user = User(viewer) if job.rank == 0 else None
        for _ in step_until(job, viewer, lambda: viewer.mouse().hovered):
            viewer.wants_frame()
            if user and user.pictures:
                user.move(380, 150)
        mouse = viewer.mouse()
        z, y, x = mouse.hovered.index
        assert mouse.position == pytest.approx(
            (2 * x + 1, 2 * y + 1, mouse.hovered.rank + z / 2 + 0.25)
        )
        if user:
            user.leave()


class Steering:
    """Runs a function on a thread of rank 0, and fails if that does."""

    def __init__(self, job, function):
        self._thread = threading.Thread(target=self._run, args=(function,), daemon=True)
        self._is_used = job.rank == 0

    def _run(self, function):
        try:
            function()
        except BaseException:
            sys.excepthook(*sys.exc_info())
            os._exit(1)

    def __enter__(self):
        if self._is_used:
            self._thread.start()

    def __exit__(self, *_):
        if self._is_used:
            self._thread.join()


@case
def any_rank_can_pause_and_wait_ends_with_the_page(job):
    with job.viewer(serve=0, headless=None) as viewer:
        assert bool(viewer.url) == (job.rank == 0)
        assert not viewer.is_headless()
        show_tile(job, viewer, 0)

        def steer():
            while not viewer.is_paused():
                time.sleep(0.01)
            viewer.pause(False)
            user = User(viewer)
            while not user.pictures:
                time.sleep(0.01)
            user.send(END)

        viewer.pause(job.rank == 2)
        with Steering(job, steer):
            for _ in range(6):
                viewer.wants_frame()
            viewer.wait()
        assert not viewer.is_open()


@case
def attach_shows_the_whole(job):
    with job.viewer(96, 96, ui=False) as viewer, tempfile.TemporaryDirectory() as folder:
        show_step(job, viewer, 0)
        command = [os.environ["TRANSOM_COMMAND"], "attach", str(os.getpid())]
        path = Path(folder, "whole.png")
        attach = subprocess.Popen([*command, "--screenshot", path]) if job.rank == 0 else None
        for step in step_until(job, viewer, lambda: attach.poll() is not None):
            if viewer.wants_frame():
                show_step(job, viewer, step % 63 + 1)
        if attach:
            assert attach.returncode == 0
            (step,) = set(steps_in(job, np.array(Image.open(path))))
            assert step > 0
            refusal = subprocess.run([*command, "--save", folder], capture_output=True, text=True)
            assert "several ranks" in refusal.stderr


@case
def files_are_rank_0s_but_for_the_arrays(job):
    with job.viewer(96, 96, ui=False) as viewer, tempfile.TemporaryDirectory() as own:
        folder = Path(job.gather(own)[0])
        with viewer.record(Path(own, "frame%d.png")) as recording:
            for step in range(1, 4):
                assert viewer.wants_frame()
                show_step(job, viewer, step)
                recording.add_frame()
        viewer.screenshot(Path(own, "last.png"), 192, transparent=True)
        pictures = [np.array(Image.open(path)) for path in sorted(Path(own).glob("*.png"))]
        expected = [[step] * job.size for step in (1, 2, 3, 3)] if job.rank == 0 else []
        assert [steps_in(job, picture) for picture in pictures] == expected
        with pytest.raises(transom.Error, match="cannot record" if job.rank else "missing"):
            viewer.record(Path(own, "missing", "frame%d.png"))
        with pytest.raises(transom.Error, match="rank 0 cannot save" if job.rank else "missing"):
            viewer.screenshot(Path(own, "missing", "last.png"))
        viewer.save(folder / "arrays")
        job.gather(None)
        assert len(list(folder.glob("arrays/rank*/step.npy"))) == job.size
        job.gather(None)


@case
def a_recording_that_fails_does_so_everywhere(job):
    with job.viewer() as viewer, tempfile.TemporaryDirectory() as own:
        show_tile(job, viewer, 0)
        recording = viewer.record(Path(own, "frame%d.png"))
        Path(own, "frame2.png").mkdir()
        words = "rank 0 cannot add the frame" if job.rank else "frame2.png"
        with pytest.raises(transom.Error, match=words):
            for _ in range(MOST_STEPS):
                recording.add_frame()
        with contextlib.suppress(transom.Error):
            recording.finish()
        assert viewer.capture().size == (160 * 120 * 4 if job.rank == 0 else 0)


@case
def stats_name_the_rank_with_the_first_nan(job):
    with job.viewer() as viewer:
        layer = show_tile(job, viewer, np.nan if job.rank > 0 else 7)
        viewer.capture()
        stats = job.same(layer.stats())
        assert (stats.nans, stats.first_non_finite_rank, stats.max) == (4 * job.size - 4, 1, 7)


@case
def parts_that_would_hide_each_other_are_refused(job):
    with job.viewer() as viewer:
        layer = viewer.image("unplaced", np.ones((2, 2)))
        viewer.capture()
        assert "give each part a `box`" in layer.error


@case
def what_would_crack_between_ranks_is_refused(job):
    values = np.arange(27.0).reshape(3, 3, 3)
    with job.viewer() as viewer:
        for pitch, values_on in (1, "cells"), (0.9, "cells"), (1.1, "cells"), (1, "nodes"):
            low, high = np.float64([(0, 0, 0), (1, 1, 1)]) + np.eye(3)[0] * pitch * job.rank
            options = {"box": (tuple(low), tuple(high)), "values_on": values_on}
            flat = options | {"box": (tuple(low[:2]), tuple(high[:2]))}
            layers = [
                viewer.volume("shell", values, mode="isosurface", **options),
                viewer.surface("heights", values[0], **options),
                viewer.image("lines", values[0], contours=3, **flat),
                viewer.volume("cut", values, mode="slices", **options),
                viewer.image("plain", values[0], **flat),
            ]
            viewer.capture()
            cracks = values_on == "cells" and pitch <= 1
            errors = [layer.error for layer in layers]
            assert ["one ghost layer" in error for error in errors] == [cracks] * 3 + [False] * 2
            assert not any(errors[3 * cracks :])


@case
def a_part_that_cannot_be_drawn_is_named_everywhere(job):
    with job.viewer() as viewer:
        # Negative scales look like logarithms.
        scales = np.full((8, 3), -1.0 if job.rank == 2 else 0.1)
        ones = np.ones((8, 4))
        layer = viewer.splats("model", ones[:, :3], ones, scales, ones[:, 0], ones[:, :3])
        viewer.capture()
        assert layer.error.startswith('rank 2: splats "model": most of its scales are negative')


def expect_closing(job, viewer, words):
    """All ranks see it in the same step, and go on."""
    states = [(viewer.wants_frame(), viewer.is_open())[1] for _ in range(8)]
    assert not job.same(states)[-1]
    assert not viewer.wants_frame()
    show_tile(job, viewer, 1)
    with pytest.raises(transom.Error, match=words):
        viewer.capture()


@case
def layers_that_disagree_are_an_error_everywhere(job):
    with job.viewer() as viewer:
        show_tile(job, viewer, 0, range=(0, 1 + (job.rank == 2)))
        expect_closing(job, viewer, f"rank 2 has other layers.* up to {1 + (job.rank == 2)}")


@case
def a_frame_that_one_rank_skips_is_an_error_everywhere(job):
    with job.viewer() as viewer:
        show_tile(job, viewer, 0)
        viewer.wants_frame()
        if job.rank != 1:
            show_tile(job, viewer, 1)
        expect_closing(job, viewer, "rank 1 had published 1 frames when rank 0 had 2")


@case
def a_screenshot_on_rank_0_alone_does_not_hang(job):
    with job.viewer() as viewer:
        show_tile(job, viewer, 0)
        words = "rank 1 was in wants_frame or begin_frame while rank 0 was in capture"
        for _ in range(8 if job.rank else 0):
            viewer.wants_frame()
        with pytest.raises(transom.Error, match=words):
            viewer.capture()


@case
def one_ranks_failure_closes_all(job):
    with job.viewer() as viewer:
        show_tile(job, viewer, 0)
        if job.rank == 1:
            thread = threading.Thread(target=viewer.wants_frame)
            thread.start()
            thread.join()
        expect_closing(job, viewer, "another thread" if job.rank == 1 else "rank 1 has failed")


@case
def one_rank_may_close_while_a_picture_is_drawn(job):
    for closing_step in range(0, 24, 3):
        with job.viewer(budget=1) as viewer:
            show_tile(job, viewer, 0)
            user = User(viewer) if job.rank == 0 else None
            step = 0
            while viewer.is_open() and (job.rank, step) != (closing_step % job.size, closing_step):
                show_tile(job, viewer, step)
                time.sleep(0.002)
                step += 1
        if user:
            user.leave()


@case
def a_viewer_that_one_rank_cannot_make_is_made_on_none(job):
    with pytest.raises(transom.Error, match="size is 0 x" if job.rank == 2 else "rank 2 has no"):
        job.viewer(0 if job.rank == 2 else 64)
    with pytest.raises(transom.Error, match="rank 1 has another pacing"):
        job.viewer(pacing="lockstep" if job.rank == 1 else "latest")


@case
def viewing_that_is_off_on_one_rank_is_off_on_all(job):
    with job.viewer(transport="none" if job.rank == 1 else None) as viewer:
        show_tile(job, viewer, 0)
        assert not viewer.wants_frame()
        viewer.screenshot("never.png")
        with pytest.raises(transom.Error, match="viewing is off"):
            viewer.capture()


job = Job()
job.run(CASES)
# The end of the job closes one that is left open.
left_open = job.viewer()
show_tile(job, left_open, 0)
if "RANK" not in os.environ:
    sys.modules["mpi4py.MPI"].Finalize()
    assert not left_open.is_open()
