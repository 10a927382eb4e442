"""Widgets, from the program's side. The window's tests click and type."""

import threading
from unittest import mock

import numpy as np
import pytest

import transom
from pictures import headless
from transom import _core


@pytest.fixture
def viewer():
    with headless() as made:
        yield made


def test_a_choice_starts_at_its_first_option_and_takes_no_other_text(viewer):
    method = viewer.choice("method", {"Adam": 1, "SGD ## 100%": 2})
    assert method.value == "Adam"
    method.value = "SGD ## 100%"
    with pytest.raises(transom.Error, match='"sgd" is no option; give one of "Adam", "SGD'):
        method.value = "sgd"
    with pytest.raises(TypeError, match="of type int; give a str"):
        method.value = 0
    assert method.value == "SGD ## 100%"


def test_a_second_call_keeps_a_value_that_is_still_valid(viewer):
    rate = viewer.slider("rate", 0.5, 0, 1)
    rate.value = 0.25
    assert viewer.slider("rate", 2.0, 0.1, 4, log=True) is rate
    assert rate.value == 0.25
    rate.value = 9
    assert rate.value == 4
    assert repr(viewer.slider("rate", 1, 0, 8).value) == "4"
    assert viewer.slider("rate", 6, 5, 8).value == 6

    viewer.choice("rate", ["low", "high"]).value = "high"
    assert viewer.choice("rate", np.array(["off", "low", "high"])).value == "high"
    assert viewer.entry("rate", "unused").value == "high"
    assert viewer.choice("rate", ["off", "low"]).value == "off"
    button = viewer.button("rate")
    assert rate.value == "off"
    viewer.text("rate", "gone")
    assert viewer.checkbox("rate", True).value is rate.value is True
    assert not button.pressed()


def test_the_limits_can_be_reached(viewer):
    options = [f"{index:256}" for index in range(4096)]
    choice = viewer.choice("n" * 256, options)
    choice.value = options[-1]
    assert choice.value == options[-1]
    assert viewer.entry("entry", "é" * 2048).value == "é" * 2048
    for index in range(254):
        viewer.text(str(index), "x" * 4096)
    with pytest.raises(transom.Error, match="the limit is 256"):
        viewer.text("one more", "")


def test_a_call_that_is_refused_changes_nothing(viewer):
    kept = viewer.entry("w", "kept")
    for error, words, call in [
        (transom.Error, "0 options; give from 1", lambda: viewer.choice("w", [])),
        (transom.Error, "4097 options", lambda: viewer.choice("w", map(str, range(4097)))),
        (transom.Error, "option 1 has 257 bytes", lambda: viewer.choice("w", ["", "x" * 257])),
        (transom.Error, '"a" twice', lambda: viewer.choice("w", ["a", "b", "a"])),
        (TypeError, "are a str; give a list", lambda: viewer.choice("w", "abc")),
        (TypeError, "an option is of type int", lambda: viewer.choice("w", [1, 2])),
        (transom.Error, "4098 bytes", lambda: viewer.text("w", "é" * 2049)),
        (transom.Error, "4097 bytes", lambda: setattr(kept, "value", "x" * 4097)),
        (transom.Error, "4097 bytes", lambda: viewer.entry("new", "x" * 4097)),
        (TypeError, "of type float", lambda: viewer.text("w", 0.5)),
        (UnicodeError, "surrogate", lambda: viewer.text("w", "\udce9")),
        (transom.Error, "above zero", lambda: viewer.slider("w", 0.5, 0, 1, log=True)),
        (transom.Error, "NaN", lambda: viewer.color("w", (0, np.nan, 0))),
        (transom.Error, "group's name has 257", lambda: viewer.group("x" * 257).__enter__()),
    ]:
        with pytest.raises(error, match=words):
            call()
        assert kept.value == "kept"


def test_a_group_takes_only_its_own_threads_widgets_and_does_not_nest(viewer):
    with mock.patch.object(_core.Viewer, "group") as group:
        with viewer.group("outer", open=False):
            viewer.button("in")
            thread = threading.Thread(target=viewer.button, args=["other thread"])
            thread.start()
            thread.join()
            with pytest.raises(transom.Error, match="do not nest"), viewer.group("inner"):
                pass
        viewer.button("in")
        viewer.button("after")
    assert [call.args for call in group.mock_calls if call.args[1]] == [("outer", ["in"], False)]
