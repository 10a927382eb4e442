"""Arrays out, as NumPy reads them."""

import os

import numpy as np
import pytest

import transom
from pictures import headless, noise, python


def saved(viewer, folder):
    viewer.save(folder)
    return {path.stem: np.load(path) for path in folder.iterdir()}


def assert_same(found, expected):
    assert (found.dtype, found.shape) == (expected.dtype, expected.shape)
    assert found.tobytes() == expected.tobytes()


def test_every_type_and_layout_comes_back_exactly(tmp_path):
    viewer = headless()
    types = ["u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f2", "f4", "f8"]
    arrays = {kind: noise(5, 7 * np.dtype(kind).itemsize).view(kind) for kind in types}
    arrays["bool"] = noise(5, 7) > 127
    large = np.arange(1200 * 1100, dtype="f8").reshape(1200, 1100)
    arrays |= {"large": large, "turned": large.T, "sliced": large[::-1, 3:-5]}
    arrays["repeated"] = np.broadcast_to(large[0], (9, 1100))
    for name, array in arrays.items():
        viewer.image(name, array)
    found = saved(viewer, tmp_path / "out")
    assert found.keys() == arrays.keys()
    for name, array in arrays.items():
        assert_same(found[name], array)


def test_structs_keep_their_fields_and_offsets(tmp_path):
    inner = np.dtype([("flag", "?"), ("matrix", "f2", (2, 3))])
    fields = [("it's \\ ∇", "u1"), ("place", "f8", 3), ("inner", inner, 2), ("wave", "c8")]
    viewer = headless()
    for align in (False, True):
        dtype = np.dtype(fields, align=align)
        expected = noise(4, dtype.itemsize).view(dtype)[:, 0]
        array = viewer.array("bodies", 4, dtype)
        with viewer.frame() as frame:
            np.asarray(frame.write(array)).view("u1")[:] = expected.view("u1")
        found = saved(viewer, tmp_path / str(align))["bodies"]
        assert found.dtype == dtype
        assert all(found[name].tobytes() == expected[name].tobytes() for name, *_ in fields)
        del array, frame


def test_bfloat16_becomes_float32(tmp_path, torch):
    viewer, values = headless(), torch.tensor([[1.5, -3e38], [1e-40, float("inf")]]).bfloat16()
    viewer.image("b", values)
    assert_same(saved(viewer, tmp_path)["b"], values.float().numpy())


def test_a_layers_arrays_are_named_by_role_and_are_the_newest(tmp_path):
    viewer = headless()
    viewer.points("cloud", np.ones((9, 3), "f8"), color=np.ones(9))
    viewer.capture()
    viewer.points("cloud", np.ones((7, 3), "f4"), color=np.arange(7))
    viewer.points("none", np.ones((0, 3)))
    viewer.image("gone", noise(2, 2)).remove()
    shapes = {name: array.shape for name, array in saved(viewer, tmp_path).items()}
    assert shapes == {"cloud.positions": (7, 3), "cloud.color": (7,), "none": (0, 3)}


def test_arrays_that_no_frame_has_had_are_not_saved(tmp_path, caplog):
    viewer = headless()
    early = viewer.array("early", 2)
    assert saved(viewer, tmp_path) == {}
    assert "no frame has been published" in caplog.text
    viewer.points("p", transom.components(np.ones(5), np.ones(5)))
    late = viewer.array("late", 2)
    assert saved(viewer, tmp_path).keys() == {"early", "p.positions.x", "p.positions.y"}
    del early, late


def test_names_never_become_paths(tmp_path):
    viewer = headless()
    names = ["../up", f"{tmp_path}/abs", "..", "", "-rf", "a\nb", "A", "a", "a/b", "a_b", "密" * 99]
    for level, name in enumerate(names):
        viewer.image(name, np.uint8([[level]]))
    found = saved(viewer, tmp_path / "out")
    assert sorted(array.item() for array in found.values()) == list(range(len(names)))
    assert len({name.lower() for name in found}) == len(names)
    assert not any(name.startswith((".", "-")) for name in found)
    assert os.listdir(tmp_path) == ["out"]


def test_an_old_folder_keeps_its_other_files_and_strays_are_reported(tmp_path, caplog):
    viewer = headless()
    viewer.image("a", np.uint8([[1]]))
    (tmp_path / "real").mkdir()
    (tmp_path / "link").symlink_to("real")
    for name in ("a.npy", "stray.npy", "notes"):
        (tmp_path / "real" / name).write_text("old")
    viewer.save(f"{tmp_path}/link/")
    assert sorted(os.listdir(tmp_path / "real")) == ["a.npy", "notes", "stray.npy"]
    assert np.load(tmp_path / "real/a.npy") == 1
    assert [(r.levelname, "stray.npy" in r.message) for r in caplog.records] == [("WARNING", True)]
    for bad in ("real/notes", "real/notes/below"):
        with pytest.raises(transom.Error, match="Not a directory"):
            viewer.save(tmp_path / bad)
    viewer.save(os.fsencode(tmp_path) + b"/\xff")
    assert os.listdir(os.fsencode(tmp_path) + b"/\xff") == [b"a.npy"]


def test_a_failure_part_way_leaves_nothing_and_changes_nothing(tmp_path):
    (tmp_path / "small.npy").write_text("old")
    python(
        """
        import resource, signal, numpy as np, pytest, transom
        viewer = transom.Viewer(headless=True)
        viewer.image("small", np.ones((2, 2)))
        viewer.image("large", np.ones((2000, 2000)))
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 24, 1 << 24))
        for folder in (".", "new/below"):
            pytest.raises(transom.Error, viewer.save, folder).match("too large")
        """,
        cwd=tmp_path,
    )
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
