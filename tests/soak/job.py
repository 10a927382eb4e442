"""A deterministic simulation with a viewer. It does what soak.py asks for on standard input.

With a number, it runs that many steps and prints their result.
"""

import ctypes
import hashlib
import json
import multiprocessing
import os
import select
import sys
import time

import numpy as np

import transom

SIDE = 256


class MallocInfo(ctypes.Structure):
    """The fifth and the eighth count the bytes in use: in mappings of their own, and in arenas."""

    _fields_ = (("counts", ctypes.c_size_t * 10),)


class Job:
    def __init__(self):
        # Only a viewer that is told to has a window beside its page.
        self.viewer = transom.Viewer("soak", width=480, height=320, headless=False, device="cpu")
        os.environ.pop("TRANSOM_SERVE", None)
        self.heat = self.viewer.array("heat", (SIDE, SIDE), "f8")
        self.viewer.image("heat", self.heat)
        self.rate = self.viewer.slider("rate", 0.2, 0, 0.25)
        self.steps = 0
        self.digest = hashlib.sha256()
        self.second = None

    def step(self):
        with self.viewer.frame() as frame:
            before = np.asarray(frame.previous(self.heat))
            after = np.asarray(frame.write(self.heat))
            around = sum(np.roll(before, by, axis) for by in (-1, 1) for axis in (0, 1))
            after[:] = 0.999 * before + self.rate.value * (around - 4 * before)
            after[self.steps * 7 % SIDE, self.steps * 13 % SIDE] += 1
            after[0, 0] = self.steps
            self.digest.update(after[self.steps % SIDE].tobytes())
            self.viewer.plot("mean", after.mean())
        self.steps += 1

    def result(self):
        return {"steps": self.steps, "digest": self.digest.hexdigest()}

    def figures(self):
        libc = ctypes.CDLL(None)
        libc.mallinfo2.restype = MallocInfo
        heap = libc.mallinfo2().counts
        allocated = self.viewer.stats().bytes_allocated
        return {"url": self.viewer.url, "allocated": allocated, "heap": heap[4] + heap[7]}

    def open_window(self, display):
        os.environ["DISPLAY"] = display
        self.second = transom.Viewer("second", width=200, height=150)
        self.second.surface("hill", np.eye(16))
        return self.has_windows()

    def has_windows(self):
        return not self.second.is_headless()

    def close_window(self):
        self.second.wait()
        self.second = None

    def write(self, folder):
        """Each kind of output, with forked workers alive across the end of the recording."""
        failures = []
        pool = None
        try:
            with self.viewer.record(f"{folder}/film.mp4") as recording:
                pool = multiprocessing.get_context("fork").Pool(2)
                for _ in range(5):
                    self.step()
                    recording.add_frame()
        except transom.Error as error:
            failures.append(str(error))
        if pool:
            with pool:
                assert pool.map(abs, [-1, -2]) == [1, 2]
        for write, name in ((self.viewer.screenshot, "shot.png"), (self.viewer.save, "arrays")):
            try:
                write(f"{folder}/{name}")
            except transom.Error as error:
                failures.append(str(error))
        return failures


def main():
    job = Job()
    if len(sys.argv) > 1:
        for _ in range(int(sys.argv[1])):
            job.step()
        print(json.dumps(job.result()))
        return
    while job.viewer.is_open():
        job.step()
        time.sleep(0.01)
        if select.select([0], [], [], 0)[0]:
            if not (line := os.read(0, 4096)):
                return
            name, *arguments = json.loads(line)
            print(json.dumps(getattr(job, name)(*arguments)), flush=True)


if __name__ == "__main__":
    main()
