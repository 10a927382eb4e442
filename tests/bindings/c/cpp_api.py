"""Reads the option structs and the enumerations of the public C++ headers.

The tests of both bindings compare themselves with these, so that an option or an enumerator which
is added to C++ alone fails them. It relies on the layout that clang-format gives the headers.
"""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]


def source(folder, pattern):
    """The files' text, without comments."""
    text = "".join(path.read_text() for path in sorted((ROOT / folder).glob(pattern)))
    return re.sub(r"//.*", "", text)


def snake_case(name):
    return re.sub(r"(?<=.)([A-Z])", r"_\1", name).lower()


_text = source("include/transom", "*.hpp")
_TYPE_BODY = r"(?ms)^(?:struct|class) (?:TRANSOM_API )?(\w+) \{$(.*?)^\};"
_ENUM = r"(?m)^%senum class (\w+)[^{;]*\{([^}]*)\}"
_MEMBER = r"(?m)^    (?!enum |using |static )([\w: ]+(?:<.*>)?[*&]?) (\w+)(?:\[\d+\])?(?: =|;| ?\{)"

#: Each enumeration's names, in order. `Layout::Kind` is "LayoutKind".
ENUMS = {
    owner + name: [each.split()[0] for each in names.split(",") if each.strip()]
    for owner, body in [("", _text), *re.findall(_TYPE_BODY, _text)]
    for name, names in re.findall(_ENUM % ("    " if owner else ""), body)
}
#: For each enumeration, its names that stand for another of them.
ALIASES = {
    name: dict(re.findall(r"(\w+) = (\w+)", names)) for name, names in re.findall(_ENUM % "", _text)
}
#: Each struct's members, in order, with their types.
STRUCTS = {
    name: {member: kind for kind, member in re.findall(_MEMBER, body)}
    for name, body in re.findall(_TYPE_BODY, _text)
}
#: Every kind of layer has a name and a panel.
LAYERS = [name for name, members in STRUCTS.items() if {"name", "panel"} <= set(members)]

#: Small structs that each binding converts as one value, by code that these tests do not read. If
#: one changes, change both conversions and then this list.
VALUES = {
    "Box": ["min", "max"],
    "Colors": ["builtin", "table", "kind", "reversed"],
    "Contours": ["count", "levels"],
    "Count": ["number", "array"],
    "Length": ["view", "number"],
    "Paint": ["view", "rgb"],
    "Place": ["name", "set", "binding", "location"],
    "Plane": ["point", "normal"],
    "Region": ["x", "y", "width", "height"],
    "Transform": ["view", "matrix"],
}
#: Types that hold data or code, not options.
_DATA = {"AnyArray", "Layout", "ShaderSource", "Value", "View"}


def _option_structs():
    found = [*LAYERS, "Camera", *(name for name in STRUCTS if name.endswith("Options"))]
    for struct in found:
        used = re.findall(r"\w+", " ".join(STRUCTS[struct].values()))
        found += sorted(set(used) & set(STRUCTS) - {*found, *VALUES, *_DATA})
    return found


#: The layers, the camera, every struct named "...Options", and the structs inside those.
OPTION_STRUCTS = _option_structs()


def options(struct, flattened):
    """A struct's members. One whose type is among `flattened` gives its own, as in "range.min"."""
    for member, kind in STRUCTS[struct].items():
        if kind in flattened:
            yield from (f"{member}.{inner}" for inner in options(kind, flattened))
        else:
            yield member
