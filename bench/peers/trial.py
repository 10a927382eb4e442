"""One library doing one job, in a process of its own that takes its turn when it is asked."""

import importlib
import itertools
import math
import os
import statistics
import time
import traceback
from multiprocessing.connection import Connection
from pathlib import Path

from PIL import Image
from screen import Screen
from work import RING, Job, Library, make_work

from pictures import fault

STEP_SECONDS = 0.010  # A simulation's step, which keeps its thread busy between two updates.
_FEWEST_FRAMES = 2


class Trial:
    """With `latest`, the library is Transom under that pacing, and may skip frames."""

    def __init__(self, name: str, job: Job, latest: bool, picture: Path) -> None:
        self._work, self._screen, self._latest = make_work(job), Screen(), latest
        self._own_thread = name in ("transom", "swapchain")
        if latest:
            from with_transom import open_window

            self._show = open_window(self._work, "latest")
        else:
            library: Library = importlib.import_module(f"with_{name}")
            self._show = library.open_window(self._work)
        self._ring = itertools.cycle(range(RING))
        self._period = 0.0  # Roughly the seconds that a picture takes.
        self._show(next(self._ring))
        self._screen.adopt_window()
        self._screen.raise_window()
        for _ in range(2):
            start = time.perf_counter()
            self._show_and_wait()
            self._period = time.perf_counter() - start
        self._settle()
        self._check(picture)
        shares = "transom-window" in Path("/proc/self/maps").read_text()
        if shares != (name == "transom"):
            raise RuntimeError(f"it {'shares' if shares else 'does not share'} memory with Xvfb")

    def take_turn(self, seconds: float) -> dict[str, float]:
        """Milliseconds for a `frame` and for a `handoff`, each measured for about that long."""
        self._screen.raise_window()
        self._show_and_wait()
        self._settle()
        if self._latest:
            return {"handoff": 1e3 * self._handoff(seconds)}
        return {"frame": 1e3 * self._frame(seconds), "handoff": 1e3 * self._handoff(seconds)}

    def _check(self, path: Path) -> None:
        """Each single update must bring its own frame to the screen, or else the one before."""
        faults: dict[int, list[str | None]] = {0: [], 1: []}
        for _ in range(2):
            index = self._show_and_wait()
            self._settle()
            picture = self._screen.grab()
            Image.fromarray(picture).save(path, compress_level=1)
            for lag, found in faults.items():
                found.append(fault(self._work, index - lag, picture))
        if all(any(found) for found in faults.values()):
            raise RuntimeError(f"wrong picture: {next(filter(None, faults[0]))}")

    def _frame(self, seconds: float) -> float:
        """From the first update until the X server has the last picture, for each frame."""
        count = max(_FEWEST_FRAMES, math.ceil(seconds / self._period))
        before, start = self._screen.pictures(), time.perf_counter()
        for _ in range(count):
            self._show(next(self._ring))
        if not self._screen.wait_for(before + count):
            raise RuntimeError(f"it presented {self._screen.pictures() - before} of {count} frames")
        self._settle()
        self._period = (self._screen.last_drawn - start) / count
        return self._period

    def _handoff(self, seconds: float) -> float:
        """The mean time in the library's calls, so that the occasional long one counts.

        A peer's step lasts until its picture is on the screen, so what it leaves to the driver's
        threads costs it nothing. Under `latest` the steps go on while the window draws.
        """
        times: list[float] = []
        first, end = self._screen.pictures(), time.perf_counter() + seconds
        while time.perf_counter() < end or len(times) < _FEWEST_FRAMES:
            before, start = self._screen.pictures(), time.perf_counter()
            self._show(next(self._ring))
            returned = time.perf_counter()
            times.append(returned - start)
            while time.perf_counter() < returned + STEP_SECONDS:
                pass
            if not self._latest:
                self._expect(before + 1)
        self._expect(first + _FEWEST_FRAMES)
        self._settle()
        return statistics.fmean(times)

    def _show_and_wait(self) -> int:
        before, index = self._screen.pictures(), next(self._ring)
        self._show(index)
        self._expect(before + 1)
        return index

    def _expect(self, pictures: int) -> None:
        if not self._screen.wait_for(pictures):
            raise RuntimeError("it did not present a frame")

    def _settle(self) -> None:
        # A peer presents once for each call, so only a window with its own thread needs long.
        self._screen.settle(0.05 + (1.5 * self._period if self._own_thread else 0))


def serve(pipe: Connection, name: str, job: Job, latest: bool, stem: Path) -> None:
    """Answers its start, and each number of seconds, with figures or else with what went wrong."""
    with stem.with_suffix(".log").open("w") as log:
        os.dup2(log.fileno(), 1)
        os.dup2(log.fileno(), 2)
    try:
        trial = Trial(name, job, latest, stem.with_suffix(".png"))
        pipe.send({})
        while True:
            pipe.send(trial.take_turn(pipe.recv()))
    except Exception as error:
        traceback.print_exc()
        pipe.send(str(error).strip().partition("\n")[0] or type(error).__name__)
