"""Element types, between NumPy's, DLPack's and the library's."""

import math
from typing import Any, NamedTuple

import numpy as np

from ._enums import LayoutKind, Scalar, number_of

# For each type's name: the library's scalar, and DLPack's type code.
_NUMBER_TYPES = {
    "uint8": ("u8", 1),
    "int8": ("i8", 0),
    "uint16": ("u16", 1),
    "int16": ("i16", 0),
    "uint32": ("u32", 1),
    "int32": ("i32", 0),
    "uint64": ("u64", 1),
    "int64": ("i64", 0),
    "float16": ("f16", 2),
    "float32": ("f32", 2),
    "float64": ("f64", 2),
    "bfloat16": ("bf16", 4),
    "bool": ("u8", 6),
}
_SCALARS = {name: number_of(name, each[0], Scalar) for name, each in _NUMBER_TYPES.items()}
_SCALAR, _VECTOR, _ARRAY, _STRUCT = (
    number_of("kind", kind, LayoutKind) for kind in ("scalar", "vector", "array", "structure")
)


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
        """The number of its transom::Scalar, which is zero for a struct."""
        return _SCALARS.get(self.name, 0)

    def element(self, components: int = 1) -> tuple[int, int, int]:
        """A transom::Element: its size, scalar and components."""
        return self.size * components, self.scalar, components if self.scalar else 0

    def for_dlpack(self) -> tuple[int, int]:
        return _NUMBER_TYPES[self.name][1], 8 * self.size


_TYPES = {n: ElementType(n, np.dtype("uint16" if n == "bfloat16" else n)) for n in _NUMBER_TYPES}
_BY_DLPACK = {(*each.for_dlpack(), 1): each for each in _TYPES.values()}
_BY_NUMPY = {each.storage: each for each in _TYPES.values() if each.name != "bfloat16"}


def _unsupported(name: object) -> TypeError:
    remedy = "convert it to one of those"
    if "complex" in str(name):
        remedy = "use floats, with a last axis of 2 for the real and the imaginary part"
    return TypeError(
        f"the elements are {name}, and Transom shows bools, integers, bfloat16 and floats of 16 "
        f"to 64 bits; {remedy}"
    )


def type_of(dtype: Any) -> ElementType:
    """The type for a dtype of NumPy's or PyTorch's, or for a dtype's name."""
    if isinstance(dtype, np.dtype):
        if dtype in _BY_NUMPY:
            return _BY_NUMPY[dtype]
        if dtype.names and not dtype.hasobject:
            return ElementType("struct", dtype)
    name = str(dtype).removeprefix("torch.")
    if name in _TYPES:
        return _TYPES[name]
    if isinstance(dtype, np.dtype) or type(dtype).__module__ == "torch":
        raise _unsupported(name)
    return type_of(np.dtype(dtype))


def complex_part(dtype: np.dtype[Any]) -> ElementType | None:
    """The type of its real and its imaginary part, if it is complex."""
    return type_of(np.finfo(dtype).dtype) if dtype.kind == "c" else None


def type_from_dlpack(code: int, bits: int, lanes: int) -> ElementType:
    if (code, bits, lanes) not in _BY_DLPACK:
        raise _unsupported(f"of DLPack's type {code}, with {lanes} x {bits} bits")
    return _BY_DLPACK[code, bits, lanes]


def member_of(struct: ElementType, name: str) -> tuple[int, tuple[int, int, int]]:
    """A field's offset and element."""
    fields = struct.storage.fields or dict[str, Any]()
    if name not in fields:
        raise KeyError(f"there is no field {name!r}; the fields are {list(fields)}")
    dtype, offset = fields[name][:2]
    if part := complex_part(dtype.base):
        return offset, part.element(2 * math.prod(dtype.shape))
    return offset, type_of(dtype.base).element(math.prod(dtype.shape))


def member_shape_of(struct: ElementType, name: str) -> tuple[int, ...]:
    """The axes of a field's numbers. A complex one's last has the real and the imaginary part."""
    dtype = struct.storage[name]
    return (*dtype.shape, 2) if complex_part(dtype.base) else dtype.shape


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


def saved_layout_of(kind: ElementType) -> dict[str, Any]:
    """A transom::Layout that `Viewer.save` writes as the same dtype, whatever its fields' types."""
    if kind.scalar:
        type_name = "bool" if kind.name == "bool" else ""
        return {"kind": _SCALAR, "size": kind.size, "scalar": kind.scalar, "type_name": type_name}
    members = []
    for name in kind.storage.names or ():
        dtype, offset = (kind.storage.fields or dict[str, Any]())[name][:2]
        inner = saved_layout_of(_BY_NUMPY.get(dtype.base, ElementType("struct", dtype.base)))
        for length in reversed(dtype.shape):
            sequence = {"length": length, "stride": inner["size"], "members": [inner]}
            inner = {"kind": _ARRAY, "size": length * inner["size"], **sequence}
        members.append(inner | {"name": name, "offset": offset})
    # A type that the library does not know, such as a complex number, goes by NumPy's name.
    type_name = "" if members else f"numpy {kind.storage.str}"
    return {"kind": _STRUCT, "size": kind.size, "members": members, "type_name": type_name}
