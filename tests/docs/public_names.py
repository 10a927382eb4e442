"""Lists the public names of each interface, as (name,) or (owner, member).

The C++ headers are scanned, not parsed, which is enough for the plain declarations that they have.
"""

import dis
import inspect
import re

from pages import ROOT

HEADERS = sorted(
    path
    for path in (ROOT / "include/transom").rglob("*.h*")
    if path.suffix == ".hpp" or path.name == "math.h"
)

_PUBLIC_NAMESPACE = re.compile(r"(transom|(transom::)?(vulkan|math))")


def in_python(module):
    for name in module.__all__:
        yield (name,)
        value = getattr(module, name)
        for base in getattr(value, "__mro__", ()):
            if base.__module__.split(".")[0] == module.__name__:
                members = {*vars(base), *getattr(base, "__annotations__", ())}
                members.update(_assigned_in(vars(base).get("__init__")))
                yield from ((name, member) for member in members if not member.startswith("_"))


def _assigned_in(function):
    stores = dis.get_instructions(function) if inspect.isfunction(function) else ()
    return [store.argval for store in stores if store.opname == "STORE_ATTR"]


def in_cpp(text):
    text = re.sub(r"//.*", "", text).replace("\\\n", "")
    for macro in re.findall(r"(?m)^#define (TRANSOM_\w+)(?=[ (])", text):
        if not re.match("TRANSOM_(DETAIL_|API$)", macro) and f"#undef {macro}" not in text:
            yield (macro,)
    text = re.sub(r"(?m)^TRANSOM_DETAIL_MAP\d\((\w+),.*", r"void \1();", text)
    text = re.sub(r'(?m)^#.*|^TRANSOM_DETAIL_\w+\(.*\)$|"(\\.|[^"\\\n])*"|\[\[\w+\]\]', "", text)
    yield from _in_scope(text, None, public=True)


def _in_scope(text, owner, public):
    for head, body in _declarations(text):
        *labels, head = re.split(r"\b(public|protected|private):", head)
        public = labels[-1] == "public" if labels else public
        head = _without_brackets(re.sub(r"\boperator\b[^(]*", "operator", head))
        head = re.sub(r"\b(template|TRANSOM_API)\b", "", head).strip()
        # A head that starts with a comma is the rest of a constructor's list of initialisers.
        if not public or not head or re.search(r"^,|\b(operator|friend|static_assert)\b", head):
            continue
        prefix = (owner,) if owner else ()
        if match := re.match(r"namespace (\S+)", head):
            if _PUBLIC_NAMESPACE.fullmatch(match[1]):
                yield from _in_scope(body, None, public=True)
        elif match := re.match(r"(enum class|enum|struct|class)\s+(\w+)", head):
            kind, name = match.groups()
            if body is None:
                continue
            yield (*prefix, name)
            if kind.startswith("enum"):
                yield from ((name, each) for each in re.findall(r"(?:^|,)\s*(\w+)", body))
            else:
                yield from _in_scope(body, name, public=kind == "struct")
        elif not head.startswith("using") or "=" in head:
            for declarator in re.split(r"[=(\[]", head)[0].split(","):
                if (name := re.findall(r"\w+", declarator)[-1]) != owner:
                    yield (*prefix, name)


def _declarations(text):
    """What comes before each outermost ; or {, and what is in those braces."""
    start = depth = 0
    opened = None
    for at, letter in enumerate(text):
        if letter == "{" and depth == 0:
            opened = at
        depth += (letter in "({") - (letter in ")}")
        if depth == 0 and letter == "}":
            yield text[start:opened], text[opened + 1 : at]
            start = at + 1
        elif depth == 0 and letter == ";":
            yield text[start:at], None
            start = at + 1


def _without_brackets(head):
    """Empties the parentheses, and drops the arguments of templates."""
    for pattern, replacement in ((r"\([^()]*\)", "@"), (r"<[^<>]*>", " ")):
        count = 1
        while count:
            head, count = re.subn(pattern, replacement, head)
    return head.replace("@", "()")
