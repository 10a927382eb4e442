"""The off switch, and the log."""

import logging
import os
import subprocess
import sys

import numpy as np
import pytest

import transom
from pictures import headless, python
from serving import eventually

JOB = """
    import os, sys, numpy as np, transom
    viewer = transom.Viewer(headless=True, width=64, height=48, optional="optional" in sys.argv)
    wants = viewer.wants_frame()
    state, sums = viewer.array("state", (4, 4)), viewer.array("sums", 4)
    viewer.image("state", state)
    layer = viewer.shader("look", '''layout(constant_id = 0) const int bands = 3;
        uniform Look { float gain; }; layout(location = 0) out vec4 color;
        void main() { color = vec4(gain * bands); }''', parameters={"gain": 0.25})
    layer.set("bands", layer.get("bands")[0] + 1)
    for step in range(5):
        with viewer.frame() as frame:
            before = np.asarray(frame.previous(state))
            np.asarray(frame.write(state))[:] = before + viewer.slider("speed", 1.5, 0, 4).value
            np.asarray(frame.update(sums))[step % 4] += layer.get("gain")[0] * layer.get("bands")[0]
        viewer.plot("step", step)
    print(viewer.camera().view.tolist(), viewer.is_open(), viewer.is_headless())
    viewer.screenshot("a.png")
    with viewer.record("a%d.png") as recording:
        recording.add_frame()
    viewer.save("out")
    viewer.wait()
    print(np.load("out/state.npy").tolist(), np.load("out/sums.npy").tolist())
    print(wants, os.path.exists("a.png"), "vulkan" in open("/proc/self/maps").read())
"""
NO_DRIVER = {"VK_ICD_FILENAMES": "/nonexistent", "VK_DRIVER_FILES": "/nonexistent"}


def run_job(folder, *arguments, **variables):
    folder.mkdir()
    command = [sys.executable, "-c", "if True:" + JOB, *arguments]
    done = subprocess.run(
        command, capture_output=True, text=True, cwd=folder, env=os.environ | variables, timeout=120
    )
    return done.returncode, done.stdout.splitlines(), done.stderr.splitlines()


def test_a_job_has_the_same_results_with_viewing_off_or_no_vulkan(tmp_path):
    status, expected, said = run_job(tmp_path / "on")
    assert (status, expected[2], said) == (0, "True True True", [])

    status, printed, said = run_job(tmp_path / "off", TRANSOM_VIEW="Off", TRANSOM_SERVE="0")
    assert (status, printed) == (0, [*expected[:2], "False False False"])
    assert [line.split('"')[:2] for line in said] == [
        ["transom: skipped the screenshot ", "a.png"],
        ["transom: skipped the recording ", "a%d.png"],
    ]

    status, printed, more = run_job(tmp_path / "optional", "optional", **NO_DRIVER)
    assert (status, printed[:2], more[1:]) == (0, expected[:2], said)
    assert "Vulkan" in more[0]
    assert run_job(tmp_path / "required", **NO_DRIVER)[0] == 1


def test_with_viewing_off_there_is_no_capture_and_no_notebook_picture():
    viewer = headless(transport="none")
    assert not viewer.wants_frame()
    viewer.image("a", np.ones((2, 2)))
    with pytest.raises(transom.Error, match="viewing is off"):
        viewer.capture()
    assert viewer._repr_png_() is None


def test_messages_from_the_librarys_threads_reach_logging(tmp_path, caplog, capfd):
    shader = tmp_path / "a.frag"
    shader.write_text("layout(location = 0) out vec4 color; void main() { color = vec4(1); }")
    viewer = headless()
    viewer.shader("a", shader)
    shader.write_text("100% %s broken")
    eventually(lambda: caplog.records)
    assert (caplog.records[0].name, caplog.records[0].levelno) == ("transom", logging.WARNING)
    assert "keeping the last good shader" in caplog.text
    assert capfd.readouterr().err == ""


def test_the_address_is_shown_under_loggings_usual_setup():
    printed = python("""
        import logging, sys, transom
        logging.basicConfig(stream=sys.stdout)
        transom.Viewer(serve=0, device="cpu")
    """)
    assert printed.startswith("INFO:transom:serving at http://127.0.0.1:")
