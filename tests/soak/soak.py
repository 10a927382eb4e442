"""Does to job.py, round after round, all that happens to a job in a week. See scripts/soak."""

import collections
import contextlib
import errno
import json
import os
import signal
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import websocket

from serving import KEY_PRESS, KEY_RELEASE, MOVE, PRESS, SHOWN, SIZE, SPACE, eventually, report

JOB = [sys.executable, "-B", str(Path(__file__).with_name("job.py"))]
#: The first rounds fill caches and pools.
WARM_ROUNDS = 4
MOST_GROWTH = {"heap MiB": 1, "resident MiB": 16}


class Page:
    def __init__(self, url, number):
        self.client = websocket.create_connection("ws" + url[4:], 60)
        self.client.recv()
        self.do(report(SIZE, 100, 400 + number % 5 * 40, 300))
        self.do(report(MOVE, 0, 0.9, 0.9), report(PRESS), report(MOVE, 0, 0.8, 0.85))

    def do(self, *reports):
        for each in reports:
            self.client.send_binary(each)
        self.client.recv()
        self.client.send_binary(report(SHOWN))

    def press_space(self):
        self.do(report(KEY_PRESS, SPACE), report(KEY_RELEASE, SPACE))

    def vanish(self):
        self.client.shutdown()


class Soak:
    def __init__(self, command, disk, scratch, cleanup):
        self.command, self.disk, self.scratch, self.cleanup = command, disk, scratch, cleanup
        self.counts = collections.Counter()
        self.display = ""
        self.x_server = self.start_x()
        self.log = scratch / "job.log"
        self.job = self.start(
            JOB,
            stdin=subprocess.PIPE,
            stderr=cleanup.enter_context(self.log.open("w")),
            env=os.environ | {"DISPLAY": self.display, "TRANSOM_SERVE": "0"},
        )
        self.url = self.ask("figures")["url"]

    def start(self, command, **how):
        process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **how)
        self.cleanup.callback(process.kill)
        return process

    def start_x(self):
        server = self.start(["Xvfb", "-displayfd", "1"], stderr=subprocess.DEVNULL)
        self.display = ":" + server.stdout.readline().strip()
        return server

    def ask(self, *request):
        print(json.dumps(request), file=self.job.stdin, flush=True)
        return json.loads(self.job.stdout.readline() or sys.exit(self.log.read_text()))

    def logged(self, words):
        return self.log.read_text().count(words)

    @contextlib.contextmanager
    def until_logged(self, words):
        before = self.logged(words)
        yield
        eventually(lambda: self.logged(words) > before, limit=120)

    def attach(self, *arguments):
        command = [self.command, "attach", str(self.job.pid), "--viewer", "1", *arguments]
        return self.start(command, stderr=subprocess.DEVNULL)

    def kill_the_display(self):
        self.x_server = self.x_server or self.start_x()
        assert self.ask("open_window", self.display), self.log.read_text()
        time.sleep(1)
        self.x_server.kill()
        self.x_server.communicate()
        self.x_server = None
        eventually(lambda: not self.ask("has_windows"))
        self.counts["X servers killed"] += 1

    def visit_the_page(self, number):
        page = Page(self.url, number)
        with self.until_logged("paused from"):
            page.press_space()
        with self.until_logged("resumed"):
            if number % 12 == WARM_ROUNDS:
                self.counts["pauses left behind by a page"] += 1
            else:
                page.press_space()
            page.vanish()
            left = time.monotonic()
        assert number % 12 != WARM_ROUNDS or 59 < time.monotonic() - left < 65
        self.counts["pages that paused and vanished"] += 1

    def visit_attached(self, number):
        attached = self.attach()
        page = Page(attached.stdout.readline().split()[-1], number)
        with self.until_logged("paused from"):
            page.press_space()
        with self.until_logged("resumed"):
            attached.kill()
            attached.communicate()
        page.vanish()
        self.counts["attached pages killed while paused"] += 1

    def fetch(self, number):
        folder = self.scratch / "fetched"
        stalled = self.attach("--save", self.scratch / f"stalled{number}")
        time.sleep(number % 10 / 200)
        stalled.send_signal(signal.SIGSTOP)
        steps = self.ask("result")["steps"]
        fetching = self.attach("--save", folder, "--screenshot", self.scratch / "fetched.png")
        frame = int(fetching.communicate()[0].split()[1].rstrip(":"))
        # Each step is one frame, and writes its own number.
        assert np.load(folder / "heat.npy")[0, 0] + 1 == frame >= steps
        stalled.kill()
        stalled.communicate()
        for path in Path(f"/tmp/transom-{os.geteuid()}").glob(f"{self.job.pid}-*"):
            with socket.socket(socket.AF_UNIX) as caller:
                caller.connect(str(path))
                caller.send(os.urandom(number % 40))
        self.counts["screenshots with arrays, beside a stopped command"] += 1

    def write(self):
        assert self.ask("write", str(self.disk)) == []
        before = {path: path.read_bytes() for path in self.disk.rglob("*.*")}
        filler = self.disk / "filler"
        try:
            filler.write_bytes(bytes(64 << 20))
        except OSError as error:
            assert error.errno == errno.ENOSPC
        assert len(self.ask("write", str(self.disk))) == 3
        assert self.attach("--save", self.disk / "arrays").wait() == 1
        filler.unlink()
        assert before == {path: path.read_bytes() for path in self.disk.rglob("*.*")}
        self.counts["recordings with forked workers"] += 2
        self.counts["full disks"] += 1

    def measure(self):
        time.sleep(1)
        figures = self.ask("figures")
        proc = Path(f"/proc/{self.job.pid}")
        return {
            "allocated MiB": round(figures["allocated"] / 2**20, 1),
            "heap MiB": round(figures["heap"] / 2**20, 2),
            "resident MiB": int((proc / "statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE")
            >> 20,
            "threads": len(os.listdir(proc / "task")),
            "descriptors": len(os.listdir(proc / "fd")),
        }

    def run(self, minutes):
        end, rows = time.monotonic() + 60 * minutes, []
        while time.monotonic() < end or len(rows) < WARM_ROUNDS + 3:
            self.kill_the_display()
            self.visit_the_page(len(rows))
            self.visit_attached(len(rows))
            self.fetch(len(rows))
            self.write()
            self.ask("close_window")
            rows.append(self.measure())
            print(f"round {len(rows)}: {rows[-1]}", flush=True)
        result = self.ask("result")
        self.job.communicate()
        assert self.job.returncode == 0
        return result, rows[WARM_ROUNDS:]


def main(command, disk, minutes):
    with tempfile.TemporaryDirectory() as scratch, contextlib.ExitStack() as cleanup:
        soak = Soak(command, Path(disk), Path(scratch), cleanup)
        result, rows = soak.run(float(minutes))
    off = os.environ | {"TRANSOM_VIEW": "off"}
    expected = json.loads(subprocess.check_output([*JOB, str(result["steps"])], env=off))
    print(*(f"{count} {what}" for what, count in soak.counts.items()), sep="\n")
    print(f"{result['steps']} steps; the same results with viewing off: {result == expected}")
    is_flat, third = True, len(rows) // 3
    for name in rows[0]:
        early, late = (
            statistics.median(r[name] for r in part) for part in (rows[:third], rows[-third:])
        )
        print(f"{name}: {early} in the first third, {late} in the last")
        is_flat = is_flat and late <= early + MOST_GROWTH.get(name, 0)
    return 0 if is_flat and result == expected else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
