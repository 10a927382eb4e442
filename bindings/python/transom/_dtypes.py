"""Element types, between NumPy's, DLPack's and the library's."""

import math
from typing import Any, NamedTuple

import numpy as np

# A name, and then the number of its transom::Scalar and DLPack's code.
_NUMBERS = {
    "uint8": (1, 1),
    "int8": (2, 0),
    "uint16": (3, 1),
    "int16": (4, 0),
    "uint32": (5, 1),
    "int32": (6, 0),
    "uint64": (7, 1),
    "int64": (8, 0),
    "float16": (9, 2),
    "float32": (10, 2),
    "float64": (11, 2),
    "bfloat16": (12, 4),
    "bool": (1, 6),
}
_SCALAR, _VECTOR, _MATRIX, _ARRAY, _STRUCT = range(5)


class ElementType(NamedTuple):
    #: One of the names above, or "struct".
    name: str
    #: How NumPy holds it: bfloat16 as its bits.
    storage: np.dtype[Any]

    @property
    def size(self) -> int:
        return self.storage.itemsize

    @property
    def scalar(self) -> int:
        return _NUMBERS.get(self.name, (0, 0))[0]

    def element(self, components: int = 1) -> tuple[int, int, int]:
        return self.size * components, self.scalar, components if self.scalar else 0

    def for_dlpack(self) -> tuple[int, int]:
        return _NUMBERS[self.name][1], 8 * self.size


_TYPES = {n: ElementType(n, np.dtype("uint16" if n == "bfloat16" else n)) for n in _NUMBERS}
_BY_DLPACK = {(*each.for_dlpack(), 1): each for each in _TYPES.values()}
_BY_NUMPY = {each.storage: each for each in _TYPES.values() if each.name != "bfloat16"}


def _refusal(name: object) -> TypeError:
    remedy = "take its abs() or its real part" if "complex" in str(name) else "convert it first"
    return TypeError(
        f"the elements are {name}, and Transom shows bools, integers, bfloat16 and floats of 16 "
        f"to 64 bits; {remedy}"
    )


def type_of(dtype: Any) -> ElementType:
    """Of NumPy's or PyTorch's dtype, or of a name."""
    if isinstance(dtype, np.dtype):
        if dtype in _BY_NUMPY:
            return _BY_NUMPY[dtype]
        if dtype.names and not dtype.hasobject:
            return ElementType("struct", dtype)
    name = str(dtype).removeprefix("torch.")
    if name in _TYPES:
        return _TYPES[name]
    if isinstance(dtype, np.dtype) or type(dtype).__module__ == "torch":
        raise _refusal(name)
    return type_of(np.dtype(dtype))


def type_from_dlpack(code: int, bits: int, lanes: int) -> ElementType:
    if (code, bits, lanes) not in _BY_DLPACK:
        kind = "complex" if code == 5 else f"of DLPack's type {code}"
        raise _refusal(f"{kind}, with {lanes} x {bits} bits")
    return _BY_DLPACK[code, bits, lanes]


def member_of(struct: ElementType, name: str) -> tuple[int, tuple[int, int, int]]:
    """A field's offset and element."""
    fields = struct.storage.fields or dict[str, Any]()
    if name not in fields:
        raise KeyError(f"there is no field {name!r}; the fields are {list(fields)}")
    dtype, offset = fields[name][:2]
    return offset, type_of(dtype.base).element(math.prod(dtype.shape))


def layout_of(kind: ElementType, shape: tuple[int, ...] = ()) -> dict[str, Any]:
    """A transom::Layout, for checking against a shader's."""
    size = kind.size * math.prod(shape)
    if len(shape) == 1 and 2 <= shape[0] <= 4 and kind.scalar:
        return {"kind": _VECTOR, "size": size, "scalar": kind.scalar, "rows": shape[0]}
    if shape:
        inner = layout_of(kind, shape[1:])
        sequence = {"length": shape[0], "stride": inner["size"], "members": [inner]}
        return {"kind": _ARRAY, "size": size, **sequence}
    if kind.scalar:
        return {"kind": _SCALAR, "size": size, "scalar": kind.scalar}
    members = []
    for name in kind.storage.names or ():
        dtype = kind.storage[name]
        place = {"name": name, "offset": member_of(kind, name)[0]}
        members.append(layout_of(type_of(dtype.base), dtype.shape) | place)
    return {"kind": _STRUCT, "size": size, "members": members}
