"""A pytest plugin through which bundle-tests.sh runs the Python tests as it does GoogleTest's.

It keeps the tests that the file BUNDLE_LANE names, and announces each in GoogleTest's words.
"""

import os
from pathlib import Path

import pytest

_reports: list[pytest.TestReport] = []


def _say(text: str) -> None:
    # pytest's progress marks leave the line open.
    print(f"\n{text}", flush=True)


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    if lane := os.environ.get("BUNDLE_LANE"):
        names = Path(lane).read_text().splitlines()
        items[:] = [item for item in items if item.nodeid in names]


def pytest_runtest_logstart(nodeid: str) -> None:
    _reports.clear()
    _say(f"[ RUN      ] {nodeid}")


def pytest_runtest_logreport(report: pytest.TestReport) -> None:
    _reports.append(report)


def pytest_runtest_logfinish(nodeid: str) -> None:
    for report in _reports:
        if report.failed:
            _say(f"{report.longreprtext}\n{report.capstdout}\n{report.capstderr}")
        elif isinstance(report.longrepr, tuple):
            _say(report.longrepr[2].removeprefix("Skipped: "))
    if any(report.failed for report in _reports):
        _say(f"[  FAILED  ] {nodeid}")
    elif any(report.skipped for report in _reports):
        _say(f"[  SKIPPED ] {nodeid}")
    else:
        _say(f"[       OK ] {nodeid}")
