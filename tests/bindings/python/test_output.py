"""Screenshots and recordings: their paths, full disks, and an ffmpeg that lacks things or hangs."""

import contextlib
import gc
import os
import select
import shutil
import signal
import subprocess
import tempfile
import threading
import time
from pathlib import Path

import pytest

import transom
from pictures import headless, noise, python
from stand_in import Gpu

FFMPEG = shutil.which("ffmpeg")
needs_ffmpeg = pytest.mark.skipif(not FFMPEG, reason="it needs ffmpeg")
PRELUDE = """
        import os, resource, signal, sys, numpy as np, transom
        viewer = transom.Viewer(headless=True, ui=False, width=64, height=48)
        viewer.image("noise", np.random.default_rng(1).random((48, 64)))
"""


@pytest.fixture
def viewer():
    made = headless(64, 48)
    made.image("noise", noise(48, 64, 3))
    return made


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "out").mkdir()
    monkeypatch.chdir(tmp_path / "out")
    return tmp_path / "out"


@pytest.fixture
def wrap_ffmpeg(tmp_path, monkeypatch):
    """Runs some lines of shell before each ffmpeg, and gives a way to get the last one's pid."""

    def wrap(lines=""):
        script = tmp_path / "ffmpeg"
        script.write_text(f'#!/bin/sh\necho $$ >"{tmp_path}/pid"\n{lines}\nexec "{FFMPEG}" "$@"\n')
        script.chmod(0o755)
        monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")

    def last_pid():
        return int((tmp_path / "pid").read_text())

    wrap.last_pid = last_pid
    return wrap


def film(viewer, path, frames=1, **options):
    with viewer.record(path, **options) as recording:
        for _ in range(frames):
            recording.add_frame()


def probe(path, entries="nb_read_frames"):
    command = ["ffprobe", "-v", "error", "-count_frames", "-show_entries", f"stream={entries}"]
    return subprocess.check_output([*command, "-of", "csv=p=0", path], text=True).strip()


@pytest.mark.parametrize(
    ("pattern", "first"),
    [
        ("50%_f%03d.png", "50%_f000.png"),
        ("50%%_f%03d.png", "50%_f000.png"),
        ("50%%03d.png", "50%000.png"),
        ("100%done_%02d.png", "100%done_00.png"),
        ("f%02d_100%done.png", "f00_100%done.png"),
        ("50%.png", "50%00000.png"),
        ("100%%done.png", "100%done00000.png"),
        ("a%%.png", "a%00000.png"),
        ("%%%d.png", "%0.png"),
        ("{0}%s%d.PNG", "{0}%s0.PNG"),
    ],
)
def test_a_percent_sign_that_is_not_the_number_stays(viewer, folder, pattern, first):
    film(viewer, pattern)
    assert os.listdir() == [first]


def test_leftover_frames_are_reported_and_kept(folder):
    script = """
        for name in ("f7.png", "f0007.png", "g007.png"):
            open(name, "w").close()
        os.dup2(1, 2)
        for frames in (5, 5, 2):
            print("recording", frames, flush=True)
            with viewer.record("f%03d.png") as recording:
                for _ in range(frames):
                    recording.add_frame()
    """
    quiet, said = python(PRELUDE + script).split("recording 2")
    assert "left over" not in quiet
    assert said.count("3 later frames are left over") == 1
    assert f'"{folder}/f002.png" to "{folder}/f004.png"' in said
    assert len(os.listdir()) == 8


@needs_ffmpeg
def test_links_are_followed_and_permissions_kept(viewer, folder):
    os.mkdir("store")
    (folder / "store/old.png").write_text("old")
    (folder / "store/old.mp4").write_text("old")
    os.chmod("store/old.png", 0o660)
    links = {"a.png": "old.png", "b.png": "new.png", "f0.png": "frame.png", "a.mp4": "old.mp4"}
    for link, target in links.items():
        os.symlink(f"store/{target}", link)
    viewer.screenshot("a.png")
    viewer.screenshot("b.png")
    film(viewer, "f%d.png")
    film(viewer, "a.mp4", 2)
    assert all(map(os.path.islink, links))
    assert sorted(os.listdir("store")) == sorted(links.values())
    assert (folder / "store/old.png").read_bytes() == (folder / "store/new.png").read_bytes()
    assert os.stat("store/old.png").st_mode & 0o777 == 0o660
    assert probe("store/old.mp4") == "2"


@needs_ffmpeg
def test_any_path_works_and_can_be_named_in_an_error(viewer, folder):
    long_name = b"n" * 251 + b".png"
    viewer.screenshot(b"caf\xe9.png")
    viewer.screenshot(folder / os.fsdecode(b"\xff.png"))
    viewer.screenshot(long_name)
    film(viewer, os.fsdecode(b"\xe9%d.png"))
    film(viewer, b"-\xe9 $x\n.gif")
    names = {b"caf\xe9.png", b"\xff.png", long_name, b"\xe90.png", b"-\xe9 $x\n.gif"}
    assert set(os.listdir(b".")) == names
    for call in (viewer.screenshot, viewer.record):
        with pytest.raises(transom.Error, match=r"caf\\xe9/a\.png.*No such file"):
            call(b"caf\xe9/a.png")
        with pytest.raises(TypeError, match="PathLike"):
            call(3)


@needs_ffmpeg
def test_what_is_refused_is_refused_at_once_and_changes_no_file(viewer, folder):
    (folder / "old.mp4").write_text("old")
    os.mkdir("f0.png")
    os.symlink("loop0.png", "loop0.png")
    for path, options, why in [
        ("none/a.mp4", {}, "No such file"),
        ("/proc/f%d.png", {}, "cannot record"),
        ("f%d.png", {}, "Is a directory"),
        ("loop%d.png", {}, "symbolic links"),
        ("n" * 251 + ".png", {}, "too long"),
        ("a\0.png", {}, "end the name"),
        ("old.mp4", {"fps": 0}, "fps is 0"),
        ("old.mp4", {"width": 99999}, "size is 99999"),
    ]:
        with pytest.raises(transom.Error, match=why):
            viewer.record(path, **options)
    with pytest.raises(transom.Error, match="no frames"):
        film(viewer, "old.mp4", 0)
    with pytest.raises(ZeroDivisionError), viewer.record("old.mp4"):
        _ = 1 / 0
    assert sorted(os.listdir()) == ["f0.png", "loop0.png", "old.mp4"]
    assert (folder / "old.mp4").read_text() == "old"


@pytest.mark.machines("cuda")
def test_a_recording_moves_with_its_viewer_to_the_first_gpu_array(request, folder):
    gpu = Gpu(request.config.driver, True)
    with headless() as viewer, viewer.record("f%d.png") as recording:
        viewer.image("noise", gpu.upload(noise(12, 16, 3)))
        recording.add_frame()
        viewer.screenshot("shot.png")
        assert viewer.device == gpu.name
    del viewer, recording
    gc.collect()
    gpu.close()
    assert (folder / "f0.png").read_bytes() == (folder / "shot.png").read_bytes()


@needs_ffmpeg
def test_a_limit_on_file_size_ends_nothing_and_leaves_nothing(folder):
    script = """
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
        viewer.capture()
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, resource.RLIM_INFINITY))
        for path in ("old.png", "old.mp4", "new.mp4", "new.gif", "new%d.png"):
            try:
                if path == "old.png":
                    viewer.screenshot(path)
                with viewer.record(path) as recording:
                    recording.add_frame()
            except transom.Error as error:
                print(error)
        assert viewer.is_open()
        # The validation layer writes its cache as the device closes.
        resource.setrlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    """
    for name in ("old.png", "old.mp4"):
        (folder / name).write_text("old")
    lines = python(PRELUDE + script).splitlines()
    assert ["File too large" in line for line in lines] == [True] * 5
    assert "the older file is as it was" in lines[1]
    assert "no video was saved" in lines[2]
    assert {path.name: path.read_text() for path in folder.iterdir()} == {
        "old.png": "old",
        "old.mp4": "old",
    }


@needs_ffmpeg
def test_a_gif_that_runs_out_of_room_keeps_its_frames(folder):
    script = """
        viewer.capture()
        resource.setrlimit(resource.RLIMIT_FSIZE, (30000, resource.RLIM_INFINITY))
        try:
            with viewer.record("a.gif") as recording:
                for _ in range(40):
                    viewer.image("noise", np.random.rand(48, 64))
                    recording.add_frame()
        except transom.Error as error:
            print(error)
        # The validation layer writes its cache as the device closes.
        resource.setrlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    """
    (folder / "a.gif").write_text("old")
    assert "still plays" in python(PRELUDE + script)
    assert os.listdir() == ["a.gif"]
    assert int(probe("a.gif")) >= 3


@needs_ffmpeg
@pytest.mark.parametrize("frames", [0, 8])
def test_a_program_that_never_finishes_leaves_one_video(viewer, folder, frames):
    script = f"""
        recording = viewer.record("a.mp4")
        for _ in range({frames}):
            recording.add_frame()
        os._exit(0)
    """
    film(viewer, "a.mp4", 1)
    python(PRELUDE + script)
    deadline = time.monotonic() + 60
    while os.listdir() != ["a.mp4"] and time.monotonic() < deadline:
        time.sleep(0.01)
    assert os.listdir() == ["a.mp4"]
    # Up to three frames were still in the program's memory.
    assert int(probe("a.mp4")) in (range(frames - 3, frames + 1) if frames else [1])


@needs_ffmpeg
def test_a_video_in_a_closed_folder_is_written_in_place():
    with tempfile.TemporaryDirectory() as closed:
        path = Path(closed, "a.mp4")
        script = f"""
        viewer.capture()
        if os.getuid() == 0:
            os.setuid(65534)
        viewer.record("{path}").__exit__(ValueError, ValueError(), None)
        print(os.path.getsize("{path}"))
        with viewer.record("{path}") as recording:
            for _ in range(3):
                recording.add_frame()
        """
        path.write_text("old")
        path.chmod(0o666)
        os.chmod(closed, 0o555)
        assert python(PRELUDE + script).split() == ["3"]
        assert probe(path) == "3"


@needs_ffmpeg
def test_forks_and_the_reaping_of_children_do_not_meet_ffmpeg(folder):
    script = """
        theirs, ours = os.pipe()
        os.set_inheritable(ours, True)
        before = set(os.listdir("/proc/self/fd"))
        with viewer.record("a.mp4") as recording:
            recording.add_frame()
            os.close(ours)
            assert os.read(theirs, 1) == b""
            try:
                sys.exit(f"it has a child: {os.waitpid(-1, os.WNOHANG)}")
            except ChildProcessError:
                pass
            signal.signal(signal.SIGCHLD, signal.SIG_IGN)
            kept = [f"/proc/self/fd/{n}" for n in set(os.listdir("/proc/self/fd")) - before]
            until_the_end, held = os.pipe()
            if os.fork() == 0:
                os.close(held)
                pipe = os.readlink(f"/proc/self/fd/{until_the_end}")
                names = {os.readlink(each) for each in kept if os.path.exists(each)} - {pipe}
                print(*names, flush=True)
                os.read(until_the_end, 1)
                os._exit(0)
            recording.add_frame()
        with viewer.record("b.gif") as recording:
            recording.add_frame()
    """
    assert python(PRELUDE + script).split() == ["/dev/null"]
    assert (probe("a.mp4"), probe("b.gif")) == ("2", "1")


@needs_ffmpeg
def test_ctrl_c_ends_waits_for_a_stopped_ffmpeg_and_dropping_it_returns(
    viewer, folder, wrap_ffmpeg
):
    @contextlib.contextmanager
    def interrupted():
        timer = threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT))
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            yield

    def start_and_stop_ffmpeg():
        recording = viewer.record("a.mp4", width=640)
        # So many do not fit into the buffers unless ffmpeg has begun to read.
        for _ in range(6):
            recording.add_frame()
        os.kill(wrap_ffmpeg.last_pid(), signal.SIGSTOP)
        return recording

    wrap_ffmpeg()
    recording = start_and_stop_ffmpeg()
    with interrupted():
        while True:
            recording.add_frame()
    with interrupted():
        recording.finish()
    os.kill(wrap_ffmpeg.last_pid(), signal.SIGCONT)
    recording.finish()
    older = (folder / "a.mp4").read_bytes()
    assert int(probe("a.mp4")) >= 6

    recording = start_and_stop_ffmpeg()
    ffmpeg = os.pidfd_open(wrap_ffmpeg.last_pid())
    del recording
    assert select.select([ffmpeg], [], [], 60)[0]
    os.close(ffmpeg)
    assert os.listdir() == ["a.mp4"]
    assert (folder / "a.mp4").read_bytes() == older


WITHOUT_LIBX264 = """
case " $* " in
*" -encoders "*) printf ' V..... %s Some H.264 (codec h264)\\n' $LISTED; exit ;;
*" libx264 "*) echo "Unknown encoder 'libx264'" >&2; exit 1 ;;
*" h264_absent "*) echo "Cannot load its driver" >&2; exit 1 ;;
esac
for word; do shift; [ "$word" = h264_present ] && word=libx264; set -- "$@" "$word"; done
"""


@needs_ffmpeg
def test_any_h264_encoder_that_works_is_used(viewer, folder, wrap_ffmpeg, monkeypatch):
    wrap_ffmpeg(WITHOUT_LIBX264)
    monkeypatch.setenv("LISTED", "h264_absent")
    with pytest.raises(transom.Error, match=r"(?s)no H\.264 encoder that works.*load its driver"):
        viewer.record("a.mp4")
    assert os.listdir() == []
    monkeypatch.setenv("LISTED", "h264_absent h264_present")
    film(viewer, "a.mp4", 3)
    tags = probe("a.mp4", "codec_name,color_space,color_transfer,color_primaries,nb_read_frames")
    assert tags == "h264,bt709,iec61966-2-1,bt709,3"
