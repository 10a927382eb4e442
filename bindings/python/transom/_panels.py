"""Checks the types of what users say about panels. The library checks the values."""

import operator
import reprlib
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

#: One past the most panels, which is enough of any list for the library to refuse it.
_TOO_MANY = 17


def groups_of(given: Sequence[Any]) -> list[list[int]]:
    """Bare numbers are one group."""
    is_bare = given and not any(isinstance(each, Iterable) for each in given)
    try:
        groups = [
            [operator.index(panel) for panel in islice(group, _TOO_MANY)]
            for group in ([given] if is_bare else given)
        ]
    except TypeError:
        raise TypeError(
            f"the panels to link are {reprlib.repr(given)}; give their numbers, as in "
            "link_panels(0, 1), or a list for each group, as in link_panels([0, 1], [2, 3])"
        ) from None
    if huge := [panel for group in groups for panel in group if abs(panel) >= 2**31]:
        raise ValueError(f"there is no panel {huge[0]}; give one from 0 to {_TOO_MANY - 2}")
    return groups


def titles_of(given: Iterable[str]) -> list[str]:
    is_list = isinstance(given, Iterable) and not isinstance(given, str)
    titles = list(islice(given, _TOO_MANY)) if is_list else []
    if not is_list or not all(isinstance(title, str) for title in titles):
        raise TypeError(
            f"`titles` is {reprlib.repr(given)}; give a list with a str for each panel, such as "
            '["render", "truth"]'
        )
    # A file's name can have surrogates, which UTF-8 cannot hold.
    return [title.encode(errors="backslashreplace").decode() for title in titles]
