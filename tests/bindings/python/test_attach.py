"""`transom ps` and `transom attach`, run as a user runs them."""

import gc
import itertools
import json
import os
import re
import signal
import stat
import subprocess
import sys
import threading
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import pytest

import transom
from pictures import headless, noise, python
from serving import (
    END,
    KEY_PRESS,
    MOVE,
    PRESS,
    RELEASE,
    SHOWN,
    SIZE,
    SPACE,
    eventually,
    needs,
    report,
    served,
)

PID = str(os.getpid())


@pytest.fixture(autouse=True)
def no_earlier_viewers():
    gc.collect()


@pytest.fixture
def command(request):
    """The wheel's, or else the build's."""
    packed = Path(transom.__file__).with_name("_lib") / "transom"
    drivers = request.config.getoption("drivers")
    path = packed if packed.exists() or not drivers else drivers.parent / "bin/transom"
    started = []

    def run(*arguments, status=0, **how):
        done = subprocess.run([path, *arguments], capture_output=True, text=True, timeout=60, **how)
        assert done.returncode == status, done.stderr
        return done.stderr if status else done.stdout

    def start(*arguments):
        started.append(subprocess.Popen([path, *arguments], stdout=subprocess.PIPE, text=True))
        return started[-1]

    run.start = start
    yield run
    for process in started:
        process.kill()
        process.communicate()


def listed(command, pid, **how):
    return [row for row in json.loads(command("ps", "--json", **how)) if row["pid"] == int(pid)]


def listening_ports():
    links = {os.path.realpath(f"/proc/self/fd/{fd}") for fd in os.listdir("/proc/self/fd")}
    rows = [row.split() for row in Path("/proc/net/tcp").read_text().splitlines()[1:]]
    return [r[1] for r in rows if r[3] == "0A" and any(f"[{r[9]}]" in link for link in links)]


def test_it_lists_viewers_and_writes_one_frames_files(command, tmp_path):
    viewer, other = headless(title="heat \x1b[2J"), headless(title="other", device="cpu")
    pixels = noise(12, 16, 3)
    viewer.image("../field", pixels)
    rows = listed(command, PID)
    assert [(row["title"], row["layers"], row["frames"]) for row in rows] == [
        ("other", [], 0),
        ("heat \x1b[2J", ["../field"], 1),
    ]
    assert re.search(rf"{PID} .* heat \?\[2J .* \.\./field", command("ps"))
    assert "choose one with --viewer" in command("attach", PID, status=1)

    chosen = "attach", PID, "--viewer", str(rows[1]["viewer"])
    command(*chosen, "--save", "out", "--screenshot", "out/a.png", cwd=tmp_path)
    viewer.screenshot(tmp_path / "own.png")
    assert (tmp_path / "out/a.png").read_bytes() == (tmp_path / "own.png").read_bytes()
    assert np.array_equal(np.load(tmp_path / "out/_._field.npy"), pixels)
    assert "end the name in .png" in command(*chosen, "--screenshot", "a.jpg", status=1)

    both = "--save", "half", "--screenshot", "no/a.png"
    assert "No such file" in command(*chosen, *both, status=1, cwd=tmp_path)

    viewer.close()
    other.close()
    assert "has no viewer" in command("attach", PID, "--save", "none", status=1, cwd=tmp_path)
    assert sorted(os.listdir(tmp_path)) == ["out", "own.png"]


@pytest.mark.parametrize("pacing", ["latest", "lockstep"])
def test_a_save_has_one_whole_step_of_layers_that_change_their_arrays(command, tmp_path, pacing):
    viewer, is_over = headless(pacing=pacing), threading.Event()

    def update(step):
        # A new type has new arrays, and each call is a frame of its own.
        level = np.full((2, 2), step % 250 + 1, "u1")
        viewer.points("cloud", np.full((5, 3), level[0, 0], ("f4", "f8")[step % 2]), panel=1)
        time.sleep(0.002)
        viewer.image("level", level)
        time.sleep(0.004)

    def run():
        for step in itertools.takewhile(lambda _: not is_over.is_set(), itertools.count(1)):
            update(step)

    update(0)
    with ThreadPoolExecutor() as pool:
        running = pool.submit(run)
        try:
            for number in range(8):
                folder = tmp_path / str(number)
                picture = ["--screenshot", tmp_path / "a.png"] * (number % 2)
                command("attach", PID, "--save", folder, *picture)
                assert sorted(os.listdir(folder)) == ["cloud.npy", "level.npy"]
                cloud, level = (np.load(folder / name) for name in ("cloud.npy", "level.npy"))
                assert cloud[0, 0] == level[0, 0]
        finally:
            is_over.set()
        running.result()


def test_a_lockstep_job_that_is_stuck_in_a_frame_gives_its_last_picture(command, tmp_path):
    viewer = headless(pacing="lockstep")
    array = viewer.array("a", (2, 2), "u1")
    viewer.image("a", array)
    with viewer.frame() as frame:
        np.asarray(frame.write(array))[:] = 99
    viewer.screenshot(tmp_path / "own.png")
    with viewer.frame() as frame:
        np.asarray(frame.write(array))[0] = 1
        command("attach", PID, "--screenshot", tmp_path / "a.png")
    assert (tmp_path / "a.png").read_bytes() == (tmp_path / "own.png").read_bytes()


def test_an_attached_page_has_its_own_token_and_ends_another_pages_pause(command):
    viewer = served()
    viewer.image("a", noise(2, 2))
    url = command.start("attach", PID).stdout.readline().split()[-1]
    assert urlsplit(url).query != urlsplit(viewer.url).query
    clients = []
    for address, pauses in ((viewer.url, True), (url, False)):
        clients.append(needs("websocket").create_connection("ws" + address[4:], 60))
        clients[-1].send_binary(report(KEY_PRESS, SPACE))
        eventually(lambda pauses=pauses: viewer.is_paused() == pauses)
        assert listed(command, PID)[0]["paused"] == pauses
    for client in clients:
        client.shutdown()


def test_an_attached_picture_has_the_jobs_shader_and_parameters(command, tmp_path):
    shader = tmp_path / "a.frag"
    shader.write_text("""layout(constant_id = 0) const int bands = 1; uniform Look { float gain; };
        layout(location = 0) out vec4 color;
        void main() { color = vec4(gain, bands / 8.0, 0, 1); }""")
    viewer = headless()
    layer = viewer.shader("a", shader)
    layer.set("gain", 0.5)
    layer.set("bands", 3)
    # The job keeps its last good shader, whatever has become of the file.
    shader.write_text("broken")
    command("attach", PID, "--screenshot", tmp_path / "a.png")
    viewer.screenshot(tmp_path / "own.png")
    assert viewer.capture()[0, 0, :2].all()
    assert (tmp_path / "a.png").read_bytes() == (tmp_path / "own.png").read_bytes()


def test_an_attached_page_changes_nothing_of_the_jobs(command, tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    viewer = headless(64, 48)
    viewer.surface("hill", noise(8, 8))
    picture, camera = viewer.capture(), viewer.camera()
    before = viewer.stats().bytes_allocated, listening_ports()

    attached = command.start("attach", PID)
    url = attached.stdout.readline().split()[-1]
    port = urlsplit(url).port
    assert f"ssh -L {port}:127.0.0.1:{port} " in attached.stdout.readline()
    with urllib.request.urlopen(url) as page:
        assert b"<button" not in page.read()
    client = needs("websocket").create_connection("ws" + url[4:], 60)
    client.recv()

    def do(*reports):
        for each in reports:
            client.send_binary(each)
        client.recv()
        client.send_binary(report(SHOWN))

    do(report(SIZE, 100, 400, 300))
    do(report(MOVE, 0, 0.9, 0.9), report(PRESS), report(MOVE, 0, 0.7, 0.8), report(RELEASE))
    # Where Record and Save would be, and the layer's checkbox.
    for x, y in ((190, 48), (190, 74), (30, 107)):
        do(report(MOVE, 0, x / 400, y / 300), report(PRESS), report(RELEASE))
    do(report(KEY_PRESS, SPACE))
    eventually(lambda: "paused from a page" in caplog.text)
    client.send_binary(report(END))
    assert np.array_equal(viewer.capture(), picture)
    assert viewer.camera().version == camera.version

    attached.send_signal(signal.SIGINT)
    assert attached.wait(60) == 0
    eventually(lambda: (viewer.stats().bytes_allocated, listening_ports()) == before)
    viewer.wants_frame()
    eventually(lambda: "resumed" in caplog.text)
    assert viewer.is_open()
    assert not os.listdir(tmp_path)
    assert "token" not in caplog.text
    client.shutdown()


@pytest.mark.parametrize("has_runtime_folder", [False, True])
def test_sockets_are_private_and_a_dead_jobs_are_removed(command, tmp_path, has_runtime_folder):
    # The job's worker outlives it, and the path is longer than a socket's address may be.
    job = """if True:
        import os, sys, transom
        viewer = transom.Viewer(headless=True, device="cpu")
        if os.fork() == 0:
            os._exit(len(sys.stdin.read()))
        print(flush=True)
        sys.stdin.read()"""
    environment = {name: text for name, text in os.environ.items() if name != "XDG_RUNTIME_DIR"}
    folder = Path(f"/tmp/transom-{os.geteuid()}")
    if has_runtime_folder:
        folder = tmp_path / ("long" * 40) / "transom"
        folder.parent.mkdir()
        environment["XDG_RUNTIME_DIR"] = str(folder.parent)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", job], env=environment, **pipes) as process:
        process.stdout.readline()
        assert stat.S_IMODE(folder.stat().st_mode) == 0o700
        (path,) = folder.glob(f"{process.pid}-*")
        assert path.stat().st_mode & stat.S_ISVTX
        assert len(listed(command, process.pid)) == 1
        process.kill()
        process.wait()
        eventually(lambda: not listed(command, process.pid, env=environment))
        assert not list(folder.glob(f"{process.pid}-*"))


def test_the_variable_forbids_it_and_an_open_folder_is_not_used(command, tmp_path, monkeypatch):
    (tmp_path / "transom").mkdir()
    (tmp_path / "transom").chmod(0o755)
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path))
    with headless(device="cpu"):
        assert not os.listdir(tmp_path / "transom")
    monkeypatch.setenv("TRANSOM_ATTACH", "0")
    with headless(device="cpu"):
        assert not listed(command, PID)


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can be another user")
def test_another_user_gets_no_answer():
    caller = """
        import contextlib, os, socket
        # Through a descriptor of the socket's file, the folder's mode is no obstacle.
        way = os.open(os.environ["SOCKET"], os.O_PATH)
        for user in (0, 65534):
            os.seteuid(user)
            with socket.socket(socket.AF_UNIX) as caller, contextlib.suppress(ConnectionResetError):
                caller.connect(f"/proc/self/fd/{way}")
                with contextlib.suppress(BrokenPipeError):
                    caller.sendall(b"transom1" + (1).to_bytes(8, "little"))
                print(user if caller.recv(1) else "")
    """
    with headless(device="cpu"):
        (path,) = Path("/tmp/transom-0").glob(f"{PID}-*")
        path.chmod(0o777)
        assert python(caller, env=os.environ | {"SOCKET": str(path)}).split() == ["0"]
