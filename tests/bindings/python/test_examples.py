import re
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.machines("real-host", "real-cuda", "real-hip")
EXAMPLES = Path(__file__).parents[3] / "examples" / "python"


def run(name, picture, *flags):
    if not (EXAMPLES / name).exists():
        pytest.skip("the examples are not beside these tests")
    command = [sys.executable, EXAMPLES / name, "--headless", "--screenshot", picture, *flags]
    printed = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    assert picture.stat().st_size > 10_000
    return printed


def test_the_renderer_learns(tmp_path):
    pytest.importorskip("torch")
    printed = run("splats.py", tmp_path / "a.png", "--steps=60", "--size=32", "--splats=100")
    first, last = map(float, re.findall(r"[\d.]+(?= dB)", printed))
    assert last > first + 3


def test_the_simulation_makes_a_pattern(tmp_path):
    assert "0 bytes copied" in run("reaction.py", tmp_path / "a.png", "--frames=30", "--grid=96")
