"""What users pass for an array, and has none of the protocols by which arrays are shared."""

import ctypes
import sys
from collections.abc import Mapping
from typing import Any

import numpy as np

from ._masks import holds_masks, stack_masked

_MOST_ROWS = 4


def check_concrete(given: Any, subject: str = "it") -> None:
    """Raises for a JAX array that has no numbers to show, or for a sequence that holds one."""
    if not (jax := sys.modules.get("jax")):
        return
    # The limit keeps this cheap for a long list of data, which is no vector or matrix.
    if isinstance(given, list | tuple) and len(given) <= _MOST_ROWS:
        for each in given:
            check_concrete(each, subject)
    elif isinstance(given, jax.core.Tracer):
        raise TypeError(
            f"{subject} is a JAX tracer, which has no numbers yet; return it from the function "
            "under jit, grad or vmap and show it outside, or show it through jax.debug.callback"
        )
    elif isinstance(given, jax.Array) and given.is_deleted():
        raise TypeError(
            f"JAX has deleted {subject}; show it before you donate it, or show the result"
        )


def _is_warp_value(given: Any) -> bool:
    return isinstance(given, ctypes.Array) and hasattr(given, "_shape_")


def _from_warp_values(given: Any, shape: tuple[int, ...]) -> Any:
    """One vector or matrix of that shape, or a list of them. Their buffers are flat."""
    array = np.asarray(given)
    # The buffer of halves has their bits, and indexing gives their values.
    if array.dtype == np.uint16:
        return np.array(_by_indexing(given))
    return array.reshape(array.shape[:-1] + shape)


def _by_indexing(given: Any) -> Any:
    if isinstance(given, list | tuple) or _is_warp_value(given):
        return [_by_indexing(given[index]) for index in range(len(given))]
    return given if isinstance(given, int) else float(given)


def as_numpy(given: Any) -> Any:
    """A NumPy array, with any mask. Raises a TypeError, with a remedy, if it is no array."""
    if isinstance(given, Mapping):
        keys = list(given)
        example = f", as in values[{keys[0]!r}]" if keys else ""
        raise TypeError(
            f"it is a {type(given).__name__} with the keys {keys[:8]}; pass one array{example}"
        )
    if isinstance(given, list | tuple) and holds_masks(given):
        return stack_masked(given)
    first = given[0] if isinstance(given, list | tuple) and given else given
    if _is_warp_value(first):
        return _from_warp_values(given, tuple(first._shape_))
    if hasattr(given, "to_numpy") and not hasattr(given, "__array__"):
        # Taichi's fields and arrays.
        copy = given.to_numpy()
        if isinstance(copy, Mapping):
            raise TypeError(
                f"it has the members {list(copy)}; pass one, as in field.{next(iter(copy))}"
            )
        return np.asanyarray(copy)
    if first is not given and hasattr(first, "shape") and first.shape:
        shapes = sorted({tuple(np.shape(each)) for each in given})
        if len(shapes) > 1:
            raise ValueError(f"its arrays have several shapes, {shapes[:4]}; give them all one")
    array = np.asanyarray(given)
    if array.dtype == object and array.ndim == 0:
        remedy = "make it dense with toarray()" if hasattr(given, "toarray") else "pass an array"
        raise TypeError(f"it is of type {type(given).__name__}, which has no elements; {remedy}")
    return array
