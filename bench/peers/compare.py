"""Runs the libraries in interleaved rounds, and prints the tables and the targets. See `run`."""

import argparse
import importlib.metadata
import multiprocessing
import os
import re
import statistics
import subprocess
import sys
from collections import defaultdict
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from trial import serve
from work import JOBS, Job

LIBRARIES = {
    "transom": "Transom",
    "polyscope": "Polyscope",
    "taichi": "Taichi GGUI",
    "datoviz": "Datoviz",
    "fastplotlib": "fastplotlib",
    "swapchain": "Transom through a swapchain",
}
FIGURES = {
    "frame": "Milliseconds a frame, with every frame presented",
    "handoff": "Milliseconds that a frame takes from the simulation's thread",
}
TIMES_POLYSCOPE: dict[Job, int] = {"field": 4, "points": 5, "cells": 1}
TIMES_BEST: dict[Job, float] = {"field": 2.5, "points": 10, "mesh": 2, "volume": 2}
HANDOFF_TIMES_BEST = 10
# These have no maximum projection, or no mesh of cells.
UNABLE: dict[Job, set[str]] = {
    "volume": {"polyscope", "taichi", "datoviz"},
    "cells": {"taichi", "datoviz", "fastplotlib"},
}
PATIENCE_SECONDS = 300


@dataclass
class Results:
    # Milliseconds in each round, by figure, job and library.
    rounds: dict[tuple[str, Job, str], list[float]] = field(
        default_factory=lambda: defaultdict(list)
    )
    failures: dict[tuple[Job, str], str] = field(default_factory=dict)

    def median(self, figure: str, job: Job, name: str) -> float | None:
        rounds = self.rounds[figure, job, name]
        return statistics.median(rounds) if rounds and (job, name) not in self.failures else None


class Worker:
    """A trial's process. Its window stays open, and idle, while the others have their turns."""

    def __init__(self, name: str, job: Job, latest: bool, folder: Path) -> None:
        self.name, self.latest = name, latest
        stem = folder / f"{job}-{name}{'-latest' * latest}"
        stem.with_suffix(".png").unlink(missing_ok=True)
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=serve, args=(theirs, name, job, latest, stem))
        self._process.start()
        theirs.close()

    def ask(self, seconds: float | None) -> dict[str, float] | str:
        """The figures of a turn, or the reason that there are none. None waits for the start."""
        try:
            if seconds is not None:
                self._pipe.send(seconds)
            if not self._pipe.poll(PATIENCE_SECONDS + 4 * (seconds or 0)):
                return f"no answer in {PATIENCE_SECONDS} seconds"
            answer: dict[str, float] | str = self._pipe.recv()
        except (EOFError, OSError):
            self._process.join(5)
            return f"its process ended with status {self._process.exitcode}"
        return answer

    def close(self) -> None:
        self._process.kill()
        self._process.join()


def run_job(job: Job, options: argparse.Namespace, results: Results) -> None:
    def take(worker: Worker, seconds: float | None) -> None:
        if (job, worker.name) in results.failures:
            return
        answer = worker.ask(seconds)
        if isinstance(answer, str):
            results.failures[job, worker.name] = answer
            worker.close()
            return
        if worker.name == "transom" and not worker.latest:
            answer.pop("handoff", None)
        for figure, milliseconds in answer.items():
            results.rounds[figure, job, worker.name].append(milliseconds)

    with ExitStack() as stack:
        workers = []
        for name in options.libraries:
            if name in UNABLE.get(job, ()):
                continue
            print(f"{job}: starting {name}", file=sys.stderr)
            for latest in (False, True) if name == "transom" else (False,):
                workers.append(Worker(name, job, latest, options.pictures))
                stack.callback(workers[-1].close)
                take(workers[-1], None)
        for index in range(options.rounds):
            print(f"{job}: round {index + 1} of {options.rounds}", file=sys.stderr)
            for worker in workers:
                take(worker, options.seconds)


def number(value: float) -> str:
    return f"{value:.{0 if value >= 100 else 1 if value >= 10 else 2}f}"


def label(name: str) -> str:
    try:
        return f"{LIBRARIES[name]} {importlib.metadata.version(name)}"
    except importlib.metadata.PackageNotFoundError:
        return LIBRARIES[name]


def describe_machine() -> str:
    cpu = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    try:
        summary = subprocess.run(["vulkaninfo", "--summary"], capture_output=True, text=True).stdout
    except FileNotFoundError:
        summary = ""
    drivers = "; ".join(re.findall(r"deviceName\s*= (.*)", summary)) or "an unknown device"
    versions = "; ".join(re.findall(r"driverInfo\s*= (.*)", summary)) or "an unknown driver"
    cores = len(os.sched_getaffinity(0))
    return f"{cores} cores of {cpu[1] if cpu else 'an unknown CPU'}; {drivers}; {versions}."


def print_tables(options: argparse.Namespace, results: Results) -> None:
    print(describe_machine())
    print(f"Medians of {options.rounds} rounds, with the lowest and the highest.")
    for figure, title in FIGURES.items():
        print(
            f"\n{title}:\n\n| | {' | '.join(options.jobs)} |\n|{'---|' * (len(options.jobs) + 1)}"
        )
        for name in options.libraries:
            if name == "swapchain" and figure != "frame":
                continue
            cells = []
            for job in options.jobs:
                rounds, median = (
                    results.rounds[figure, job, name],
                    results.median(figure, job, name),
                )
                cells.append(
                    ("failed" if (job, name) in results.failures else "")
                    if median is None
                    else f"{number(median)} ({number(min(rounds))} to {number(max(rounds))})"
                )
            print(f"| {label(name)} | {' | '.join(cells)} |")
    for (job, name), reason in results.failures.items():
        print(f"\n{LIBRARIES[name]} failed on the {job}: {reason}.")


def print_targets(options: argparse.Namespace, results: Results) -> None:
    def target(text: str, figure: str, job: Job, peers: list[str], times: float) -> None:
        ours = results.median(figure, job, "transom")
        theirs = {name: ms for name in peers if (ms := results.median(figure, job, name))}
        if ours is None or not theirs:
            print(f"| {job}: {text} | | not measured | |")
            return
        best = min(theirs, key=theirs.__getitem__)
        ratio = theirs[best] / ours
        verdict = "met" if ratio >= times else "**missed**"
        if absent := [LIBRARIES[name] for name in peers if name not in theirs]:
            verdict += f", without {', '.join(absent)}"
        other = results.median(figure, job, "swapchain") if figure == "frame" else None
        beside = number(theirs[best] / other) if other else ""
        print(f"| {job}: {text} | {number(ratio)} ({LIBRARIES[best]}) | {verdict} | {beside} |")

    print("\n| Target | The peer's time over Transom's | Verdict | Through a swapchain |")
    print("|---|---|---|---|")
    for job in options.jobs:
        others = {"transom", "swapchain", *UNABLE.get(job, ())}
        peers = [name for name in LIBRARIES if name not in others]
        if times := TIMES_POLYSCOPE.get(job):
            text = "ahead of Polyscope" if times == 1 else f"at least {times} times Polyscope"
            target(text, "frame", job, ["polyscope"], times)
        if best := TIMES_BEST.get(job):
            target(f"at least {best} times the best peer", "frame", job, peers, best)
        text = f"at most 1/{HANDOFF_TIMES_BEST} of the best peer's time on the simulation's thread"
        target(text, "handoff", job, peers, HANDOFF_TIMES_BEST)


def main() -> int:
    parser = argparse.ArgumentParser(prog="run", description=__doc__)
    parser.add_argument("--libraries", nargs="+", choices=LIBRARIES, default=list(LIBRARIES))
    parser.add_argument("--jobs", nargs="+", choices=JOBS, default=JOBS)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=0.5)
    parser.add_argument("--pictures", type=Path, required=True)
    options = parser.parse_args()
    if options.rounds < 1 or not 0 < options.seconds < 3600:
        parser.error("--rounds and --seconds take positive numbers, the latter under an hour")
    options.libraries = list(dict.fromkeys(options.libraries))
    options.jobs = list(dict.fromkeys(options.jobs))
    options.pictures.mkdir(parents=True, exist_ok=True)

    results = Results()
    for job in options.jobs:
        run_job(job, options, results)
    print_tables(options, results)
    print_targets(options, results)
    print(f"The pictures and the libraries' logs are in {options.pictures}", file=sys.stderr)
    return 1 if results.failures else 0


if __name__ == "__main__":
    sys.exit(main())
