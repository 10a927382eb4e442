"""Masked arrays, of NumPy and PyTorch, as floats that are NaN where they were masked.

Integers become floats that hold every one of their values, so that the other elements keep theirs.
"""

import sys
from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np

_MOST_AXES = 8


def split_mask(array: Any) -> tuple[Any, Any]:
    """The plain array, and what is true where it is masked. That is None if nothing can be."""
    if isinstance(array, np.ma.MaskedArray):
        mask = np.asarray(array.mask)
        # A structured array's mask has the same fields, with a byte for each.
        is_masked = b"\1" in mask.tobytes() if mask.dtype.names else mask.any()
        if is_masked and mask.dtype.names:
            raise TypeError("it has masked fields; pick one, or fill them with array.filled()")
        return array.data, mask if is_masked else None
    masked = getattr(sys.modules.get("torch.masked"), "MaskedTensor", ())
    if isinstance(array, masked):
        data, is_valid = array.get_data(), array.get_mask()
        return (data, None) if data.is_sparse else (data.detach(), ~is_valid)
    return array, None


def holds_masks(nested: Sequence[Any]) -> bool:
    """Whether nested lists have a masked array or `np.ma.masked` at any depth."""
    for _ in range(_MOST_AXES):
        kinds = set(map(type, nested))
        if any(issubclass(kind, np.ma.MaskedArray) for kind in kinds):
            return True
        if not kinds & {list, tuple}:
            break
        nested = list(chain.from_iterable(each for each in nested if type(each) in (list, tuple)))
    return False


def stack_masked(nested: Sequence[Any]) -> Any:
    """One masked array, of the type that the elements have that are not `np.ma.masked`."""

    def split(given: Any) -> tuple[Any, Any]:
        if isinstance(given, list | tuple):
            pairs = [split(each) for each in given]
            return [data for data, _ in pairs], [mask for _, mask in pairs]
        # `np.ma.masked` is a float64, and a bool leaves any type as it is.
        if given is np.ma.masked:
            return False, True
        data, mask = split_mask(given)
        return data, np.zeros(np.shape(data), bool) if mask is None else np.asarray(mask)

    data, mask = split(nested)
    masked: Any = np.array(data).view(np.ma.MaskedArray)
    masked.mask = mask
    return masked


def with_nans(array: Any, mask: Any) -> Any:
    """A copy in floats. `array` is NumPy's or PyTorch's, and `mask` is the same's or else None."""
    if isinstance(array, np.ndarray):
        return _numpy_with_nans(array, False if mask is None else mask)
    torch = sys.modules["torch"]
    mask = torch.zeros_like(array, dtype=torch.bool) if mask is None else mask
    if array.is_floating_point() or array.is_complex():
        return array.masked_fill(mask, np.nan)
    floats = array.to(torch.float32 if array.element_size() <= 2 else torch.float64)
    if array.element_size() == 8:
        # Its largest values round up to a float that converts back to them on some devices.
        is_rounded = (floats.to(array.dtype) != array) | (floats >= torch.iinfo(array.dtype).max)
        _check_exact(array[is_rounded & ~mask])
    return floats.masked_fill_(mask, np.nan)


def _numpy_with_nans(array: Any, mask: Any) -> Any:
    is_integer = array.dtype.kind in "biu"
    floats = array.astype(("f4" if array.itemsize <= 2 else "f8") if is_integer else array.dtype)
    if is_integer and array.itemsize == 8:
        is_too_large = floats >= float(np.iinfo(array.dtype).max)
        is_rounded = is_too_large | (np.where(is_too_large, 0, floats).astype(array.dtype) != array)
        _check_exact(array[is_rounded & np.logical_not(mask)])
    np.copyto(floats, np.nan, where=mask)
    return floats


def _check_exact(rounded: Any) -> None:
    if len(rounded) > 0:
        raise ValueError(
            f"it is masked, so it is shown as float64, which cannot hold {int(rounded[0])}; "
            "subtract an offset, fill the masked elements, or convert it to float64 yourself"
        )
